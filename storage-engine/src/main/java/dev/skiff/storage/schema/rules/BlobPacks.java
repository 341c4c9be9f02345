package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A primary-key table keeps its BLOBs in packs, which its data files point into by absolute paths and no manifest names. So its
 * folder must not move, and as in Paimon no upkeep deletes a pack.
 */
public final class BlobPacks {
    public static final String EXTENSION = "managed.blob";

    private BlobPacks() {}

    public static boolean areUsedBy(TableSchema schema) {
        return schema.hasPrimaryKey() && schema.rowType().contains(TypeKind.BLOB);
    }

    public static boolean isPack(String path) {
        return path.endsWith("." + EXTENSION);
    }

    /** Whether the path, which a descriptor gave, is that of a pack in the table's folder. */
    public static boolean isPackOf(String path, Location table) {
        return isPack(path)
                && path.startsWith(table.path() + "/")
                && !List.of(path.split("[/\\\\]")).contains("..");
    }

    /** Refuses work that writes the table's files in one folder and then moves them, or moves those that it has. */
    public static void checkStays(TableSchema schema, String action) {
        if (areUsedBy(schema)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot " + action
                            + " a table with a primary key and a BLOB column: its files point to their BLOBs by absolute"
                            + " paths. Create the table under its name, and then INSERT the rows");
        }
    }

    /** What keeps such a table from being written. Paimon refuses all but the first two as well. */
    static Optional<String> unwritable(TableSchema schema) {
        if (!areUsedBy(schema)) {
            return Optional.empty();
        }
        TableOptions options = schema.options();
        Map<String, Boolean> obstacles = new LinkedHashMap<>();
        obstacles.put(
                "blob-descriptor-field", !options.list("blob-descriptor-field").isEmpty());
        obstacles.put("bucket", schema.bucketMode() == BucketMode.POSTPONE);
        obstacles.put(
                "merge-engine", !options.string("merge-engine", "deduplicate").equalsIgnoreCase("deduplicate"));
        obstacles.put(
                "changelog-producer",
                !options.string("changelog-producer", "none").equalsIgnoreCase("none"));
        obstacles.put("data-file.external-paths", options.has("data-file.external-paths"));
        obstacles.put("pk-clustering-override", schema.overridesKeyOrder());
        return obstacles.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(obstacle -> "a primary key, a BLOB column and the option '" + obstacle.getKey() + "' = '"
                        + options.string(obstacle.getKey(), "") + "'")
                .findFirst();
    }
}
