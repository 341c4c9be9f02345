package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.WRITES;

/** When files are merged or sorted. */
final class CompactionOptions {
    static final Subject SUBJECT = Subject.of(
                    "Compaction and clustering",
                    flag("write-only", false)
                            .formerly("write.compaction-skip")
                            .followed(WRITES, "Whether compaction and expiry are left to a separate job."),
                    option("num-sorted-run.compaction-trigger", COUNT, "5")
                            .followed(WRITES, "The number of sorted runs in a bucket at which a write compacts it."),
                    option("num-levels", COUNT)
                            .followed(NOT_BY_HINT, "The number of levels; by default one more than the trigger."),
                    option("compaction.max-size-amplification-percent", INTEGER, "200")
                            .followed(
                                    WRITES,
                                    "How large the newer runs may grow beside the oldest before all are merged."),
                    option("compaction.size-ratio", INTEGER, "1")
                            .followed(
                                    WRITES,
                                    "By how many percent a run may exceed the newer ones and still be merged with them."),
                    option("compaction.min.file-num", COUNT, "5")
                            .followed(WRITES, "The number of small files at which an append table is compacted."),
                    option("full-compaction.delta-commits", INTEGER)
                            .followed(
                                    WRITES,
                                    "If it is set, each write ends with a full compaction, as a batch job of Paimon does."),
                    flag("overwrite-upgrade", true)
                            .followed(WRITES, "Whether the files of an overwrite go straight to the top level."),
                    option("clustering.columns", COLUMNS)
                            .formerly("sink.clustering.by-columns")
                            .followed(WRITES, "The columns by which an append table's new rows are sorted."),
                    option("clustering.strategy", TEXT, "auto")
                            .formerly("sink.clustering.strategy")
                            .followed(WRITES, "How they are sorted: 'auto', 'order', 'zorder' or 'hilbert'."),
                    flag("clustering.incremental", false)
                            .followed(
                                    WRITES, "Whether sys.compact sorts the rows in runs, and writes leave them alone."),
                    flag("clustering.incremental.optimize-write", false)
                            .followed(WRITES, "Whether writes sort their rows even then."),
                    flag("compaction.force-rewrite-all-files", false)
                            .leftToPaimon(WRITES, "compaction does not rewrite files that need no merge"))
            .harmless(
                    "They tune when Paimon's jobs compact, which changes no row.",
                    option("num-sorted-run.stop-trigger", COUNT),
                    flag("commit.force-compact", false),
                    option("compaction.small-file-ratio", FRACTION, "0.7"),
                    flag("compaction.force-up-level-0", false),
                    option("compaction.offpeak.start.hour", INTEGER, "-1"),
                    option("compaction.offpeak.end.hour", INTEGER, "-1"),
                    option("compaction.offpeak-ratio", INTEGER, "0"),
                    option("compaction.optimization-interval", DURATION),
                    option("compaction.total-size-threshold", SIZE),
                    option("compaction.incremental-size-threshold", SIZE),
                    option("compaction.file-num-limit", INTEGER, "100000"),
                    option("compaction.delete-ratio-threshold", FRACTION, "0.2"),
                    flag("compaction.skip-expired-partitions", false),
                    choice("compaction.bucket-distribution-strategy", "linear", "size-aware-batch"),
                    choice("lookup-compact", "radical", "gentle"),
                    option("lookup-compact.max-interval", INTEGER))
            .harmless(
                    "They tune how Paimon's jobs cluster and sort files.",
                    option("clustering.history-partition.limit", INTEGER, "5"),
                    option("clustering.history-partition.idle-to-full-sort", DURATION),
                    choice("clustering.incremental.mode", "global-sort", "local-sort"),
                    choice("sort-compaction.range-strategy", "size", "quantity"),
                    option("sort-compaction.local-sample.magnification", INTEGER, "1000"),
                    option("zorder.var-length-contribution", INTEGER, "8"));

    private CompactionOptions() {}
}
