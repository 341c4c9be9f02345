package dev.skiff.storage.option;

import static dev.skiff.storage.option.Needs.PRIMARY_KEY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.EXPIRY;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.STREAM;
import static dev.skiff.storage.option.Use.STREAMS;
import static dev.skiff.storage.option.Use.WRITE;

import java.util.Set;

/** What writers record of their changes, and how SELECT STREAM follows them. */
final class StreamingOptions {
    static final Subject SUBJECT = Subject.of(
                    "Changelogs and streams",
                    choice("changelog-producer", "none", "input", "full-compaction", "lookup")
                            .needs(PRIMARY_KEY)
                            .followed(READS_AND_WRITES, "What writes the changelog of a primary-key table."),
                    flag("changelog-producer.row-deduplicate", false)
                            .needs(PRIMARY_KEY)
                            .followed(
                                    READS_AND_WRITES,
                                    "Whether a row that stays the same is left out of the changelog."),
                    option("changelog-producer.row-deduplicate-ignore-fields", COLUMNS)
                            .needs(PRIMARY_KEY)
                            .followed(READS_AND_WRITES, "The columns that do not count as a change there."),
                    option("continuous.discovery-interval", DURATION, "10 s")
                            .followed(
                                    STREAMS,
                                    "How often a stream looks for a commit. Unless it is set, Skiff does so every 200 ms."),
                    option("consumer-id", TEXT)
                            .followed(
                                    STREAMS,
                                    "The name under which a stream saves its position, and holds snapshots back."),
                    flag("consumer.ignore-progress", false)
                            .followed(STREAMS, "Whether a stream starts anew, and not at its saved position."),
                    option("consumer.expiration-time", DURATION)
                            .followed(
                                    Set.of(STREAM, WRITE, EXPIRY),
                                    "The time after which a consumer that has not moved is forgotten."),
                    flag("streaming-read-overwrite", false)
                            .followed(
                                    STREAMS,
                                    "Whether a stream shows what an overwrite changed. With a primary key it does unless"
                                            + " this is set. An append table takes it only as a hint, and then shows updates and"
                                            + " deletes."),
                    flag("streaming-read-append-overwrite", false)
                            .followed(
                                    STREAMS,
                                    "Whether an append table's stream shows the files that an overwrite added."),
                    option("scan.bounded.watermark", LONG).refused(STREAMS, "A stream ends at this watermark."),
                    option("streaming.read.snapshot.delay", DURATION)
                            .refused(STREAMS, "A stream stays this far behind the commits."),
                    choice("stream-scan-mode", "none", "compact-bucket-table", "file-monitor")
                            .refused(STREAMS, "Paimon's compaction jobs follow other commits by it."),
                    option("scan.bounded", FLAG)
                            .only(STREAMS, "false")
                            .harmless("Only SELECT STREAM is unbounded in Skiff."))
            .harmless(
                    "Skiff does more than they allow for: it saves a position only when all before it is"
                            + " handed on, keeps a consumer's snapshots, and logs each row that DELETE removes.",
                    choice("consumer.mode", "exactly-once", "at-least-once"),
                    flag("consumer.changelog-only", false),
                    flag("delete.force-produce-changelog", false))
            .harmless(
                    "They say when a streaming job writes its changelog or joins its files.",
                    option("changelog-producer.compaction-interval", DURATION, "0 s"),
                    flag("lookup-wait", true).formerly("changelog-producer.lookup-wait"),
                    flag("precommit-compact", false).formerly("changelog.precommit-compact"),
                    option("changelog.precommit-compact.thread-num", INTEGER),
                    option("changelog.precommit-compact.buffer-size", SIZE, "128 mb"));

    private StreamingOptions() {}
}
