package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS;
import static dev.skiff.storage.option.Use.WRITES;

/** How a write becomes a snapshot. */
final class CommitOptions {
    static final Subject SUBJECT = Subject.of(
                    "Commits and manifests",
                    option("write-buffer-size", SIZE, "256 mb")
                            .followed(
                                    WRITES,
                                    "The most memory in which a write collects rows, within the connection's budget."),
                    flag("write-buffer-spillable", true)
                            .followed(
                                    WRITES,
                                    "Whether a larger insert into a primary-key table is sorted in a temporary file."),
                    option("write-buffer-spill.max-disk-size", SIZE, "9223372036854775807 bytes")
                            .followed(WRITES, "How large that file may grow before its rows are written."),
                    option("manifest.target-file-size", SIZE, "8 mb")
                            .followed(WRITES, "The size at which a manifest is full."),
                    option("manifest.merge-min-count", COUNT, "30")
                            .followed(WRITES, "The number of small manifests at which a commit merges them."),
                    flag("manifest-sort.enabled", false).leftToPaimon(WRITES, "manifests are not sorted"),
                    option("manifest.format", TEXT, "avro")
                            .only(READS, "orc")
                            .changes(WHILE_EMPTY)
                            .refused(WRITES, "Manifests are ORC files, which Skiff only reads."),
                    option("end-input.watermark", LONG)
                            .followed(WRITES, "The watermark of a write's snapshot, unless the table's is higher."),
                    option("commit.strict-mode.last-safe-snapshot", LONG)
                            .refused(WRITES, "A commit fails if others have rewritten files since this snapshot."))
            .harmless(
                    "They tune Paimon's own commits. Skiff retries by its own rules, commits nothing"
                            + " twice and nothing empty, and acknowledges only what readers can see.",
                    option("commit.timeout", DURATION),
                    option("commit.max-retries", INTEGER, "10"),
                    option("commit.min-retry-wait", DURATION, "10 ms"),
                    option("commit.max-retry-wait", DURATION, "10 s"),
                    option("commit.user-prefix", TEXT),
                    flag("commit.force-create-snapshot", false),
                    flag("commit.discard-duplicate-files", false),
                    option("snapshot.ignore-empty-commit", FLAG),
                    flag("visibility-callback.enabled", false),
                    option("visibility-callback.timeout", DURATION, "30 min"),
                    option("visibility-callback.check-interval", DURATION, "10 s"))
            .harmless(
                    "After a snapshot of Skiff's, Paimon takes the next sequence number from the files" + " again.",
                    choice("write.sequence-number-init-mode", "scan", "snapshot"))
            .harmless(
                    "They change only the size or order of manifests. Skiff's are compressed with zstd.",
                    option("manifest.compression", TEXT, "zstd"),
                    option("manifest.full-compaction-threshold-size", SIZE, "16 mb"),
                    flag("manifest.delete-file-drop-stats", false),
                    option("manifest-sort.partition-field", TEXT),
                    option("manifest-sort.max-rewrite-size", SIZE, "256 mb"));

    private CommitOptions() {}
}
