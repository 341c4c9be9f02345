package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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

    /** These decide where a row goes or what a write owes, so a write that began under another value cannot land. */
    private static final List<String> BINDING = List.of("bucket", "changelog-producer", "deletion-vectors.enabled");

    private static final String VECTORS = "deletion-vectors.enabled";
    private static final String LEVELS = "num-levels";

    private OptionChanges() {}

    /** The number of levels follows the compaction trigger unless it is set, and files that are there need it to stay. */
    static TableSchema keepingLevels(TableSchema before, TableSchema after) {
        return before.hasPrimaryKey()
                        && !before.options().has(LEVELS)
                        && !after.options().has(LEVELS)
                        && before.levelCount() != after.levelCount()
                ? after.with(after.options().with(Map.of(LEVELS, Integer.toString(before.levelCount()))))
                : after;
    }

    /** An option whose change a write that is under way cannot follow. */
    static Optional<String> changedForWriters(TableSchema before, TableSchema after) {
        TableOptions old = withColumnIds(before);
        TableOptions now = withColumnIds(after);
        return Stream.concat(
                        BINDING.stream().filter(key -> !old.string(key).equals(now.string(key))),
                        FIXED.keySet().stream().filter(key -> changesFixed(key, old, now)))
                .findFirst();
    }

    static void checkHints(TableSchema schema, TableSchema withHints, Map<String, String> hints) {
        TableOptions stored = schema.options();
        TableOptions hinted = withHints.options();
        hints.forEach((key, value) -> {
            boolean guarded =
                    NOT_HINTS.contains(key) || Features.guardsWrites(key) || key.startsWith(ExternalPaths.OPTION);
            if (changesFixed(key, stored, hinted)
                    || (guarded && !value.equals(stored.asMap().get(key)))) {
                throw refusal(key, "be changed by a hint");
            }
        });
        checkStaysOn(schema, withHints);
        MergeChanges.between(schema, withHints).stream().findFirst().ifPresent(demand -> {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The " + demand.subject() + " cannot be changed by a hint: the table's files would be read as"
                            + " other rows. ALTER TABLE can change it");
        });
    }

    /** Checks ALTER TABLE on a table that has files. */
    static void checkAlter(TableSchema old, TableSchema next) {
        TableOptions before = withColumnIds(old);
        TableOptions after = withColumnIds(next);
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
            throw refusal(VECTORS, "change once the table has data, unless 'deletion-vectors.modifiable' is set");
        }
        checkStaysOn(old, next);
    }

    /** The options with each column named by its id, so that a rename makes no difference. */
    static TableOptions withColumnIds(TableSchema schema) {
        RowType columns = schema.rowType();
        return new TableOptions(ColumnOptions.mapNames(
                schema.options().asMap(),
                (key, name) -> Names.match(name, columns.names())
                        .map(exact -> Integer.toString(
                                columns.field(columns.indexOf(exact)).id()))
                        .orElse("?")));
    }

    private static void checkStaysOn(TableSchema before, TableSchema after) {
        String updates = "ignore-update-before";
        if (before.ignoresDeletes() && !after.ignoresDeletes()) {
            throw refusal("ignore-delete", "be switched off once the table has data");
        }
        if (before.options().flag(updates) && !after.options().flag(updates)) {
            throw refusal(updates, "be switched off once the table has data");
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
