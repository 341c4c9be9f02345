package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COLUMNS;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** Columns that are stored in ways of their own. */
final class ColumnKindOptions {
    static final Subject SUBJECT = Subject.of(
                    "Row tracking, VARIANT, BLOB and VECTOR",
                    flag("row-tracking.enabled", false)
                            .followed(WHILE_EMPTY, "Each row has an id, which commits assign and rewrites keep."),
                    flag("data-evolution.enabled", false)
                            .followed(WHILE_EMPTY, "An update writes only the columns that it changes."),
                    option("data-evolution.reassign.skip-contiguous-row-count", LONG, "1000000000")
                            .followed(WRITES, "reassign_row_id leaves longer runs of ids alone."),
                    flag("data-evolution.row-sidecar.enabled", false)
                            .refused(WRITES, "Each data file has a copy in the row format."),
                    flag("data-evolution.compaction.rewrite-row-ids", false)
                            .leftToPaimon(WRITES, "compaction keeps deleted rows in their files"),
                    flag("blob-compaction.enabled", false)
                            .leftToPaimon(WRITES, "compaction leaves BLOB files as they are"),
                    option("blob-field", TEXT).followed(NOT_BY_HINT, "BLOB columns that lie in files of their own."),
                    option("blob.target-file-size", SIZE)
                            .followed(WRITES, "The size at which such a file ends; by default target-file-size."),
                    flag("blob-as-descriptor", false)
                            .followed(READS_AND_WRITES, "A query gets the bytes of each BLOB's descriptor.")
                            .only(WRITES),
                    option("blob-descriptor-field", TEXT)
                            .formerly("blob.stored-descriptor-fields")
                            .followed(WHILE_EMPTY, "BLOB columns that point to other files."),
                    option("blob-view-field", TEXT)
                            .changes(WHILE_EMPTY)
                            .refused(READS_AND_WRITES, "Columns that point into other tables."),
                    option("vector-field", COLUMNS).followed(NOT_BY_HINT, "Columns that are vectors."),
                    option("vector.file.format", TEXT)
                            .followed(WHILE_EMPTY, "Vectors lie in files of their own, of this format.")
                            .only(WRITES, "parquet", "avro"),
                    option("field.#.vector-dim", COUNT)
                            .followed(NOT_BY_HINT, "A vector's length again, which Flink needs."),
                    option("variant.shreddingSchema", TEXT)
                            .formerly("parquet.variant.shreddingSchema")
                            .followed(WRITES, "The shapes by which new files shred VARIANT columns."),
                    flag("variant.inferShreddingSchema", false)
                            .followed(WRITES, "Whether each new file finds its own shapes instead."),
                    option("variant.shredding.maxInferBufferRow", COUNT, "4096")
                            .followed(WRITES, "How many of its first rows it looks at."),
                    option("variant.shredding.maxSchemaWidth", INTEGER, "300")
                            .followed(WRITES, "The most columns that it gives them."),
                    option("variant.shredding.maxSchemaDepth", INTEGER, "50")
                            .followed(WRITES, "The most levels that it shreds, up to 50."),
                    option("variant.shredding.minFieldCardinalityRatio", FRACTION, "0.1")
                            .followed(WRITES, "The share of rows that must have a field."),
                    choice("fields.#.map.storage-layout", "default", "shared-shredding")
                            .only(WRITES, "default", "shared-shredding")
                            .followed(NOT_BY_HINT, "Whether new files hold a map's entries in slots."),
                    option("fields.#.map.shared-shredding.max-columns", COUNT, "256")
                            .followed(WRITES, "The most slots."),
                    choice("fields.#.map.shared-shredding.column-placement-policy", "lru", "plain", "sequential")
                            .followed(WRITES, "Which entry gets which slot."))
            .harmless(
                    "They tune how Paimon's engines do the work, and any choice gives the same rows.",
                    flag("row-tracking.partition-group-on-commit", true),
                    option("data-evolution.row-id-conflict-rewrite.max-size", SIZE, "256 mb"),
                    option("data-evolution.row-sidecar.max-selected-rows", LONG, "4096"),
                    option("data-evolution.row-sidecar.max-selection-ratio", FRACTION, "0.05"),
                    flag("data-evolution.merge-into.file-pruning", true),
                    flag("data-evolution.merge-into.source-persist", false),
                    option("blob.split-by-file-size", FLAG),
                    option("blob.copy-buffer-size", SIZE, "4 kb"),
                    flag("blob-view.resolve.enabled", true),
                    option("blob-descriptor.source-table", TEXT),
                    flag("blob-write-null-on-missing-file", false),
                    flag("blob-write-null-on-fetch-failure", false),
                    option("blob-descriptor.#", TEXT),
                    flag("lookup.blob-as-descriptor", false),
                    option("vector.target-file-size", SIZE))
            .harmless(
                    "Skiff finds the shapes for each file from its own first rows.",
                    choice("variant.shredding.inferenceMode", "per-file", "adaptive"),
                    option("variant.shredding.adaptive.maxInferBufferRow", COUNT, "256"),
                    option("variant.shredding.adaptive.retentionRatio", FRACTION, "0.05"));

    private ColumnKindOptions() {}
}
