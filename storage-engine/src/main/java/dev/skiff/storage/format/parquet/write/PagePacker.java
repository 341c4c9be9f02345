package dev.skiff.storage.format.parquet.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Compresses pages and gives them their headers. It holds the scratch space of one thread, which all columns share. */
final class PagePacker implements AutoCloseable {
    private final WriteSettings settings;
    private final ByteSink body = new ByteSink();
    private final ByteSink compressed = new ByteSink();
    private int[] ids = new int[0];
    private @Nullable ZstdCompressCtx zstd;

    /** A page as the file has it, and the size that it would have without compression. */
    record Packed(byte[] bytes, int uncompressedSize) {}

    PagePacker(WriteSettings settings) {
        this.settings = settings;
    }

    /** The empty buffer for the next page's content. */
    ByteSink startPage() {
        body.size = 0;
        return body;
    }

    int[] ids(int count) {
        if (ids.length < count) {
            ids = new int[count];
        }
        return ids;
    }

    long retainedBytes() {
        return (long) body.data.length + compressed.data.length + 4L * ids.length;
    }

    Packed endPage(PageHeader header) {
        try {
            ByteSink stored = compress();
            CRC32 checksum = new CRC32();
            checksum.update(stored.data, 0, stored.size);
            header.setUncompressed_page_size(body.size)
                    .setCompressed_page_size(stored.size)
                    .setCrc((int) checksum.getValue());
            ByteArrayOutputStream head = new ByteArrayOutputStream();
            Util.writePageHeader(header, head);
            byte[] page = Arrays.copyOf(head.toByteArray(), head.size() + stored.size);
            System.arraycopy(stored.data, 0, page, head.size(), stored.size);
            return new Packed(page, head.size() + body.size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }

    private ByteSink compress() throws IOException {
        compressed.size = 0;
        switch (settings.codec()) {
            case ZSTD -> zstd();
            case SNAPPY -> compressWith(new SnappyCompressor());
            case LZ4_RAW -> compressWith(new Lz4Compressor());
            case GZIP -> gzip();
            default -> {
                return body;
            }
        }
        return compressed;
    }

    private void zstd() {
        if (zstd == null) {
            zstd = new ZstdCompressCtx().setLevel(settings.level());
        }
        compressed.reserve(Zstd.compressBound(body.size));
        compressed.size = zstd.compressByteArray(compressed.data, 0, compressed.data.length, body.data, 0, body.size);
    }

    private void compressWith(Compressor compressor) {
        compressed.reserve(compressor.maxCompressedLength(body.size));
        compressed.size = compressor.compress(body.data, 0, body.size, compressed.data, 0, compressed.data.length);
    }

    private void gzip() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes, 8192)) {
            gzip.write(body.data, 0, body.size);
        }
        compressed.write(bytes.toByteArray(), 0, bytes.size());
    }
}
