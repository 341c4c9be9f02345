package dev.skiff.storage.index.file;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.predicate.Predicate;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * The body of a {@code range-bitmap} index. A {@link KeyDictionary} numbers the keys in their order. One bitmap has the rows that
 * are not NULL, and one for each bit of those numbers has the rows in which it is set.
 */
final class RangeBitmapIndex implements IndexBody {
    private static final int VERSION = 1;

    private final IndexKeys keys;
    private final CodedColumn column;
    private final long chunkBytes;

    RangeBitmapIndex(IndexKeys keys, long chunkBytes) {
        this.keys = keys;
        this.column = new CodedColumn(keys);
        this.chunkBytes = chunkBytes;
    }

    static MutableRoaringBitmap match(ByteBuffer body, IndexKeys keys, Predicate.Leaf leaf, MutableRoaringBitmap rows) {
        int dictionaryStart = Integer.BYTES + body.getInt();
        Corruption.check(body.get() == VERSION, "a range bitmap has an unknown version");
        body.getInt();
        if (body.getInt() <= 0) {
            return leaf instanceof Predicate.IsNull ? rows : new MutableRoaringBitmap();
        }
        int slicesStart = dictionaryStart + body.getInt(dictionaryStart - Integer.BYTES);
        Slices slices = Slices.read(body.duplicate().position(slicesStart), rows);
        KeyDictionary dictionary = new KeyDictionary(body.position(dictionaryStart), keys);
        MutableRoaringBitmap found = new MutableRoaringBitmap();
        if (leaf instanceof Predicate.In in) {
            in.literals()
                    .forEach(value -> found.or(slices.compare(Predicate.Operator.EQUAL, keys.of(value), dictionary)));
            return found;
        }
        if (leaf instanceof Predicate.Comparison comparison) {
            return slices.compare(comparison.operator(), keys.of(comparison.literal()), dictionary);
        }
        return leaf instanceof Predicate.IsNull
                ? ImmutableRoaringBitmap.andNot(rows, slices.present())
                : slices.present();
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
    public byte @Nullable [] finish() {
        List<Object> sorted = column.sortKeys();
        // Where every row is NULL, Paimon 2.0.0 takes from the index that only the first and the last are.
        if (sorted.isEmpty()) {
            return null;
        }
        IndexOutput dictionary = KeyDictionary.write(sorted, keys, chunkBytes);
        IndexOutput head =
                new IndexOutput().putByte(VERSION).putInt(column.rowCount()).putInt(sorted.size());
        keys.write(sorted.get(0), head);
        keys.write(sorted.get(sorted.size() - 1), head);
        IndexOutput out =
                new IndexOutput().putSized(head.putInt(dictionary.size())).put(dictionary);

        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, sorted.size() - 1));
        IndexOutput bitmaps = new IndexOutput();
        int presentLength = bitmaps.putBitmap(rowsWhere(code -> true));
        IndexOutput places = new IndexOutput();
        for (int bit = 0; bit < bits; bit++) {
            int mask = 1 << bit;
            places.putInt(bitmaps.size() - presentLength)
                    .putInt(bitmaps.putBitmap(rowsWhere(code -> (code & mask) != 0)));
        }
        IndexOutput slicesHead = new IndexOutput()
                .putByte(VERSION)
                .putByte(bits)
                .putInt(presentLength)
                .putSized(places);
        return out.putSized(slicesHead).put(bitmaps).toByteArray();
    }

    private RoaringBitmap rowsWhere(IntPredicate test) {
        RoaringBitmap rows = new RoaringBitmap();
        for (int row = 0; row < column.rowCount(); row++) {
            if (column.codeOf(row) >= 0 && test.test(column.codeOf(row))) {
                rows.add(row);
            }
        }
        return rows;
    }

    /** @param present the wanted rows that are not NULL */
    private record Slices(MutableRoaringBitmap present, List<ImmutableRoaringBitmap> bits) {
        static Slices read(ByteBuffer in, MutableRoaringBitmap rows) {
            int start = in.getInt() + in.position();
            Corruption.check(in.get() == VERSION, "a range bitmap has an unknown version");
            int count = in.get();
            int bitsStart = start + in.getInt();
            in.getInt();
            List<ImmutableRoaringBitmap> bits = new ArrayList<>();
            for (int bit = 0; bit < count; bit++) {
                bits.add(new ImmutableRoaringBitmap(in.duplicate().position(bitsStart + in.getInt())));
                in.getInt();
            }
            return new Slices(ImmutableRoaringBitmap.and(rows, new ImmutableRoaringBitmap(in.position(start))), bits);
        }

        MutableRoaringBitmap compare(Predicate.Operator operator, Object key, KeyDictionary dictionary) {
            MutableRoaringBitmap below = below(dictionary.countBelow(key, false));
            MutableRoaringBitmap upTo = below(dictionary.countBelow(key, true));
            MutableRoaringBitmap found = operator.holds(-1) ? below.clone() : new MutableRoaringBitmap();
            if (operator.holds(0)) {
                found.or(ImmutableRoaringBitmap.andNot(upTo, below));
            }
            if (operator.holds(1)) {
                found.or(ImmutableRoaringBitmap.andNot(present, upTo));
            }
            return found;
        }

        /** The rows whose code is below the given one: of two codes, the highest bit in which they differ decides. */
        private MutableRoaringBitmap below(int code) {
            if (((long) code >> bits.size()) != 0) {
                return present;
            }
            MutableRoaringBitmap rows = new MutableRoaringBitmap();
            for (int bit = 0; bit < bits.size(); bit++) {
                if (((code >> bit) & 1) == 0) {
                    rows.andNot(bits.get(bit));
                } else {
                    rows.or(ImmutableRoaringBitmap.andNot(present, bits.get(bit)));
                }
            }
            return rows;
        }
    }
}
