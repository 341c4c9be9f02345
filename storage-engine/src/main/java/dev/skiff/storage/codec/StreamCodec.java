package dev.skiff.storage.codec;

import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import io.airlift.compress.zstd.ZstdInputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** Compresses a whole file as Hadoop's codec of that name does. Closing a stream closes the one beneath it. */
public enum StreamCodec {
    NONE(""),
    GZIP(".gz"),
    BZIP2(".bz2"),
    DEFLATE(".deflate"),
    SNAPPY(".snappy"),
    LZ4(".lz4"),
    ZSTD(".zst");

    private final String suffix;

    StreamCodec(String suffix) {
        this.suffix = suffix;
    }

    public static StreamCodec ofFile(String fileName) {
        for (StreamCodec codec : values()) {
            if (codec != NONE && fileName.endsWith(codec.suffix)) {
                return codec;
            }
        }
        return NONE;
    }

    /** How a file's name ends, with the dot. */
    public String suffix() {
        return suffix;
    }

    public InputStream decompress(InputStream stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            case GZIP -> Zlib.gunzip(stored);
            case BZIP2 -> new BZip2CompressorInputStream(stored, true);
            case DEFLATE -> Zlib.inflate(stored, true);
            case SNAPPY -> new SnappyHadoopStreams().createInputStream(stored);
            case LZ4 -> new Lz4HadoopStreams().createInputStream(stored);
            case ZSTD -> new ZstdInputStream(stored);
        };
    }

    public OutputStream compress(OutputStream stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            case GZIP -> Zlib.gzip(stored);
            case BZIP2 -> new BZip2CompressorOutputStream(stored);
            case DEFLATE -> Zlib.deflate(stored, Deflater.DEFAULT_COMPRESSION, true);
            case SNAPPY -> new SnappyHadoopStreams().createOutputStream(stored);
            case LZ4 -> new Lz4HadoopStreams().createOutputStream(stored);
            case ZSTD -> new ZstdOutputStream(stored);
        };
    }
}
