package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Change.WHILE_EMPTY;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.FRACTION;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.LONG;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.READS_AND_WRITES;
import static dev.skiff.storage.option.Use.WRITES;

/** The options of ORC's own library, which writes these files for Skiff as it does for Paimon. */
final class OrcOptions {
    static final Subject SUBJECT = Subject.of(
                    "ORC",
                    flag("orc.timestamp-ltz.legacy.type", true)
                            .followed(
                                    WHILE_EMPTY,
                                    "Whether TIMESTAMP_LTZ is stored in Paimon's old way, which depends on the JVM's"
                                            + " zone. Skiff gives a new ORC table false."),
                    option("orc.compress", TEXT).followed(WRITES, "The codec, in place of file.compression."),
                    option("orc.compress.size", INTEGER).followed(WRITES, "The size of a compressed chunk."),
                    option("orc.buffer.size.enforce", FLAG)
                            .followed(WRITES, "Whether that size is kept even for many columns."),
                    option("orc.compression.strategy", TEXT).followed(WRITES, "SPEED or COMPRESSION."),
                    option("orc.compression.zstd.level", INTEGER)
                            .followed(WRITES, "zstd's level, in place of file.compression.zstd-level."),
                    option("orc.compression.zstd.windowlog", INTEGER)
                            .followed(WRITES, "The size of zstd's window, as a power of two."),
                    option("orc.encoding.strategy", TEXT).followed(WRITES, "SPEED or COMPRESSION, for integers."),
                    option("orc.stripe.size", LONG)
                            .followed(WRITES, "The size of a stripe, unless file.block-size is set."),
                    option("orc.stripe.row.count", LONG).followed(WRITES, "The most rows in a stripe."),
                    option("orc.rows.between.memory.checks", LONG)
                            .followed(WRITES, "How often a stripe's size is checked."),
                    option("orc.create.index", FLAG).followed(WRITES, "Whether files have a row index."),
                    option("orc.row.index.stride", INTEGER)
                            .followed(WRITES, "The rows for each entry of the row index."),
                    option("orc.bloom.filter.columns", TEXT).followed(WRITES, "The columns that get Bloom filters."),
                    option("orc.bloom.filter.fpp", FRACTION).followed(WRITES, "Their rate of false positives."),
                    option("orc.bloom.filter.write.version", TEXT).followed(WRITES, "Their form."),
                    option("orc.dictionary.key.threshold", FRACTION, "0.8")
                            .followed(WRITES, "The share of distinct values above which a column has no dictionary."),
                    option("orc.dictionary.early.check", FLAG)
                            .followed(WRITES, "Whether that is decided after the first stride."),
                    option("orc.dictionary.implementation", TEXT).followed(WRITES, "rbtree or hash."),
                    option("orc.column.encoding.direct", TEXT)
                            .followed(WRITES, "The columns that never have a dictionary."),
                    option("orc.dictionary.max.size.bytes", INTEGER)
                            .followed(WRITES, "The size at which a dictionary is given up."),
                    option("orc.stripe.size.check.ratio", FRACTION)
                            .followed(WRITES, "How far past its size a stripe may grow between checks."),
                    option("orc.compression.zstd.strategy", INTEGER)
                            .followed(WRITES, "zstd's strategy, by its number."),
                    option("orc.write.format", TEXT).followed(WRITES, "The version of the format."),
                    option("orc.encrypt", TEXT).changes(NOT_BY_HINT).refused(WRITES, "Columns are to be encrypted."),
                    option("orc.key.provider", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "Where their keys come from."),
                    flag("orc.force.positional.evolution", false)
                            .refused(READS_AND_WRITES, "A file's columns are matched by position, and not by name."),
                    option("orc.mask", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "What readers without the key see of them."))
            .harmless(
                    "They tune ORC's use of memory and disk blocks, or belong to its other hosts. Skiff"
                            + " matches columns by the table's schemas, goes by each file's calendar, and skips"
                            + " nothing that is damaged.",
                    option("orc.base.delta.ratio", TEXT),
                    option("orc.block.padding", TEXT),
                    option("orc.block.padding.tolerance", TEXT),
                    option("orc.block.size", TEXT),
                    option("orc.bloom.filter.ignore.non-utf8", TEXT),
                    option("orc.filter.#", TEXT),
                    option("orc.force.positional.evolution.level", TEXT),
                    option("orc.include.columns", TEXT),
                    option("orc.kryo.#", TEXT),
                    option("orc.mapred.#", TEXT),
                    option("orc.max.disk.range.chunk.limit", TEXT),
                    option("orc.max.file.length", TEXT),
                    option("orc.memory.pool", TEXT),
                    option("orc.min.disk.seek.size", TEXT),
                    option("orc.min.disk.seek.size.tolerance", TEXT),
                    option("orc.overwrite.output.file", TEXT),
                    option("orc.proleptic.gregorian", TEXT),
                    option("orc.proleptic.gregorian.default", TEXT),
                    option("orc.row.batch.size", TEXT),
                    option("orc.row.child.limit", TEXT),
                    option("orc.sarg.#", TEXT),
                    option("orc.schema.evolution.case.sensitive", TEXT),
                    option("orc.skip.corrupt.data", TEXT),
                    option("orc.tolerate.missing.schema", TEXT),
                    option("orc.use.zerocopy", TEXT),
                    option("orc.write.variable.length.blocks", TEXT));

    private OrcOptions() {}
}
