package dev.skiff.storage.index.global;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import java.nio.ByteBuffer;
import java.util.List;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A {@code bitmap} file: a bitmap for each key, with blocks between them that say where those are; then the NULLs, the other rows,
 * a block of the blocks' first keys, and a footer that is big-endian.
 */
final class BitmapFile extends SortedIndexFile {
    private static final int MAGIC = 0x42474958;
    private static final int VERSION = 1;
    private static final int FOOTER_BYTES = 48;

    private final long blockBytes;
    private final Roaring64NavigableMap present = new Roaring64NavigableMap();
    private final Directory keys = new Directory();
    private final Directory blocks = new Directory();
    private Roaring64NavigableMap ids = new Roaring64NavigableMap();
    private int keyCount;

    BitmapFile(long blockBytes, FileIo io, Location file, TaskContext context) {
        super(io, file, context);
        this.blockBytes = blockBytes;
    }

    @Override
    void addId(long id) {
        ids.addLong(id);
        present.addLong(id);
    }

    @Override
    void endKey(byte[] key) {
        keys.add(key, write(bytesOf(ids)));
        ids = new Roaring64NavigableMap();
        keyCount++;
        if (keys.entries.size() >= blockBytes) {
            endBlock();
        }
    }

    @Override
    void writeEnd(Roaring64NavigableMap nullRows) {
        endBlock();
        ByteBuffer footer = ByteBuffer.allocate(FOOTER_BYTES);
        for (Place place : List.of(write(bytesOf(nullRows)), write(bytesOf(present)), writeChecked(blocks.take()))) {
            footer.putLong(place.offset()).putInt(place.length());
        }
        write(footer.putInt(keyCount).putInt(VERSION).putInt(MAGIC).array());
    }

    @Override
    long heapBytes() {
        return ids.getLongSizeInBytes() + present.getLongSizeInBytes() + 2L * blocks.entries.size();
    }

    private void endBlock() {
        if (keys.count > 0) {
            blocks.add(keys.first, writeChecked(keys.take()));
        }
    }

    /** A number of keys, each with a place in the file. */
    private static final class Directory {
        private final Block entries = new Block();
        private byte[] first = new byte[0];
        private int count;

        void add(byte[] key, Place place) {
            first = count++ == 0 ? key : first;
            entries.putSized(key).putVarying(place.offset()).putVarying(place.length());
        }

        byte[] take() {
            byte[] bytes = new Block().putVarying(count).put(entries.take()).take();
            count = 0;
            return bytes;
        }
    }
}
