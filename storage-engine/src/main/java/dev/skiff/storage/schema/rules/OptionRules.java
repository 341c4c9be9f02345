package dev.skiff.storage.schema.rules;

import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.ExternalPaths;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The combinations of options without which Paimon refuses to open a table. {@link GivenOptions} checks each option by
 * itself; the merge engine and the writer check their own.
 */
final class OptionRules {
    /** The other modes need an option that only a hint can give. */
    private static final List<String> STORED_SCAN_MODES =
            List.of("default", "latest-full", "full", "latest", "compacted-full");

    private OptionRules() {}

    static void check(TableSchema schema) {
        TableOptions options = schema.options();
        checkValues(options);
        checkBuckets(schema);
        checkChangelog(schema);
        checkSnapshotOrdering(schema);
        checkClusteredKeys(schema);
        checkRetention(options, "snapshot");
        checkRetention(options, "changelog");
        checkColumnsInOptions(schema);
        FileIndexRules.check(schema);
        KeyIndexRules.check(schema);
        RowTracking.check(schema);

        refuseIf(
                options.flag("manifest-sort.enabled")
                        && (schema.partitionKeys().isEmpty()
                                || !schema.partitionKeys().containsAll(options.list("manifest-sort.partition-field"))),
                "The option 'manifest-sort.enabled' needs a partition column to sort by");
        refuseIf(
                options.flag("clustering.incremental")
                        && schema.bucketMode() != BucketMode.UNAWARE
                        && (schema.hasPrimaryKey()
                                || schema.hasDeletionVectors()
                                || options.flag("bucket-append-ordered", true)),
                "The option 'clustering.incremental' needs an append table that keeps no order in its buckets");
        refuseIf(
                options.flag("streaming-read-overwrite") && !schema.hasPrimaryKey(),
                "The option 'streaming-read-overwrite' needs a primary key, unless it is a hint");
    }

    private static void checkValues(TableOptions options) {
        options.choice("scan.mode", STORED_SCAN_MODES);
        for (String key : List.of("data-file.prefix", "changelog-file.prefix")) {
            if (!Names.isFileName(options.string(key, "") + "x")) {
                throw options.invalid(key, "the start of a file's name");
            }
        }
        String directory = "data-file.path-directory";
        if (!List.of(options.string(directory, "x").split("/")).stream().allMatch(Names::isFileName)) {
            throw options.invalid(directory, "a folder inside the table's own");
        }
        for (String key : options.asMap().keySet()) {
            refuseIf(
                    key.startsWith("fields") && !key.startsWith("fields."),
                    "The option '" + key + "' cannot start with 'fields': Paimon would look for a column's name in it");
        }
        ExternalPaths.forNewFiles(options);
    }

    private static void checkBuckets(TableSchema schema) {
        int buckets = schema.bucketCount();
        if (buckets < 1 && buckets != -1 && schema.bucketMode() != BucketMode.POSTPONE) {
            throw schema.options().invalid("bucket", "a number of buckets, or -1");
        }
        refuseIf(
                schema.bucketMode() == BucketMode.UNAWARE && schema.options().has("full-compaction.delta-commits"),
                "The option 'full-compaction.delta-commits' needs a primary key or a fixed number of buckets");
    }

    private static void checkChangelog(TableSchema schema) {
        TableOptions options = schema.options();
        String producer = options.choice("changelog-producer", List.of("none", "input", "lookup", "full-compaction"));
        String withProducer = "'changelog-producer' = '" + producer + "' ";
        boolean firstRow = options.choice(
                        "merge-engine", List.of("deduplicate", "partial-update", "aggregation", "first-row"))
                .equals("first-row");
        boolean byCompaction = producer.equals("lookup") || producer.equals("full-compaction");
        refuseIf(
                byCompaction && options.flag("streaming-read-overwrite"),
                withProducer + "cannot be combined with 'streaming-read-overwrite'");
        refuseIf(
                options.integer("full-compaction.delta-commits").isPresent() && producer.equals("lookup"),
                withProducer + "cannot be combined with 'full-compaction.delta-commits'");
        refuseIf(
                firstRow && (producer.equals("input") || producer.equals("full-compaction")),
                withProducer + "cannot be combined with 'merge-engine' = 'first-row'");
        refuseIf(
                schema.hasDeletionVectors() && producer.equals("full-compaction"),
                withProducer + "cannot be combined with 'deletion-vectors.enabled'");
        refuseIf(
                firstRow && schema.hasDeletionVectors() && !schema.overridesKeyOrder(),
                "'merge-engine' = 'first-row' cannot be combined with 'deletion-vectors.enabled'");
        refuseIf(
                firstRow && !options.list("sequence.field").isEmpty(),
                "'merge-engine' = 'first-row' cannot be combined with 'sequence.field'");
    }

