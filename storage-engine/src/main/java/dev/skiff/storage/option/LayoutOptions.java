package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.HINT_ONLY;
import static dev.skiff.storage.option.Change.NEVER;
import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.CHOICE;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG_COUNT;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

import java.util.Set;

/** What kind of table it is, and how its rows are divided. */
final class LayoutOptions {
    static final Subject SUBJECT = Subject.of(
                    "Keys, partitions and buckets",
                    choice(
                                    "type",
                                    "table",
                                    "format-table",
                                    "materialized-table",
                                    "object-table",
                                    "lance-table",
                                    "iceberg-table")
                            .only(READS, "materialized-table")
                            .only(WRITES)
                            .followed(
                                    WHILE_EMPTY,
                                    "The kind of table. A refresh job owns the rows of a materialized one."),
                    option("primary-key", TEXT)
                            .followed(
                                    WHILE_EMPTY,
                                    "The primary key, in place of the clause. ALTER takes it only if there is none yet."),
                    option("partition", TEXT)
                            .followed(
                                    WHILE_EMPTY,
                                    "The partition columns, in place of the clause. Only CREATE TABLE takes it."),
                    option("partition.default-name", TEXT, "__DEFAULT_PARTITION__")
                            .followed(WHILE_EMPTY, "What stands for NULL in the name of a partition."),
                    flag("partition.legacy-name", true)
                            .followed(
                                    WHILE_EMPTY,
                                    "Whether folders spell dates and times as Paimon holds them, such as a date as a"
                                            + " number of days."),
                    flag("dynamic-partition-overwrite", true)
                            .followed(WRITES, "Whether INSERT OVERWRITE replaces only the partitions that it writes."),
                    option("bucket", INTEGER, "-1")
                            .followed(
                                    NOT_BY_HINT,
                                    "The number of buckets. -1 lets them grow or, without a primary key, means none. -2"
                                            + " gives each partition its own number."),
                    option("bucket-key", COLUMNS)
                            .followed(
                                    WHILE_EMPTY, "The columns that choose a fixed bucket; by default the primary key."),
                    choice("bucket-function.type", "default", "mod", "hive")
                            .followed(WHILE_EMPTY, "How the bucket key is hashed."),
                    option("dynamic-bucket.target-row-num", LONG_COUNT, "2000000")
                            .followed(WRITES, "The number of keys at which a dynamic bucket is full."),
                    option("dynamic-bucket.max-buckets", INTEGER, "-1")
                            .followed(WRITES, "The most dynamic buckets in a partition, or -1."),
                    option("branch", TEXT, "main")
                            .changes(HINT_ONLY)
                            .followed(Set.of(Use.values()), "The branch to read or write."),
                    flag("add-column-before-partition", false)
                            .followed(
                                    NOT_BY_HINT,
                                    "Whether a new column goes before the partition columns, and not last."),
                    flag("alter-column-null-to-not-null.disabled", true)
                            .followed(NOT_BY_HINT, "Whether ALTER TABLE refuses to make a column NOT NULL."),
                    flag("disable-explicit-type-casting", false)
                            .followed(NOT_BY_HINT, "Whether ALTER TABLE takes only changes of type that widen."),
                    flag("primary-key.nullable", false)
                            .changes(NOT_BY_HINT)
                            .refused(READS_AND_WRITES, "Keys may be NULL. It comes with Paimon 2.1."),
                    option("upsert-key", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "An INSERT into an append table merges by these columns."),
                    flag("pk-clustering-override", false)
                            .followed(
                                    WHILE_EMPTY,
                                    "Whether compacted files are sorted by 'clustering.columns', and not by the key."),
                    flag("postpone.merge-on-read", false)
                            .followed(Set.of(Use.QUERY), "Whether queries show the rows that wait for a bucket."),
                    flag("postpone.batch-write-fixed-bucket", true)
                            .followed(WRITES, "Whether inserted rows go straight to their buckets, and do not wait."),
                    option("postpone.default-bucket-num", COUNT, "1")
                            .followed(WRITES, "The number of postponed buckets that a new partition gets."),
                    option("postpone.target-row-num-per-bucket", LONG_COUNT)
                            .followed(WRITES, "If it is set, a new partition gets a bucket for so many rows."),
                    option("postpone.target-size-per-bucket", SIZE, "1 gb")
                            .followed(WRITES, "Without those two, a new partition gets a bucket for so many bytes."),
                    option("postpone.batch-write-fixed-bucket.max-parallelism", COUNT, "2048")
                            .followed(WRITES, "The most buckets that either estimate gives."))
            .harmless(
                    "A table's name says where it lies.",
                    option("path", TEXT).changes(NEVER),
                    flag("auto-create", false))
            .harmless(
                    "Every table in a warehouse is Paimon's, so it can have no other value.",
                    choice("connector", "paimon").changes(NOT_BY_HINT))
            .harmless(
                    "They divide the work among Paimon's writers, and any bucket that Skiff gives a new"
                            + " key is valid.",
                    option("dynamic-bucket.initial-buckets", INTEGER).changes(WHILE_EMPTY),
                    option("dynamic-bucket.assigner-parallelism", INTEGER),
                    option("cross-partition-upsert.bootstrap-parallelism", INTEGER, "10"),
                    choice("partition.sink-strategy", "none", "hash", "partition_dynamic"))
            .harmless(
                    "They let Paimon forget old keys, or the order of a bucket's rows. Skiff keeps both.",
                    option("cross-partition-upsert.index-ttl", DURATION),
                    flag("bucket-append-ordered", true))
            .harmless(
                    "Skiff streams no chain table, sizes its own splits, and fails where it cannot read a fallback branch.",
                    flag("chain-table.streaming.merge-snapshot", false),
                    flag("chain-table.split.key-range-enabled", true),
                    flag("scan.fallback-branch.read-fail-fast", false))
            .harmless(
                    "They matter only to kinds of table that Skiff refuses to write.",
                    option("materialized-table.definition-query", TEXT),
                    option("materialized-table.interval-freshness", TEXT),
                    option("materialized-table.interval-freshness.time-unit", CHOICE)
                            .among("second", "minute", "hour", "day"),
                    option("materialized-table.logical-refresh-mode", CHOICE).among("continuous", "full", "automatic"),
                    option("materialized-table.refresh-mode", CHOICE).among("continuous", "full", "automatic"),
                    option("materialized-table.refresh-status", CHOICE).among("initializing", "activated", "suspended"),
                    option("materialized-table.refresh-handler-description", TEXT),
                    option("materialized-table.refresh-handler-bytes", TEXT),
                    option("format-table.scan.list-parallelism", INTEGER, "64"),
                    choice("format-table.implementation", "paimon", "engine"),
                    flag("format-table.partition-path-only-value", false),
                    option("format-table.file.compression", TEXT).formerly("file.compression"),
                    option("format-table.commit-hive-sync-url", TEXT));

    private LayoutOptions() {}
}
