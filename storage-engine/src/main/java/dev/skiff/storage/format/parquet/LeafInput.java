package dev.skiff.storage.format.parquet;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.InputFile;
import java.util.List;

/**
 * What the reader of one leaf keeps from row group to row group.
 *
 * @param wanted the rows that may be asked for
 * @param pageBuffer where pages are decompressed to
 */
record LeafInput(
        InputFile file,
        Footer footer,
        Decompressor decompressor,
        SchemaNode.Leaf leaf,
        Conversion conversion,
        List<RowRange> wanted,
        ReadWindow window,
        ByteSink pageBuffer) {
    ChunkReader openChunkWith(long row) {
        return new ChunkReader(this, footer.chunkWith(row, leaf));
    }
}
