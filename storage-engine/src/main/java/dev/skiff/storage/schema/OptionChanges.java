package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which options may change once a table has files, for good or for one statement. */
final class OptionChanges {
    /** Options that decide where the files are and what their records mean, each with its default. */
    private static final Map<String, String> FIXED = Map.ofEntries(
            Map.entry("type", "table"),
            Map.entry("bucket-key", ""),
            Map.entry("bucket-function.type", "default"),
            Map.entry("merge-engine", "deduplicate"),
            Map.entry("rowkind.field", ""),
            Map.entry("aggregation.remove-record-on-delete", "false"),
            Map.entry("partial-update.remove-record-on-delete", "false"),
            Map.entry("partial-update.remove-record-on-sequence-group", ""),
            Map.entry("force-lookup", "false"),
            Map.entry("data-file.path-directory", ""),
            Map.entry("index-file-in-data-file-dir", "false"),
            Map.entry("partition.legacy-name", "true"),
            Map.entry("partition.default-name", "__DEFAULT_PARTITION__"),
            Map.entry("dynamic-bucket.initial-buckets", ""),
            Map.entry("sequence.snapshot-ordering", "false"),
            Map.entry("pk-clustering-override", "false"),
            Map.entry("row-tracking.enabled", "false"),
            Map.entry("data-evolution.enabled", "false"),
            Map.entry("blob-field", ""),
            Map.entry("blob-descriptor-field", ""),
            Map.entry("blob-view-field", ""));
    /** ALTER may change these, within limits; one statement may not. */
    private static final Set<String> NOT_HINTS = Set.of(
            "bucket",
            "deletion-vectors.enabled",
            "sequence.field",
            "sequence.field.sort-order",
            "path",
            "primary-key",
            "partition");

    private static final String VECTORS = "deletion-vectors.enabled";

    private OptionChanges() {}

    static void checkHints(TableOptions stored, Map<String, String> hints) {
        TableOptions hinted = stored.with(hints);
        hints.forEach((key, value) -> {
            boolean guarded =
                    NOT_HINTS.contains(key) || Features.guardsWrites(key) || key.startsWith(ExternalPaths.OPTION);
            if (changesFixed(key, stored, hinted)
                    || (guarded && !value.equals(stored.asMap().get(key)))) {
                throw refusal(key, "be changed by a hint");
            }
        });
        checkStaysOn(stored, hinted);
    }

    /** Checks ALTER TABLE on a table that has files. */
    static void checkAlter(TableOptions before, TableOptions after) {
        Set<String> keys = new HashSet<>(before.asMap().keySet());
        keys.addAll(after.asMap().keySet());
        for (String key : keys) {
            if (changesFixed(key, before, after)) {
                throw refusal(key, "change once the table has data");
            }
        }
        if ((before.integer("bucket", -1) == -1) != (after.integer("bucket", -1) == -1)) {
            throw refusal("bucket", "change to or from -1 once the table has data");
        }
        if (before.flag(VECTORS) != after.flag(VECTORS) && !before.flag("deletion-vectors.modifiable")) {
            throw refusal(
                    VECTORS,
                    "change once the table has data, unless it is fully compacted and 'deletion-vectors.modifiable' is set");
        }
        checkStaysOn(before, after);
    }

    private static void checkStaysOn(TableOptions before, TableOptions after) {
        for (String key : Set.of("ignore-delete", "ignore-update-before")) {
            if (before.flag(key) && !after.flag(key)) {
                throw refusal(key, "be switched off once the table has data");
            }
        }
    }

    private static boolean changesFixed(String key, TableOptions before, TableOptions after) {
        String fallback = FIXED.get(key);
        return fallback != null && !before.string(key, fallback).equals(after.string(key, fallback));
    }

    private static SkiffException refusal(String key, String what) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The option '" + key + "' cannot " + what);
    }
}
