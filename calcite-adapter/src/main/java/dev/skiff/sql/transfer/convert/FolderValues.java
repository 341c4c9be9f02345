package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.type.RowType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The values in folder names such as {@code dt=2026-09-01}, which Hive, Spark and Flink leave out of the files below. */
public final class FolderValues {
    private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "__DEFAULT_PARTITION__");

    private FolderValues() {}

    /** By name, from the outermost folder inwards. */
    public static Map<String, String> of(UserFile file) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String folder : file.location().parent().path().split("/", -1)) {
            String[] parts = folder.split("=", 2);
            if (parts.length == 2 && !parts[0].isEmpty()) {
                values.put(Storage.percentDecode(parts[0]), Storage.percentDecode(parts[1]));
            }
        }
        return values;
    }

    /** As {@link #forColumns}, for a function that takes values from folders only on request. */
    public static Map<Integer, String> ifAsked(UserFile file, RowType table, FileOptions options) {
        return options.hivePartitioning() ? forColumns(file, table, options) : new HashMap<>();
    }

    /** By the position of their columns, as a file with these options would spell them. A NULL has the value null. */
    public static Map<Integer, String> forColumns(UserFile file, RowType table, FileOptions options) {
        Map<Integer, String> values = new HashMap<>();
        of(file).forEach((name, text) -> {
            int column = ColumnMatch.find(table, name);
            if (column >= 0) {
                values.put(
                        column,
                        NULLS.contains(text)
                                ? null
                                : Spellings.ofPlainNumber(
                                        text, table.field(column).type(), options));
            }
        });
        return values;
    }
}
