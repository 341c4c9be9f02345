package dev.skiff.storage.index;

import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * The deleted rows of one data file, by their physical position from 0. It is immutable. Both of Paimon's encodings are
 * held in 32 bits, which limits a file with deletions to 2,147,483,647 rows.
 */
public final class DeletionVector {
    public static final DeletionVector EMPTY = new DeletionVector(new RoaringBitmap());

    private final RoaringBitmap positions;

    DeletionVector(RoaringBitmap positions) {
        this.positions = positions;
    }

    public static DeletionVector of(long... positions) {
        Builder builder = new Builder();
        for (long position : positions) {
            builder.add(position);
        }
        return builder.build();
    }

    public boolean isEmpty() {
        return positions.isEmpty();
    }

    public long cardinality() {
        return positions.getLongCardinality();
    }

    public long heapBytes() {
        return positions.getLongSizeInBytes();
    }

    public boolean contains(long position) {
        return position <= Integer.MAX_VALUE && positions.contains((int) position);
    }

    /** The number of deleted rows in {@code [from, to)}. */
    public long countBetween(long from, long to) {
        return positions.rangeCardinality(from, Math.min(to, 1L << 31));
    }

    /** Fills {@code out} with the other rows of {@code [from, from + count)}, as distances, and returns their number. */
    public int survivors(long from, int count, int[] out) {
        int kept = 0;
        int row = 0;
        if (from <= Integer.MAX_VALUE) {
            PeekableIntIterator deleted = positions.getIntIterator();
            deleted.advanceIfNeeded((int) from);
            for (; deleted.hasNext() && deleted.peekNext() < from + count; row++) {
                for (int gap = (int) (deleted.next() - from); row < gap; row++) {
                    out[kept++] = row;
                }
            }
        }
        for (; row < count; row++) {
            out[kept++] = row;
        }
        return kept;
    }

    public DeletionVector union(DeletionVector other) {
        return new DeletionVector(RoaringBitmap.or(positions, other.positions));
    }

    /** The rows of a file with so many that both vectors delete, or neither. */
    public DeletionVector agreement(DeletionVector other, long rows) {
        return new DeletionVector(
                RoaringBitmap.flip(RoaringBitmap.xor(positions, other.positions), 0, Math.min(rows, 1L << 31)));
    }

    /** The same rows in a file that has so many others before them. */
    public DeletionVector shifted(long rows) {
        if (!isEmpty() && positions.last() + rows > Integer.MAX_VALUE) {
            throw DeletionVectorCodec.tooManyRows();
        }
        return new DeletionVector(RoaringBitmap.addOffset(positions, rows));
    }

    RoaringBitmap positions() {
        return positions;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DeletionVector vector && positions.equals(vector.positions);
    }

    @Override
    public int hashCode() {
        return positions.getCardinality();
    }

    @Override
    public String toString() {
        return positions.toString();
    }

    /** Collects positions in any order. */
    public static final class Builder {
        private final RoaringBitmap positions = new RoaringBitmap();

        /** Returns false if the position was there already. */
        public boolean add(long position) {
            if (position > Integer.MAX_VALUE) {
                throw DeletionVectorCodec.tooManyRows();
            }
            return positions.checkedAdd((int) position);
        }

        public DeletionVector build() {
            return new DeletionVector(positions.clone());
        }
    }
}
