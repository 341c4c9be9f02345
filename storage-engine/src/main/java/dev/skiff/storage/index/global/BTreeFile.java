package dev.skiff.storage.index.global;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.zip.CRC32;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** A {@code btree} file: blocks of keys with their lists of ids, the NULLs as a bitmap, a block of the blocks' last keys, a footer. */
final class BTreeFile extends SortedIndexFile {
    private static final int MAGIC = 0x50425449;
    private static final int VERSION = 1;

    /** The footer's description of a Bloom filter, of which there is none. */
    private static final int BLOOM_BYTES = 20;

    private final long blockBytes;
    private final Entries data = new Entries();
    private final Entries index = new Entries();
    private final Block ids = new Block();
    private int idCount;
    private byte[] lastInBlock = new byte[0];

    BTreeFile(long blockBytes, FileIo io, Location file, TaskContext context) {
        super(io, file, context);
        this.blockBytes = blockBytes;
    }

    @Override
    void addId(long id) {
        ids.putVarying(id);
        idCount++;
    }

    @Override
    void endKey(byte[] key) {
        data.add(key, new Block().putVarying(idCount).put(ids.take()).take());
        idCount = 0;
        lastInBlock = key;
        if (data.pairs.size() > blockBytes) {
            endBlock();
        }
    }

    @Override
    void writeEnd(Roaring64NavigableMap nullRows) {
        endBlock();
        Place nulls = new Place(0, 0);
        if (!nullRows.isEmpty()) {
            byte[] bitmap = bytesOf(nullRows);
            CRC32 checksum = new CRC32();
            checksum.update(bitmap);
            nulls = write(bitmap);
            write(new Block().putInt((int) checksum.getValue()).take());
        }
        Block footer = new Block().put(new byte[BLOOM_BYTES]);
        for (Place place : List.of(writeChecked(index.take()), nulls)) {
            footer.putNumber(place.offset(), Long.BYTES).putInt(place.length());
        }
        write(footer.putInt(VERSION).putInt(MAGIC).take());
    }

    /** A key's ids are copied a few times on their way into a block. */
    @Override
    long heapBytes() {
        return 5L * ids.size() + 2L * (data.pairs.size() + index.pairs.size());
    }

    private void endBlock() {
        if (data.pairs.size() > 0) {
            Place place = writeChecked(data.take());
            index.add(
                    lastInBlock,
                    new Block()
                            .putVarying(place.offset())
                            .putVarying(place.length())
                            .take());
        }
    }

    /** Keys with their values, and then where each pair starts and their number. */
    private static final class Entries {
        private static final int HAS_STARTS = 1;

        private final Block pairs = new Block();
        private final Block starts = new Block();

        void add(byte[] key, byte[] value) {
            starts.putInt(pairs.size());
            pairs.putSized(key).putSized(value);
        }

        byte[] take() {
            int count = starts.size() / Integer.BYTES;
            return pairs.put(starts.take())
                    .putInt(count)
                    .putNumber(HAS_STARTS, 1)
                    .take();
        }
    }
}
