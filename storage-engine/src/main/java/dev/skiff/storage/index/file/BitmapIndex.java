package dev.skiff.storage.index.file;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Scalars;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * The body of a {@code bitmap} index: for NULL and for each key, where its bitmap of rows starts. A negative place stands for
 * the single row {@code -1 - place}. Version 1 lists the keys in any order; version 2 sorts them into blocks, and adds lengths.
 */
final class BitmapIndex implements IndexBody {
    private final IndexKeys keys;
    private final CodedColumn column;
    private final boolean blocked;
    private final long blockBytes;

    BitmapIndex(IndexKeys keys, int version, long blockBytes) {
        this.keys = keys;
        this.column = new CodedColumn(keys);
        this.blocked = version == 2;
        this.blockBytes = blockBytes;
    }

    static MutableRoaringBitmap match(ByteBuffer body, IndexKeys keys, Predicate.Leaf leaf, MutableRoaringBitmap rows) {
        Stored stored = new Stored(body, keys);
        if (leaf instanceof Predicate.IsNull) {
            return ImmutableRoaringBitmap.and(rows, stored.nulls());
        }
        List<Object> values = leaf.values();
        if (values == null) {
            MutableRoaringBitmap present = ImmutableRoaringBitmap.andNot(rows, stored.nulls());
            return leaf instanceof Predicate.Comparison other
                    ? ImmutableRoaringBitmap.andNot(present, stored.rowsOf(keys.of(other.literal())))
                    : present;
        }
        MutableRoaringBitmap found = new MutableRoaringBitmap();
        values.forEach(value -> found.or(ImmutableRoaringBitmap.and(rows, stored.rowsOf(keys.of(value)))));
        return found;
    }

    @Override
    public void add(@Nullable Object key) {
        column.add(key);
    }

    @Override
    public long heapBytes() {
        return column.heapBytes();
    }

    @Override
    public byte[] finish() {
        CodedColumn.Grouped grouped = column.group();
        RoaringBitmap nulls = grouped.nulls();
        IndexOutput bitmaps = new IndexOutput();
        IndexOutput out = new IndexOutput()
                .putByte(blocked ? 2 : 1)
                .putInt(column.rowCount())
                .putInt(grouped.keys().size())
                .putByte(nulls.isEmpty() ? 0 : 1);
        if (!nulls.isEmpty()) {
            putPlace(nulls, bitmaps, out);
        }
        IndexOutput firstKeys = new IndexOutput();
        IndexOutput blocks = new IndexOutput();
        int blockCount = 0;
        for (int next = 0; next < grouped.keys().size(); blockCount++) {
            keys.write(grouped.keys().get(next), firstKeys);
            firstKeys.putInt(blocks.size());
            IndexOutput block = new IndexOutput();
            int first = next;
            for (; next < grouped.keys().size() && (next == first || block.size() < blockBytes); next++) {
                keys.write(grouped.keys().get(next), block);
                putPlace(grouped.rowsOf(next), bitmaps, block);
            }
            (blocked ? blocks.putInt(next - first) : blocks).put(block);
        }
        if (blocked) {
            out.putInt(blockCount).put(firstKeys).putInt(blocks.size());
        }
        return out.put(blocks).put(bitmaps).toByteArray();
    }

    private void putPlace(RoaringBitmap rows, IndexOutput bitmaps, IndexOutput out) {
        boolean single = rows.getCardinality() == 1;
        out.putInt(single ? -1 - rows.first() : bitmaps.size());
        int length = single ? -1 : bitmaps.putBitmap(rows);
        if (blocked) {
            out.putInt(length);
        }
    }

    /** A body whose head has been read. */
    private static final class Stored {
        private final ByteBuffer body;
        private final IndexKeys keys;
        private final @Nullable Integer nullPlace;

        /** In version 2 the first key of each block, with where the block is; in version 1 each key, with its place. */
        private final NavigableMap<Object, Integer> listed = new TreeMap<>(Scalars.ORDER);

        private final boolean blocked;
        private final int blocksStart;
        private final int bitmapsStart;

        Stored(ByteBuffer body, IndexKeys keys) {
            this.body = body;
            this.keys = keys;
            int version = body.get();
            Corruption.check(version == 1 || version == 2, "a bitmap index has an unknown version");
            blocked = version == 2;
            body.getInt();
            int keyCount = body.getInt();
            nullPlace = body.get() == 0 ? null : nextPlace();
            for (int left = blocked ? body.getInt() : keyCount; left > 0; left--) {
                listed.put(keys.read(body), body.getInt());
            }
            int blocksLength = blocked ? body.getInt() : 0;
            blocksStart = body.position();
            bitmapsStart = blocksStart + blocksLength;
        }

        ImmutableRoaringBitmap nulls() {
            return at(nullPlace);
        }

        ImmutableRoaringBitmap rowsOf(Object key) {
            Map.Entry<Object, Integer> block = blocked ? listed.floorEntry(key) : null;
            if (block == null) {
                return at(listed.get(key));
            }
            body.position(blocksStart + block.getValue());
            for (int left = body.getInt(); left > 0; left--) {
                boolean found = keys.read(body).equals(key);
                int place = nextPlace();
                if (found) {
                    return at(place);
                }
            }
            return at(null);
        }

        /** A bitmap tells its own length. */
        private int nextPlace() {
            int place = body.getInt();
            body.position(body.position() + (blocked ? Integer.BYTES : 0));
            return place;
        }

        private ImmutableRoaringBitmap at(@Nullable Integer place) {
            if (place == null) {
                return new MutableRoaringBitmap();
            }
            return place < 0
                    ? ImmutableRoaringBitmap.bitmapOf(-1 - place)
                    : new ImmutableRoaringBitmap(body.duplicate().position(bitmapsStart + place));
        }
    }
}
