package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Needs.PARTITIONS;
import static dev.skiff.storage.option.Needs.PRIMARY_KEY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.EXPIRIES;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** How long snapshots, tags, partitions and records stay. */
final class RetentionOptions {
    static final Subject SUBJECT = Subject.of(
                    "Expiry and tags",
                    option("snapshot.num-retained.min", INTEGER, "10")
                            .followed(EXPIRIES, "The fewest snapshots to keep."),
                    option("snapshot.num-retained.max", INTEGER, "2147483647")
                            .followed(EXPIRIES, "The most snapshots to keep."),
                    option("snapshot.time-retained", DURATION, "1 h")
                            .followed(EXPIRIES, "How long to keep a snapshot."),
                    option("snapshot.expire.limit", COUNT, "50")
                            .followed(EXPIRIES, "The most snapshots to expire at once."),
                    option("changelog.num-retained.min", INTEGER)
                            .followed(EXPIRIES, "The fewest changelogs to keep; by default as for snapshots."),
                    option("changelog.num-retained.max", INTEGER)
                            .followed(EXPIRIES, "The most changelogs to keep; by default as for snapshots."),
                    option("changelog.time-retained", DURATION)
                            .followed(EXPIRIES, "How long to keep a changelog; by default as for snapshots."),
                    option("tag.default-time-retained", DURATION)
                            .followed(NOT_BY_HINT, "How long to keep a new tag that names no time itself."),
                    flag("tag.time-expire-enabled", true)
                            .followed(WRITES, "Whether tags whose time is over are deleted after a commit."),
                    flag("snapshot.clean-empty-directories", false)
                            .formerly("snapshot.expire.clean-empty-directories")
                            .followed(
                                    EXPIRIES,
                                    "Whether expiry removes the folders that it empties. Not on an object store."),
                    choice("tag.automatic-creation", "none", "process-time", "watermark", "batch")
                            .followed(
                                    WRITES,
                                    "Tags a snapshot of each period, by the clock or the watermark, or each write."),
                    choice("tag.creation-period", "daily", "hourly", "two-hours")
                            .followed(READS_AND_WRITES, "The period of automatic tags."),
                    option("tag.creation-period-duration", DURATION)
                            .followed(READS_AND_WRITES, "A period of any length, in the place of tag.creation-period."),
                    choice("tag.period-formatter", "with_dashes", "without_dashes", "without_dashes_and_spaces")
                            .followed(READS_AND_WRITES, "How automatic tags spell their period."),
                    option("tag.creation-delay", DURATION, "0 s")
                            .followed(WRITES, "How long after its end a period is tagged."),
                    option("tag.num-retained-max", INTEGER)
                            .followed(
                                    WRITES,
                                    "The most automatic tags to keep; in the mode batch, the most tags of any kind."),
                    flag("tag.automatic-completion", false)
                            .followed(WRITES, "Whether periods without commits get tags too."),
                    option("tag.batch.customized-name", TEXT)
                            .followed(WRITES, "The tag that follows each write, in the mode batch."),
                    option("sink.watermark-time-zone", TEXT, "UTC")
                            .followed(WRITES, "The zone in which watermarks name tags."),
                    option("sink.process-time-zone", TEXT)
                            .followed(WRITES, "The zone in which the clock names tags; by default the JVM's."),
                    option("partition.expiration-time", DURATION)
                            .needs(PARTITIONS)
                            .followed(WRITES, "The age at which a partition is dropped."),
                    option("partition.expiration-strategy", TEXT, "values-time")
                            .followed(
                                    WRITES,
                                    "Whether its values (values-time) or its newest file (update-time) tell its age."),
                    option("partition.expiration-check-interval", DURATION, "1 h")
                            .followed(WRITES, "How often a commit looks for old partitions."),
                    flag("end-input.check-partition-expire", false)
                            .followed(WRITES, "Whether every commit looks for them."),
                    option("partition.expiration-max-num", INTEGER, "100")
                            .followed(WRITES, "The most partitions to drop at once."),
                    option("partition.expiration-batch-size", INTEGER)
                            .followed(WRITES, "The most to drop in one snapshot."),
                    option("partition.timestamp-pattern", TEXT)
                            .followed(
                                    WRITES,
                                    "The text of a partition's time, such as $dt $hr; by default its first column."),
                    option("partition.timestamp-formatter", TEXT)
                            .followed(WRITES, "The format of that text; by default yyyy-MM-dd, perhaps with HH:mm:ss."),
                    flag("partition.timestamp-format.strict", false)
                            .needs(PARTITIONS)
                            .followed(
                                    WRITES,
                                    "Whether a write fails on a partition that does not fit the pattern and format."),
                    option("record-level.expire-time", DURATION)
                            .needs(PRIMARY_KEY)
                            .followed(WRITES, "The age at which compaction drops a record."),
                    option("record-level.time-field", COLUMNS)
                            .followed(WRITES, "The column that tells a record's age."))
            .harmless(
                    "Skiff always expires snapshots before it returns.",
                    choice("snapshot.expire.execution-mode", "sync", "async"))
            .harmless(
                    "Only a streaming job commits while it is idle.",
                    option("snapshot.watermark-idle-timeout", DURATION));

    private RetentionOptions() {}
}
