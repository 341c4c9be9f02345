package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.WRITES;

/** The options of Paimon's connectors. */
final class EngineOptions {
    static final Subject SUBJECT = Subject.of(
                    "Flink, Spark and Hive",
                    flag("write.merge-schema", false)
                            .followed(
                                    WRITES,
                                    "Adds the input's new columns to the table, in COPY, COPY INTO, INSERT BY NAME and MERGE with a star."),
                    flag("write.merge-schema.type-widening", false)
                            .followed(WRITES, "With that, also gives a column the wider type of its input."),
                    flag("write.merge-schema.explicit-cast", false)
                            .followed(
                                    WRITES,
                                    "With both, gives a column any type of its input that holds the stored values."))
            .harmless(
                    "They describe Flink's computed columns and watermarks, which are not stored. Skiff"
                            + " shows the stored columns, and ALTER TABLE keeps these options right.",
                    option("schema.#", TEXT).changes(NOT_BY_HINT))
            .harmless(
                    "They tune the tasks, memory, watermarks and lookup joins of a Flink job.",
                    option("sink.parallelism", INTEGER),
                    flag("sink.use-managed-memory-allocator", false),
                    option("sink.managed.writer-buffer-memory", SIZE, "256 mb"),
                    option("sink.cross-partition.managed-memory", SIZE, "256 mb"),
                    flag("sink.savepoint.auto-tag", false),
                    option("sink.writer-cpu", FRACTION, "1.0"),
                    option("sink.writer-memory", SIZE),
                    option("sink.committer-cpu", FRACTION, "1.0"),
                    option("sink.committer-memory", SIZE),
                    flag("sink.committer-operator-chaining", true),
                    flag("sink.clustering.sort-in-cluster", true),
                    option("sink.clustering.sample-factor", INTEGER, "100"),
                    option("sink.operator-uid.suffix", TEXT),
                    flag("sink.coordinator-commit.enabled", false),
                    flag("sink.writer-coordinator.enabled", false),
                    flag("sink.key-only-deletes.enabled", false),
                    option("sink.writer-coordinator.cache-memory", SIZE, "2 gb"),
                    option("sink.writer-coordinator.cache-expire-after-access", DURATION),
                    flag("sink.writer-coordinator.cache-soft-values", true),
                    option("sink.writer-coordinator.page-size", SIZE, "32 kb"),
                    flag("sink.writer-coordinator.prefetch-manifests", false),
                    option("sink.writer-refresh-detectors", TEXT),
                    option("scan.parallelism", INTEGER),
                    flag("scan.infer-parallelism", true),
                    option("scan.infer-parallelism.max", INTEGER, "1024"),
                    choice("scan.watermark.emit.strategy", "on-event", "on-periodic"),
                    option("scan.watermark.alignment.group", TEXT),
                    option("scan.watermark.idle-timeout", DURATION),
                    option("scan.watermark.alignment.max-drift", DURATION),
                    option("scan.watermark.alignment.update-interval", DURATION, "1 s"),
                    option("scan.split-enumerator.batch-size", INTEGER, "10"),
                    option("scan.max-snapshot.count", INTEGER, "-1"),
                    choice("scan.split-enumerator.mode", "fair", "preemptive"),
                    flag("scan.remove-normalize", false).formerly("log.scan.remove-normalize"),
                    flag("scan.dedicated-split-generation", false),
                    flag("source.checkpoint-align.enabled", false),
                    option("source.checkpoint-align.timeout", DURATION, "30 s"),
                    option("source.operator-uid.suffix", TEXT),
                    option("lookup.continuous.discovery-interval", DURATION),
                    flag("lookup.async", false),
                    option("lookup.bootstrap-parallelism", INTEGER, "4"),
                    option("lookup.async-thread-number", INTEGER, "16"),
                    choice("lookup.cache", "auto", "full", "memory"),
                    option("lookup.dynamic-partition.refresh-interval", DURATION, "1 h"),
                    flag("lookup.refresh.async", false),
                    flag("lookup.dynamic-partition.refresh.async", false),
                    option("lookup.refresh.async.pending-snapshot-count", INTEGER, "5"),
                    option("lookup.refresh.time-periods-blacklist", TEXT),
                    option("lookup.refresh.full-load-threshold", INTEGER),
                    flag("read.shuffle-bucket-with-partition", true)
                            .formerly("streaming-read.shuffle-bucket-with-partition"),
                    option("unaware-bucket.compaction.parallelism", INTEGER),
                    flag("unaware-bucket.no-shuffle", false),
                    flag("filesystem.job-level-settings.enabled", true))
            .harmless(
                    "They tune Spark's or Hive's planning and tasks.",
                    flag("requiredSparkConfsCheck.enabled", true),
                    flag("read.allow.fullScan", true),
                    option("read.stream.maxFilesPerTrigger", INTEGER),
                    option("read.stream.maxBytesPerTrigger", LONG),
                    option("read.stream.maxRowsPerTrigger", LONG),
                    option("read.stream.minRowsPerTrigger", LONG),
                    option("read.stream.maxTriggerDelayMs", LONG),
                    flag("source.split.target-size-with-column-pruning", false),
                    option("vector-search.lateral-join.parallelism", INTEGER, "16"),
                    flag("write.use-v2-write", false),
                    option("write.data-evolution.update-conflict-retry.max-attempts", INTEGER, "20"),
                    option("write.data-evolution.update-conflict-retry.wait-ms", LONG, "10"),
                    flag("paimon.respect.minmaxsplitsize.enabled", false),
                    option("paimon.split.openfilecost", LONG))
            .harmless(
                    "They change the columns of Spark's own statements, and so cannot be hints to" + " Skiff's.",
                    flag("read.changelog", false).changes(NOT_BY_HINT),
                    flag("legacy-timestamp-mapping.enabled", false).changes(NOT_BY_HINT));

    private EngineOptions() {}
}
