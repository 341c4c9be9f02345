package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.choice;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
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
                    option("blob-field", TEXT)
                            .changes(WHILE_EMPTY)
                            .refused(READS_AND_WRITES, "Columns that lie in files of their own."),
                    option("blob-descriptor-field", TEXT)
                            .formerly("blob.stored-descriptor-fields")
                            .changes(WHILE_EMPTY)
                            .refused(READS_AND_WRITES, "Columns that point to other files."),
                    option("blob-view-field", TEXT)
                            .changes(WHILE_EMPTY)
                            .refused(READS_AND_WRITES, "Columns that point into other tables."),
                    option("vector-field", TEXT).refused(READS_AND_WRITES, "Columns that are vectors."),
                    option("vector.file.format", TEXT).refused(READS_AND_WRITES, "Vectors lie in files of their own."),
                    choice("fields.#.map.storage-layout", "default", "shared-shredding")
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "A map is stored in slots. Queries can read the other columns."))
            .harmless(
                    "They matter only to tables and columns that Skiff refuses to write.",
                    flag("row-tracking.partition-group-on-commit", true),
                    option("data-evolution.reassign.skip-contiguous-row-count", LONG, "1000000000"),
                    option("data-evolution.row-id-conflict-rewrite.max-size", SIZE, "256 mb"),
                    flag("data-evolution.row-sidecar.enabled", false),
                    option("data-evolution.row-sidecar.max-selected-rows", LONG, "4096"),
                    option("data-evolution.row-sidecar.max-selection-ratio", FRACTION, "0.05"),
                    flag("data-evolution.merge-into.file-pruning", true),
                    flag("data-evolution.merge-into.source-persist", false),
                    flag("data-evolution.compaction.rewrite-row-ids", false),
                    option("variant.shreddingSchema", TEXT).formerly("parquet.variant.shreddingSchema"),
                    flag("variant.inferShreddingSchema", false),
                    choice("variant.shredding.inferenceMode", "per-file", "adaptive"),
                    option("variant.shredding.maxSchemaWidth", INTEGER, "300"),
                    option("variant.shredding.maxSchemaDepth", INTEGER, "50"),
                    option("variant.shredding.minFieldCardinalityRatio", FRACTION, "0.1"),
                    option("variant.shredding.maxInferBufferRow", COUNT, "4096"),
                    option("variant.shredding.adaptive.maxInferBufferRow", INTEGER, "256"),
                    option("variant.shredding.adaptive.retentionRatio", FRACTION, "0.05"),
                    option("blob.target-file-size", SIZE),
                    option("blob.split-by-file-size", FLAG),
                    option("blob.copy-buffer-size", SIZE, "4 kb"),
                    flag("blob-compaction.enabled", false),
                    flag("blob-view.resolve.enabled", true),
                    flag("blob-as-descriptor", false),
                    option("blob-descriptor.source-table", TEXT),
                    flag("blob-write-null-on-missing-file", false),
                    flag("blob-write-null-on-fetch-failure", false),
                    option("blob-descriptor.#", TEXT),
                    flag("lookup.blob-as-descriptor", false),
                    option("vector.target-file-size", SIZE),
                    option("field.#.vector-dim", INTEGER),
                    option("fields.#.map.shared-shredding.max-columns", INTEGER),
                    option("fields.#.map.shared-shredding.column-placement-policy", TEXT));

    private ColumnKindOptions() {}
}
