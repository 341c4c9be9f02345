package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NEVER;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.WRITES;

/** Options that Paimon 2.0 no longer has, and that older tables still hold. */
final class RetiredOptions {
    static final Subject SUBJECT = Subject.of(
                    "Older releases of Paimon",
                    option("log.system", TEXT, "none")
                            .leftToPaimon(WRITES, "changes are not also sent to the log system"))
            .harmless(
                    "They tuned parts that Paimon no longer has.",
                    option("compaction.max.file-num", INTEGER),
                    option("write-manifest-cache", SIZE),
                    option("lookup.local-file-type", TEXT),
                    option("rocksdb.#", TEXT),
                    option("streaming-read-mode", TEXT),
                    option("log.consistency", TEXT),
                    option("log.changelog-mode", TEXT),
                    option("log.format", TEXT),
                    option("log.key.format", TEXT),
                    option("log.ignore-delete", FLAG),
                    option("log.system.#", TEXT))
            .harmless(
                    "Paimon 2.0 passes over them, and so does Skiff. The clauses DEFAULT and PRIMARY KEY,"
                            + " and the order of arrival, do their work.",
                    option("fields.#.default-value", TEXT).changes(NEVER),
                    option("write-mode", TEXT).changes(NEVER),
                    option("sequence.auto-padding", TEXT).changes(NEVER));

    private RetiredOptions() {}
}
