package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.codec.BlockCodec;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Compresses pages and gives them their headers. It holds the scratch space of one thread, which all columns share. */
final class PagePacker {
    private final WriteSettings settings;
    private final ByteSink body = new ByteSink();
    private final ByteSink compressed = new ByteSink();
    private int[] ids = new int[0];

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

    private ByteSink compress() {
        return switch (settings.codec()) {
            case ZSTD -> compressWith(BlockCodec.ZSTD);
            case SNAPPY -> compressWith(BlockCodec.SNAPPY);
            case LZ4_RAW -> compressWith(BlockCodec.LZ4);
            case GZIP -> compressWith(BlockCodec.GZIP);
            default -> body;
        };
    }

    private ByteSink compressWith(BlockCodec codec) {
        compressed.size = 0;
        compressed.reserve(BlockCodec.mostCompressedBytes(body.size));
        compressed.size = codec.compress(body.data, 0, body.size, settings.level(), compressed.data);
        return compressed;
    }
}
