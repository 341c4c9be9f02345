package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FormatOptions;
import java.util.Locale;
import org.apache.parquet.format.CompressionCodec;

/**
 * The sizes and the codec that a table's options ask for, with Paimon's defaults.
 *
 * @param dictionaryBytes the size at which a chunk gives up its dictionary; 0 for none at all
 */
public record WriteSettings(
        CompressionCodec codec,
        int level,
        long rowGroupBytes,
        long rowGroupRows,
        int pageBytes,
        int pageRows,
        int dictionaryBytes,
        BloomSettings blooms) {
    private static final int MAX_PAGE_SIZE = 256 << 20;

    public static WriteSettings of(FormatOptions options, FileFormat.Compression compression) {
        return new WriteSettings(
                codec(options.string("parquet.compression", compression.codec())),
                (int) options.size("parquet.compression.codec.zstd.level", compression.level()),
                options.size(FormatOptions.BLOCK_SIZE, options.size("parquet.block.size", 128 << 20)),
                options.size("parquet.block.row.count.limit", Integer.MAX_VALUE),
                pageSize(options, "parquet.page.size", 1 << 20),
                pageSize(options, "parquet.page.row.count.limit", 20_000),
                options.flag("parquet.enable.dictionary", true)
                        ? pageSize(options, "parquet.dictionary.page.size", 1 << 20)
                        : 0,
                new BloomSettings(options));
    }

    private static int pageSize(FormatOptions options, String key, int fallback) {
        return (int) Math.min(MAX_PAGE_SIZE, options.size(key, fallback));
    }

    private static CompressionCodec codec(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none", "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            case "zstd", "zstandard" -> CompressionCodec.ZSTD;
            case "snappy" -> CompressionCodec.SNAPPY;
            // The format has deprecated its first LZ4 codec, on whose framing writers never agreed.
            case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
            case "gzip" -> CompressionCodec.GZIP;
            default -> throw FormatOptions.unknownCodec("Parquet", name, "zstd, snappy, lz4, gzip or none");
        };
    }
}
