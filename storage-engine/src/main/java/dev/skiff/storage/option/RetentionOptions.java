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
                            .leftToPaimon(EXPIRIES, "empty folders are not removed"),
                    choice("tag.automatic-creation", "none", "process-time", "watermark", "batch")
                            .leftToPaimon(
                                    WRITES,
                                    "no tags are made automatically, and expiry spares the snapshots that wait for one"),
                    option("partition.expiration-time", DURATION)
                            .needs(PARTITIONS)
                            .leftToPaimon(WRITES, "old partitions are not dropped"),
                    flag("partition.timestamp-format.strict", false)
                            .needs(PARTITIONS)
                            .leftToPaimon(WRITES, "partition values are not checked against the time format"),
                    option("record-level.expire-time", DURATION)
                            .needs(PRIMARY_KEY)
                            .followed(WRITES, "The age at which compaction drops a record."),
                    option("record-level.time-field", COLUMNS)
                            .followed(WRITES, "The column that tells a record's age."))
            .harmless(
                    "Skiff always expires snapshots before it returns.",
                    choice("snapshot.expire.execution-mode", "sync", "async"))
            .harmless(
                    "They tune the automatic tags that Paimon's jobs make.",
                    choice("tag.creation-period", "daily", "hourly", "two-hours"),
                    option("tag.creation-delay", DURATION, "0 s"),
                    option("tag.creation-period-duration", DURATION),
                    choice("tag.period-formatter", "with_dashes", "without_dashes", "without_dashes_and_spaces"),
                    option("tag.num-retained-max", INTEGER),
                    flag("tag.automatic-completion", false),
                    option("tag.batch.customized-name", TEXT),
                    option("snapshot.watermark-idle-timeout", DURATION),
                    option("sink.watermark-time-zone", TEXT, "UTC"),
                    option("sink.process-time-zone", TEXT))
            .harmless(
                    "They tune how Paimon's jobs expire partitions.",
                    option("partition.expiration-strategy", TEXT, "values-time"),
                    option("partition.expiration-check-interval", DURATION, "1 h"),
                    option("partition.expiration-max-num", INTEGER, "100"),
                    option("partition.expiration-batch-size", INTEGER),
                    option("partition.timestamp-formatter", TEXT),
                    option("partition.timestamp-pattern", TEXT),
                    flag("end-input.check-partition-expire", false));

    private RetentionOptions() {}
}
