package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats that can be loaded and exported. */
public enum FileKind {
    CSV("csv", "tsv", "txt"),
    JSON_LINES("jsonl", "json", "ndjson"),
    PARQUET("parquet"),
    ARROW_FILE("arrow", "feather", "ipc"),
    ARROW_STREAM("arrows");

    private final List<String> names;

    FileKind(String... names) {
        this.names = List.of(names);
    }

    public static FileKind of(UserFile file, FileOptions options) {
        String wanted =
                options.format() == null ? extension(file) : options.format().toLowerCase(Locale.ROOT);
        Optional<FileKind> named = Arrays.stream(values())
                .filter(kind -> kind.names.contains(wanted))
                .findFirst();
        FileKind only = options.use().kind;
        // What is no Parquet file says so itself.
        boolean misnamed = named.isPresent() && named.get() != only && only != PARQUET && !wanted.equals("txt");
        if (only != null && (options.format() == null ? misnamed : named.orElse(null) != only)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    options.use() + " cannot read " + file + " in the format '" + wanted
                            + "'; use COPY or that format's function, or set 'format' to " + only
                            + " if that is what the file holds");
        }
        if (only != null || named.isPresent()) {
            return only == null ? named.orElseThrow() : only;
        }
        throw new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The format '" + wanted + "' of " + file
                        + " is not known; set 'format' to csv, jsonl, parquet, arrow or arrows");
    }

    @Override
    public String toString() {
        return names.get(0);
    }

    /** What the name ends in, before any {@code .gz} or the like. */
    public static String extension(UserFile file) {
        String name = file.location().name().toLowerCase(Locale.ROOT);
        return name.substring(0, name.length() - file.codec().suffix().length()).replaceFirst(".*\\.", "");
    }
}
