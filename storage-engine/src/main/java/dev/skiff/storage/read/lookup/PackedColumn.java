package dev.skiff.storage.read.lookup;

import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Consecutive values of a column, in little memory, of which any one can be had at once. */
sealed interface PackedColumn {
    static PackedColumn of(Vector column) {
        int size = column.size();
        if (column instanceof DictionaryVector encoded && encoded.dictionary().retainedBytes() < FlatSize.of(column)) {
            return new Encoded(encoded.dictionary(), PackedLongs.of(encoded.ids(), size));
        }
        FlatVector flat = column.flatten();
        if (flat instanceof LongVector longs) {
            return new Integers(new PackedLongs(longs.values(), size), flat.validity());
        }
        if (flat instanceof IntVector ints) {
            return new Integers(PackedLongs.of(ints.values(), size), flat.validity());
        }
        if (flat instanceof BytesVector strings) {
            int used = strings.end(size - 1);
            byte[] data = used < strings.data().length / 8 * 7 ? Arrays.copyOf(strings.data(), used) : strings.data();
            return new Strings(data, PackedLongs.of(strings.offsets(), size + 1), flat.validity());
        }
        return new Plain(flat);
    }

    void appendTo(VectorBuilder target, int row);

    /** See {@link FlatVector#compare}. */
    int compare(int row, FlatVector other, int otherRow);

    long heapBytes();

    private static long bytesOf(long @Nullable [] validity) {
        return validity == null ? 0 : (long) Long.BYTES * validity.length;
    }

    /** Values whose layout is INT or LONG. */
    @SuppressWarnings("ArrayRecordComponent")
    record Integers(PackedLongs values, long @Nullable [] validity) implements PackedColumn {
        @Override
        public void appendTo(VectorBuilder target, int row) {
            if (validity != null && !Bits.get(validity, row)) {
                target.appendNull();
            } else if (target instanceof LongVector.Builder longs) {
                longs.append(values.get(row));
            } else {
                ((IntVector.Builder) target).append((int) values.get(row));
            }
        }

        @Override
        public int compare(int row, FlatVector other, int otherRow) {
            return Long.compare(
                    values.get(row),
                    other instanceof LongVector longs ? longs.get(otherRow) : ((IntVector) other).get(otherRow));
        }

        @Override
        public long heapBytes() {
            return values.heapBytes() + bytesOf(validity);
        }
    }

    /** Text or binary values, end to end. */
    @SuppressWarnings("ArrayRecordComponent")
    record Strings(byte[] data, PackedLongs offsets, long @Nullable [] validity) implements PackedColumn {
        @Override
        public void appendTo(VectorBuilder target, int row) {
            if (validity != null && !Bits.get(validity, row)) {
                target.appendNull();
            } else {
                ((BytesVector.Builder) target).append(data, start(row), start(row + 1) - start(row));
            }
        }

        @Override
        public int compare(int row, FlatVector other, int otherRow) {
            BytesVector that = (BytesVector) other;
            return Arrays.compareUnsigned(
                    data, start(row), start(row + 1), that.data(), that.start(otherRow), that.end(otherRow));
        }

        @Override
        public long heapBytes() {
            return data.length + offsets.heapBytes() + bytesOf(validity);
        }

        private int start(int row) {
            return (int) offsets.get(row);
        }
    }

    /** Entries of a dictionary that is smaller than they would be. */
    record Encoded(FlatVector dictionary, PackedLongs ids) implements PackedColumn {
        @Override
        public void appendTo(VectorBuilder target, int row) {
            target.appendRow(dictionary, (int) ids.get(row));
        }

        @Override
        public int compare(int row, FlatVector other, int otherRow) {
            return dictionary.compare((int) ids.get(row), other, otherRow);
        }

        @Override
        public long heapBytes() {
            return dictionary.retainedBytes() + ids.heapBytes();
        }
    }

    /** Values that are not packed. */
    record Plain(FlatVector values) implements PackedColumn {
        @Override
        public void appendTo(VectorBuilder target, int row) {
            target.appendRow(values, row);
        }

        @Override
        public int compare(int row, FlatVector other, int otherRow) {
            return values.compare(row, other, otherRow);
        }

        @Override
        public long heapBytes() {
            return values.retainedBytes();
        }
    }
}
