package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.STAYS_ON;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Needs.AGGREGATE_FUNCTIONS;
import static dev.skiff.storage.option.Needs.AGGREGATION;
import static dev.skiff.storage.option.Needs.PARTIAL_UPDATE;
import static dev.skiff.storage.option.Needs.PRIMARY_KEY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.DURATION;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** How the records of one key become a row. */
final class MergingOptions {
    static final Subject SUBJECT = Subject.of(
                    "Merging",
                    choice("merge-engine", "deduplicate", "partial-update", "aggregation", "first-row")
                            .needs(PRIMARY_KEY)
                            .followed(WHILE_EMPTY, "How the records of one key are merged."),
                    option("sequence.field", COLUMNS)
                            .needs(PRIMARY_KEY)
                            .followed(
                                    NOT_BY_HINT, "The columns that order a key's records, in place of their arrival."),
                    choice("sequence.field.sort-order", "ascending", "descending")
                            .needs(PRIMARY_KEY)
                            .followed(NOT_BY_HINT, "Whether the largest or the smallest sequence wins."),
                    flag("sequence.snapshot-ordering", false)
                            .needs(PRIMARY_KEY)
                            .followed(
                                    WHILE_EMPTY,
                                    "The record of the later commit wins, whoever wrote it. The table must be write-only,"
                                            + " and have no sequence field."),
                    option("rowkind.field", COLUMNS)
                            .needs(PRIMARY_KEY)
                            .followed(WHILE_EMPTY, "The column that says whether an inserted row is +I, -U, +U or -D."),
                    flag("ignore-delete", false)
                            .formerly(
                                    "first-row.ignore-delete",
                                    "deduplicate.ignore-delete",
                                    "partial-update.ignore-delete")
                            .changes(STAYS_ON)
                            .followed(READS_AND_WRITES, "Whether deletions and retractions are dropped."),
                    flag("ignore-update-before", false)
                            .changes(STAYS_ON)
                            .followed(WRITES, "Whether -U records are dropped."),
                    flag("force-lookup", false)
                            .needs(PRIMARY_KEY)
                            .followed(
                                    WHILE_EMPTY,
                                    "Whether compaction completes each new record from the key's older ones."),
                    flag("aggregation.remove-record-on-delete", false)
                            .needs(AGGREGATION)
                            .followed(WHILE_EMPTY, "Whether a deletion removes the row, and does not retract from it."),
                    flag("partial-update.remove-record-on-delete", false)
                            .needs(PARTIAL_UPDATE)
                            .followed(WHILE_EMPTY, "Whether a deletion removes the row."),
                    option("partial-update.remove-record-on-sequence-group", COLUMNS)
                            .needs(PARTIAL_UPDATE)
                            .followed(WHILE_EMPTY, "The sequence groups whose deletions remove the row."),
                    option("fields.#.sequence-group", COLUMNS)
                            .needs(PARTIAL_UPDATE)
                            .followed(
                                    NOT_BY_HINT,
                                    "The columns that change only when the columns in the key do not fall."),
                    option("fields.default-aggregate-function", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The function of the columns that name none."),
                    option("fields.#.aggregate-function", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The function that merges a column's values."),
                    flag("fields.#.ignore-retract", false)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(READS_AND_WRITES, "Whether the function skips retractions."),
                    flag("fields.#.distinct", false)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "Whether collect and listagg keep each value once."),
                    option("fields.#.list-agg-delimiter", TEXT, ",")
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "What listagg puts between values."),
                    option("fields.#.nested-key", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The fields that identify a nested row."),
                    option("fields.#.nested-key-null-strategy", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "What becomes of a nested row whose key has a NULL."),
                    option("fields.#.nested-sequence-field", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The fields that order the versions of a nested row."),
                    option("fields.#.count-limit", INTEGER)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The most rows that nested_update keeps."),
                    option("fields.#.ts-field", TEXT)
                            .needs(AGGREGATE_FUNCTIONS)
                            .followed(NOT_BY_HINT, "The field by which merge_map_with_keytime orders values."),
                    flag("deletion-vectors.enabled", false)
                            .followed(
                                    NOT_BY_HINT,
                                    "Whether replaced and deleted rows are marked, so that reads need no merge."),
                    flag("deletion-vectors.modifiable", false)
                            .followed(
                                    NOT_BY_HINT,
                                    "Whether deletion vectors may be switched on or off in a table with data."),
                    flag("deletion-vectors.merge-on-read", false)
                            .followed(
                                    READS_AND_WRITES,
                                    "Whether reads also merge the files that no compaction has lifted yet."),
                    flag("deletion-vectors.bitmap64", false)
                            .followed(
                                    WRITES, "Whether new deletion vectors have the 64-bit form, which Iceberg reads."))
            .harmless(
                    "They tune how Paimon's writers sort, buffer and look up records.",
                    choice("sort-engine", "loser-tree", "min-heap"),
                    option("sort-spill-threshold", INTEGER),
                    option("sort-spill-buffer-size", SIZE, "64 mb"),
                    option("spill-compression", TEXT, "zstd"),
                    option("spill-compression.zstd-level", INTEGER, "1"),
                    option("local-sort.max-num-file-handles", INTEGER, "128"),
                    option("local-merge-buffer-size", SIZE),
                    option("local-kv-db.block-size", SIZE, "4 kb"),
                    option("page-size", SIZE, "64 kb"),
                    option("cache-page-size", SIZE, "64 kb"),
                    flag("write-buffer-for-append", false),
                    option("write-max-writers-to-spill", INTEGER, "10"),
                    option("lookup.merge-buffer-size", SIZE, "8 mb"),
                    option("lookup.merge-records-threshold", INTEGER, "1024"),
                    flag("lookup.remote-file.enabled", false),
                    option("lookup.remote-file.level-threshold", INTEGER, "-2147483648"),
                    option("lookup.hash-load-factor", FRACTION, "0.75"),
                    option("lookup.cache-rows", LONG, "10000"),
                    option("lookup.cache-file-retention", DURATION, "1 h"),
                    option("lookup.cache-max-disk-size", SIZE, "9223372036854775807 bytes"),
                    option("lookup.cache-spill-compression", TEXT, "zstd"),
                    option("lookup.cache-max-memory-size", SIZE, "256 mb"),
                    option("lookup.cache.high-priority-pool-ratio", FRACTION, "0.25"),
                    flag("lookup.cache.bloom.filter.enabled", true),
                    option("lookup.cache.bloom.filter.fpp", FRACTION, "0.05"),
                    option("deletion-vector.index-file.target-size", SIZE, "2 mb"));

    private MergingOptions() {}
}
