package dev.skiff.storage.schema;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The values and combinations of options without which Paimon refuses to open a table. Options that neither knows are
 * stored as they are; the merge engine and the writer check their own.
 */
final class OptionRules {
    private static final List<String> FLAGS = List.of(
            "write-only",
            "ignore-delete",
            "ignore-update-before",
            "force-lookup",
            "dynamic-partition-overwrite",
            "partition.legacy-name",
            "data-file.thin-mode",
            "index-file-in-data-file-dir",
            "file.suffix.include.compression",
            "metadata.stats-dense-store",
            "deletion-vectors.bitmap64",
            "deletion-vectors.merge-on-read",
            "deletion-vectors.modifiable",
            "changelog-producer.row-deduplicate",
            "streaming-read-append-overwrite",
            "scan.plan-sort-partition",
            "snapshot.clean-empty-directories",
            "alter-column-null-to-not-null.disabled",
            "disable-explicit-type-casting",
            "add-column-before-partition");
    private static final List<String> COUNTS = List.of(
            "num-levels",
            "num-sorted-run.compaction-trigger",
            "num-sorted-run.stop-trigger",
            "compaction.min.file-num",
            "manifest.merge-min-count",
            "snapshot.expire.limit",
            "variant.shredding.maxInferBufferRow");
    private static final List<String> SIZES = List.of(
            "target-file-size",
            "write-buffer-size",
            "page-size",
            "file.block-size",
            "source.split.target-size",
            "source.split.open-file-cost",
            "manifest.target-file-size",
            "manifest.full-compaction-threshold-size");
    private static final List<String> DURATIONS = List.of(
            "snapshot.time-retained",
            "changelog.time-retained",
            "consumer.expiration-time",
            "tag.default-time-retained",
            "continuous.discovery-interval",
            "partition.expiration-time",
            "record-level.expire-time");
    private static final Map<String, List<String>> CHOICES = Map.of(
            "scan.mode", List.of("default", "latest-full", "full", "latest", "compacted-full"),
            "sequence.field.sort-order", List.of("ascending", "descending"),
            "tag.automatic-creation", List.of("none", "process-time", "watermark", "batch"),
            "tag.creation-period", List.of("daily", "hourly", "two-hours"));

    private OptionRules() {}

    static void check(TableSchema schema) {
        TableOptions options = schema.options();
        checkValues(options);
        checkBuckets(schema);
        checkChangelog(schema);
        checkSnapshotOrdering(schema);
        checkRetention(options, "snapshot");
        checkRetention(options, "changelog");
        checkColumnsInOptions(schema);
        FileIndexRules.check(schema);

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
        for (String key : List.of("streaming-read-overwrite", "table-read.sequence-number.enabled")) {
            refuseIf(options.flag(key) && !schema.hasPrimaryKey(), "The option '" + key + "' needs a primary key");
        }
    }

    private static void checkValues(TableOptions options) {
        FLAGS.forEach(options::flag);
        COUNTS.forEach(key -> options.positive(key, 1));
        SIZES.forEach(options::bytes);
        DURATIONS.forEach(options::duration);
        CHOICES.forEach(options::choice);
        for (String key : List.of("target-file-row-num", "dynamic-bucket.target-row-num")) {
            if (options.longInteger(key, 1) < 1) {
                throw options.invalid(key, "at least 1");
            }
        }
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
            if (key.endsWith(".per.level")
                    && !options.list(key).stream().allMatch(item -> item.matches("\\d{1,9}\\s*:.+"))) {
                throw options.invalid(key, "a list of levels with a value each, such as '0:x,1:y'");
            }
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
        refuseIf(!producer.equals("none") && !schema.hasPrimaryKey(), withProducer + "needs a primary key");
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
                firstRow && schema.hasDeletionVectors(),
                "'merge-engine' = 'first-row' cannot be combined with 'deletion-vectors.enabled'");
        refuseIf(
                firstRow && !options.list("sequence.field").isEmpty(),
                "'merge-engine' = 'first-row' cannot be combined with 'sequence.field'");
    }

    private static void checkSnapshotOrdering(TableSchema schema) {
        if (schema.options().flag("sequence.snapshot-ordering")) {
            String option = "The option 'sequence.snapshot-ordering' ";
            refuseIf(!schema.hasPrimaryKey(), option + "needs a primary key");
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
