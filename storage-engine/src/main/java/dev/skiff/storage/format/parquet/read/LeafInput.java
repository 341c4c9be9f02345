package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.Conversion;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.task.MemoryPool;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * What the reader of one leaf keeps from row group to row group.
 *
 * @param scan equal for the readers that may share a dictionary
 * @param wanted the rows that may be asked for
 * @param pageBuffer where pages are decompressed to
 * @param decoded covers that buffer and the dictionary
 * @param onNewRowGroup told the first row that is read of each
 */
record LeafInput(
        MeteredInput file,
        Footer footer,
        Decompressor decompressor,
        SchemaNode.Leaf leaf,
        Conversion conversion,
        Object scan,
        List<RowRange> wanted,
        ReadWindow window,
        ByteSink pageBuffer,
        MemoryPool.Reservation decoded,
        LongConsumer onNewRowGroup) {
    ChunkReader openChunkWith(long row) {
        onNewRowGroup.accept(row);
        return new ChunkReader(this, footer.chunkWith(row, leaf));
    }
}
