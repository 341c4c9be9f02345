package dev.skiff.storage.option;

import static dev.skiff.storage.option.Change.NOT_BY_HINT;
import static dev.skiff.storage.option.Option.flag;
import static dev.skiff.storage.option.Option.option;
import static dev.skiff.storage.option.OptionType.COUNT;
import static dev.skiff.storage.option.OptionType.FLAG;
import static dev.skiff.storage.option.OptionType.INTEGER;
import static dev.skiff.storage.option.OptionType.SIZE;
import static dev.skiff.storage.option.OptionType.TEXT;
import static dev.skiff.storage.option.Use.WRITES;

/** The options that Paimon hands to parquet-java and to Avro. */
final class ParquetAvroOptions {
    static final Subject SUBJECT = Subject.of(
                    "Parquet and Avro",
                    option("parquet.compression", TEXT).followed(WRITES, "The codec, in place of file.compression."),
                    option("parquet.compression.codec.zstd.level", INTEGER)
                            .followed(WRITES, "zstd's level, in place of file.compression.zstd-level."),
                    option("parquet.block.size", SIZE)
                            .followed(WRITES, "The size of a row group, unless file.block-size is set."),
                    option("parquet.block.row.count.limit", COUNT).followed(WRITES, "The most rows in a row group."),
                    option("parquet.page.size", SIZE).followed(WRITES, "The size of a page."),
                    option("parquet.page.row.count.limit", COUNT).followed(WRITES, "The most rows in a page."),
                    option("parquet.enable.dictionary", FLAG)
                            .followed(WRITES, "Whether columns may be stored with a dictionary."),
                    option("parquet.dictionary.page.size", SIZE)
                            .followed(WRITES, "The size at which a dictionary is given up."),
                    option("avro.codec", TEXT, "snappy").followed(WRITES, "The codec, in place of file.compression."),
                    flag("parquet.bloom.filter.enabled", false)
                            .followed(WRITES, "Each column of each row group gets a Bloom filter."),
                    flag("parquet.bloom.filter.enabled##", false)
                            .followed(WRITES, "The same, for the column after the #."),
                    option("parquet.bloom.filter.fpp#", TEXT)
                            .followed(
                                    WRITES,
                                    "The share of absent values that a filter lets through: 0.01. It may end in #column."),
                    option("parquet.bloom.filter.max.bytes", TEXT)
                            .followed(WRITES, "The largest size of a filter: 1 MB."),
                    option("parquet.crypto.#", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(
                                    WRITES,
                                    "Files are to be encrypted. One that is encrypted is refused when it is read."),
                    option("parquet.encryption.#", TEXT)
                            .changes(NOT_BY_HINT)
                            .refused(WRITES, "The keys and columns for that."))
            .harmless(
                    "They tune parquet-java's writer and reader, and any choice gives the same rows.",
                    option("parquet.bloom.filter.#", TEXT),
                    option("parquet.columnindex.truncate.length", TEXT),
                    option("parquet.column.statistics.#", TEXT),
                    option("parquet.compression##", TEXT),
                    option("parquet.compression.codec.zstd.#", TEXT),
                    option("parquet.enable.bytestreamsplit", TEXT),
                    option("parquet.enable.dictionary##", TEXT),
                    option("parquet.filter.#", TEXT),
                    option("parquet.memory.#", TEXT),
                    option("parquet.page.size.check.estimate", TEXT),
                    option("parquet.page.size.row.check.max", TEXT),
                    option("parquet.page.size.row.check.min", TEXT),
                    option("parquet.page.value.count.threshold", TEXT),
                    option("parquet.page.verify-checksum.enabled", TEXT),
                    option("parquet.page.write-checksum.enabled", TEXT),
                    option("parquet.read.#", TEXT),
                    option("parquet.size.statistics.#", TEXT),
                    option("parquet.statistics.truncate.length", TEXT),
                    option("parquet.validation", TEXT),
                    option("parquet.writer.max-padding", TEXT),
                    option("parquet.writer.version", TEXT))
            .harmless(
                    "It names Avro's record types, by which no reader finds a column.",
                    option("avro.row-name-mapping", TEXT));

    private ParquetAvroOptions() {}
}
