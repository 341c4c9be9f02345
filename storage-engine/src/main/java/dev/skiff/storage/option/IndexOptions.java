package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.CHOICE;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** File indexes, and the indexes that span files. */
final class IndexOptions {
    static final Subject SUBJECT = Subject.of(
                    "Indexes",
                    option("file-index.bsi.columns", COLUMNS).leftToPaimon(WRITES, "new files have no such index"),
                    option("file-index.#.columns", COLUMNS)
                            .followed(
                                    WRITES,
                                    "The columns that get a bloom-filter, bitmap or range-bitmap index in each new file."),
                    option("file-index.in-manifest-threshold", SIZE, "500 bytes")
                            .followed(WRITES, "Larger indexes get a file of their own."),
                    flag("file-index.read.enabled", true)
                            .followed(READS_AND_WRITES, "Whether filters use file indexes."),
                    option("file-index.bloom-filter.#.items", INTEGER)
                            .followed(WRITES, "The distinct values that a file's filter is sized for: 1000000."),
                    option("file-index.bloom-filter.#.fpp", FRACTION)
                            .followed(WRITES, "The share of absent values that it then lets through: 0.1."),
                    option("file-index.bitmap.#.version", INTEGER).followed(WRITES, "2, or 1 for old readers."),
                    option("file-index.bitmap.#.index-block-size", SIZE)
                            .followed(WRITES, "The size of a block of keys: 16 kb."),
                    option("file-index.range-bitmap.#.chunk-size", SIZE)
                            .followed(WRITES, "The size of a chunk of keys: 16 kb."),
                    choice("global-index.column-update-action", "throw_error", "drop_partition_index", "ignore")
                            .followed(
                                    WRITES,
                                    "What an update of a column with a global index does: fail, drop the partition's index, or leave it stale."),
                    option("bitmap-index.dictionary-block-size", SIZE, "16 kb")
                            .followed(WRITES, "The size of a block of keys in a global bitmap index."),
                    option("btree-index.block-size", SIZE, "64 kb")
                            .followed(WRITES, "The size of a block in a global btree index."),
                    option("sorted-index.records-per-range", LONG, "10000000")
                            .formerly("btree-index.records-per-range")
                            .followed(WRITES, "About the most rows in one file of a global index."),
                    option("pk-btree.index.columns", COLUMNS)
                            .changes(NOT_BY_HINT)
                            .leftToPaimon(
                                    WRITES,
                                    "a level that Skiff compacts has no such index until Paimon compacts its bucket"),
                    option("pk-bitmap.index.columns", COLUMNS)
                            .changes(NOT_BY_HINT)
                            .leftToPaimon(
                                    WRITES,
                                    "a level that Skiff compacts has no such index until Paimon compacts its bucket"),
                    option("pk-vector.index.columns", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "An index that a write would leave stale."),
                    option("pk-full-text.index.columns", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "An index that a write would leave stale."),
                    option("pk-multivalue.index.columns", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "An index that a write would leave stale. It comes with Paimon 2.1."))
            .harmless(
                    "They tune how Paimon builds and searches global indexes, which Skiff's queries do not use.",
                    option("global-index.external-path", TEXT),
                    option("global-index.row-count-per-shard", LONG, "100000"),
                    option("global-index.build.max-shard", INTEGER, "32"),
                    option("global-index.build.max-parallelism", INTEGER, "4096"),
                    flag("global-index.enabled", true),
                    option("global-index.search-mode", CHOICE).among("fast", "full", "detail"),
                    option("global-index.thread-num", INTEGER, "32"),
                    choice("scalar-index.search-mode", "fast", "full", "detail"),
                    choice("vector-index.search-mode", "fast", "full", "detail"),
                    choice("full-text-index.search-mode", "fast", "full", "detail"),
                    option("bitmap-index.compression", TEXT, "none"),
                    option("bitmap-index.compression-level", INTEGER, "1"),
                    option("bitmap-index.fallback-scan-max-size", SIZE, "256 mb"),
                    option("btree-index.compression", TEXT, "none"),
                    option("btree-index.compression-level", INTEGER, "1"),
                    option("btree-index.cache-size", SIZE, "128 mb"),
                    option("btree-index.high-priority-pool-ratio", FRACTION, "0.1"),
                    option("btree-index.fallback-scan-max-size", SIZE, "256 mb"),
                    option("btree-index.records-per-range", LONG, "10000000"),
                    option("btree-index.build.max-parallelism", INTEGER, "4096"),
                    option("sorted-index.build.max-parallelism", INTEGER, "4096")
                            .formerly("btree-index.build.max-parallelism"),
                    flag("vector-search.distribute.enabled", false),
                    option("vector-search.lateral-join.batch-size", INTEGER, "256"),
                    option("fields.#.index.options", TEXT),
                    option("fields.#.pk-vector.index.type", TEXT),
                    option("fields.#.pk-vector.distance.metric", TEXT));

    private IndexOptions() {}
}
