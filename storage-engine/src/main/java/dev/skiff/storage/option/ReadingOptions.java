package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.HINT_ONLY;
import static dev.skiff.storage.option.Needs.PRIMARY_KEY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.AUDIT_LOG;
import static dev.skiff.storage.option.Use.BATCH_READS;
import static dev.skiff.storage.option.Use.READS;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.SNAPSHOT_READS;
import static dev.skiff.storage.option.Use.WRITES;

import java.util.Set;

/** Which rows a batch query reads. */
final class ReadingOptions {
    static final Subject SUBJECT = Subject.of(
                    "Queries",
                    choice(
                                    "scan.mode",
                                    "default",
                                    "latest-full",
                                    "full",
                                    "latest",
                                    "compacted-full",
                                    "from-timestamp",
                                    "from-creation-timestamp",
                                    "from-file-creation-time",
                                    "from-snapshot",
                                    "from-snapshot-full",
                                    "incremental")
                            .formerly("log.scan")
                            .followed(
                                    SNAPSHOT_READS,
                                    "Where a read starts. A table can store only the modes that need no other option."),
                    option("scan.snapshot-id", LONG)
                            .changes(HINT_ONLY)
                            .followed(SNAPSHOT_READS, "Reads this snapshot, or starts a stream at it."),
                    option("scan.tag-name", TEXT).changes(HINT_ONLY).followed(SNAPSHOT_READS, "Reads this tag."),
                    option("scan.version", TEXT)
                            .changes(HINT_ONLY)
                            .followed(SNAPSHOT_READS, "Reads this tag, or else this snapshot, as VERSION AS OF does."),
                    option("scan.timestamp", TEXT)
                            .changes(HINT_ONLY)
                            .followed(
                                    SNAPSHOT_READS,
                                    "Reads the last snapshot at or before this time in the JVM's zone."),
                    option("scan.timestamp-millis", LONG)
                            .formerly("log.scan.timestamp-millis")
                            .changes(HINT_ONLY)
                            .followed(
                                    SNAPSHOT_READS,
                                    "Reads the last snapshot at or before this many milliseconds since 1970."),
                    option("scan.watermark", LONG)
                            .changes(HINT_ONLY)
                            .followed(SNAPSHOT_READS, "Reads the first snapshot that has reached this watermark."),
                    option("incremental-between", TEXT)
                            .changes(HINT_ONLY)
                            .followed(BATCH_READS, "Reads the changes after one snapshot or tag, up to another."),
                    option("incremental-between-timestamp", TEXT)
                            .changes(HINT_ONLY)
                            .followed(BATCH_READS, "Reads the changes between two times."),
                    choice("incremental-between-scan-mode", "auto", "delta", "changelog", "diff")
                            .followed(BATCH_READS, "Where an incremental read takes its changes from."),
                    flag("incremental-between-tag-to-snapshot", false)
                            .followed(
                                    BATCH_READS,
                                    "Whether a read between tags takes each commit, and not their difference."),
                    option("scan.bucket", INTEGER)
                            .only(WRITES)
                            .followed(READS, "Reads only this bucket of each partition."),
                    option("scan.partitions", TEXT)
                            .formerly("lookup.dynamic-partition")
                            .followed(
                                    READS,
                                    "Reads only these partitions, as in a=1,b=x;a=2, or the largest: max_pt(),"
                                            + " max_two_pt() or a=max_pt()."),
                    option("scan.fallback-branch", TEXT)
                            .followed(
                                    Set.of(Use.QUERY, AUDIT_LOG, Use.FILE_LISTING, Use.WRITE),
                                    "The branch from which a batch query takes the partitions that the table lacks."),
                    option("scan.primary-branch", TEXT)
                            .followed(
                                    Set.of(Use.QUERY, AUDIT_LOG, Use.FILE_LISTING, Use.WRITE),
                                    "The branch whose partitions a batch query takes in place of the table's."),
                    flag("chain-table.enabled", false)
                            .followed(
                                    Change.NOT_BY_HINT,
                                    "Whether a partition of deltas is merged with the partitions before it."),
                    option("scan.fallback-snapshot-branch", TEXT)
                            .followed(Change.NOT_BY_HINT, "The branch that has the full partitions of a chain table."),
                    option("scan.fallback-delta-branch", TEXT)
                            .followed(Change.NOT_BY_HINT, "The branch that has the deltas of a chain table."),
                    option("chain-table.chain-partition-keys", TEXT)
                            .followed(
                                    Change.NOT_BY_HINT,
                                    "The last partition columns, which order a chain. Each value of the others has its own."),
                    flag("scan.plan-sort-partition", false)
                            .followed(READS, "Whether partitions are read in their order."),
                    flag("table-read.sequence-number.enabled", false)
                            .needs(PRIMARY_KEY)
                            .followed(
                                    Set.of(AUDIT_LOG),
                                    "Whether $audit_log and $binlog have the column _SEQUENCE_NUMBER."),
                    option("scan.creation-time-millis", LONG)
                            .changes(HINT_ONLY)
                            .refused(READS_AND_WRITES, "Reads what was created after a time."),
                    option("scan.file-creation-time-millis", LONG)
                            .changes(HINT_ONLY)
                            .refused(READS_AND_WRITES, "Reads the files that were created after a time."),
                    option("incremental-to-auto-tag", TEXT)
                            .changes(HINT_ONLY)
                            .followed(BATCH_READS, "Reads the changes since the automatic tag before this one."),
                    choice("batch-scan-mode", "none", "compact")
                            .refused(READS_AND_WRITES, "Paimon's compaction jobs read other files by it."),
                    flag("key-value.sequence_number.enabled", false)
                            .refused(READS_AND_WRITES, "Paimon's system tables add a column by it."))
            .harmless(
                    "Where Paimon would skip a lost file or guard it by a tag, Skiff fails and names the" + " file.",
                    flag("scan.ignore-corrupt-files", false),
                    flag("scan.ignore-lost-files", false),
                    option("scan.plan-auto-tag-for-read.time-retained", DURATION))
            .harmless(
                    "Skiff sizes its own splits, batches and threads.",
                    option("source.split.target-size", SIZE, "128 mb"),
                    option("source.split.open-file-cost", SIZE, "4 mb"),
                    option("scan.max-splits-per-task", INTEGER, "10"),
                    option("scan.manifest.parallelism", INTEGER),
                    option("read.batch-size", INTEGER, "1024"),
                    option("file-reader-async-threshold", SIZE, "10 mb"),
                    option("file-operation.thread-num", INTEGER).formerly("delete-file.thread-num"));

    private ReadingOptions() {}
}
