package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The formats that can be loaded and exported. */
enum FileKind {
    CSV("csv", "tsv", "txt"),
    JSON_LINES("jsonl", "json", "ndjson"),
    PARQUET("parquet"),
    ARROW_FILE("arrow", "feather", "ipc"),
    ARROW_STREAM("arrows");

    private final List<String> names;

    FileKind(String... names) {
        this.names = List.of(names);
    }

    static FileKind of(Path file, FileOptions options) {
        String wanted =
                options.format() == null ? extension(file) : options.format().toLowerCase(Locale.ROOT);
        for (FileKind kind : values()) {
            if (kind.names.contains(wanted)) {
                return kind;
            }
        }
        throw new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The format '" + wanted + "' of " + file
                        + " is not known; set 'format' to csv, jsonl, parquet, arrow or arrows");
    }

    /** What the name ends in, before any {@code .gz}. */
    static String extension(Path file) {
        return String.valueOf(file.getFileName())
                .toLowerCase(Locale.ROOT)
                .replaceFirst("\\.gz$", "")
                .replaceFirst(".*\\.", "");
    }
}