    private static void checkClusteredKeys(TableSchema schema) {
        TableOptions options = schema.options();
        if (!options.flag("pk-clustering-override")) {
            return;
        }
        String option = "The option 'pk-clustering-override' ";
        String engine = options.string("merge-engine", "deduplicate").toLowerCase(Locale.ROOT);
        refuseIf(options.list("clustering.columns").isEmpty(), option + "needs 'clustering.columns'");
        refuseIf(
                !engine.equals("first-row") && !(engine.equals("deduplicate") && schema.hasDeletionVectors()),
                option + "needs the 'merge-engine' 'first-row', or 'deduplicate' with 'deletion-vectors.enabled'");
        refuseIf(
                options.string("changelog-producer", "").equalsIgnoreCase("lookup"),
                option + "cannot be combined with 'changelog-producer' = 'lookup'");
        for (String other : List.of("sequence.field", "record-level.expire-time")) {
            refuseIf(!options.list(other).isEmpty(), option + "cannot be combined with '" + other + "'");
        }
    }

    private static void checkSnapshotOrdering(TableSchema schema) {
        if (schema.options().flag("sequence.snapshot-ordering")) {
            String option = "The option 'sequence.snapshot-ordering' ";
            refuseIf(
                    !schema.options().list("sequence.field").isEmpty(),
                    option + "cannot be combined with 'sequence.field'");
            refuseIf(!schema.isWriteOnly(), option + "needs 'write-only' = 'true'");
        }
    }

    /** The changelog's limits default to the snapshots'. */
    private static void checkRetention(TableOptions options, String kind) {
        String minKey = kind + ".num-retained.min";
        String maxKey = kind + ".num-retained.max";
        int min = options.positive(minKey, options.integer("snapshot.num-retained.min", 10));
        int max = options.integer(maxKey, options.integer("snapshot.num-retained.max", Integer.MAX_VALUE));
        refuseIf(min > max, "The option '" + maxKey + "' (" + max + ") cannot be below '" + minKey + "' (" + min + ")");
    }

    private static void checkColumnsInOptions(TableSchema schema) {
        TableOptions options = schema.options();
        List<String> sequence = options.list("sequence.field");
        if (Set.copyOf(sequence).size() < sequence.size()) {
            throw options.invalid("sequence.field", "a list of different columns");
        }
        refuseIf(
                !sequence.isEmpty()
                        && schema.hasPrimaryKey()
                        && !schema.primaryKeys().containsAll(schema.partitionKeys()),
                "The option 'sequence.field' needs a primary key that has every partition column");
        for (Field column : schema.rowType().fields()) {
            String name = column.name();
            TypeKind kind = column.type().kind();
            refuseIf(
                    sequence.contains(name) && options.has("fields." + name + ".aggregate-function"),
                    "The 'sequence.field' column '" + name + "' cannot have an aggregate function");
            if (name.equals(options.string("rowkind.field", "")) && kind != TypeKind.STRING) {
                throw options.invalid("rowkind.field", "a string column");
            }
            if (name.equals(options.string("record-level.time-field", ""))
                    && !(kind == TypeKind.INT || kind == TypeKind.BIGINT || kind.isTimestamp())) {
                throw options.invalid("record-level.time-field", "an INT, BIGINT or timestamp column");
            }
            for (String key : ColumnOptions.ownedBy(name, options.asMap())) {
                refuseIf(
                        kind != TypeKind.MAP && key.endsWith(".map.storage-layout"),
                        "The option '" + key + "' needs a MAP column");
                refuseIf(
                        kind == TypeKind.ROW && key.indexOf('.', ("fields." + name + ".").length()) > 0,
                        "The option '" + key + "' names a field inside a ROW, and only whole columns take options");
            }
        }
        for (String key : List.of("rowkind.field", "record-level.time-field")) {
            if (options.has(key) && options.list(key).size() != 1) {
                throw options.invalid(key, "one column");
            }
        }
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw ColumnRules.invalid(message);
        }
    }
}
