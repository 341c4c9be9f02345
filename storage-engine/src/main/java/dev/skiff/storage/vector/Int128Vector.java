package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Signed 128-bit integers; see {@link Layout#INT128}. Row {@code i} has its low word at {@code 2i} and its high word after it. */
public final class Int128Vector extends FlatVector {
    private final long[] words;

    public Int128Vector(DataType type, long[] words, long @Nullable [] validity, int size) {
        super(type, Layout.INT128, size, validity);
        this.words = words;
    }

    private static BigInteger toBigInteger(long high, long low) {
        return high == low >> 63
                ? BigInteger.valueOf(low)
                : new BigInteger(
                        ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }

    public long[] words() {
        return words;
    }

    public long low(int row) {
        return words[2 * row];
    }

    public long high(int row) {
        return words[2 * row + 1];
    }

    public boolean fitsLong(int row) {
        return high(row) == low(row) >> 63;
    }

    public BigInteger getBigInteger(int row) {
        return toBigInteger(high(row), low(row));
    }

    @Override
    public Int128Vector gather(int[] rows, int count) {
        long[] picked = new long[2 * count];
        copyRows(rows, 0, count, picked, 0);
        return new Int128Vector(type(), picked, gatherValidity(rows, count), count);
    }

    @Override
    public Int128Vector slice(int from, int count) {
        return new Int128Vector(
                type(), Arrays.copyOfRange(words, 2 * from, 2 * (from + count)), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        Int128Vector that = (Int128Vector) other;
        int order = Long.compare(high(row), that.high(otherRow));
        return order != 0 ? order : Long.compareUnsigned(low(row), that.low(otherRow));
    }

    @Override
    Object box(int row) {
        if (type() instanceof DecimalType decimal) {
            return fitsLong(row)
                    ? BigDecimal.valueOf(low(row), decimal.scale())
                    : new BigDecimal(getBigInteger(row), decimal.scale());
        }
        return Timestamps.asScalar(Timestamps.ofNanos(getBigInteger(row)), (TimestampType) type());
    }

    @Override
    long valueBytes() {
        return 8L * words.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new Int128Vector(newType, words, newValidity, size());
    }

    private void copyRows(int[] rows, int from, int count, long[] target, int targetRow) {
        for (int i = 0; i < count; i++) {
            target[2 * (targetRow + i)] = low(rows[from + i]);
            target[2 * (targetRow + i) + 1] = high(rows[from + i]);
        }
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private long[] words;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            words = new long[2 * capacity];
        }

        public void append(long high, long low) {
            reserve(1);
            words[2 * size] = low;
            words[2 * size + 1] = high;
            size++;
        }

        /** Appends a value that fits in 128 bits. */
        public void append(BigInteger value) {
            append(value.shiftRight(64).longValueExact(), value.longValue());
        }

        @Override
        public Int128Vector build() {
            return new Int128Vector(type, words, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return 8L * words.length;
        }

        @Override
        void resize(int newCapacity) {
            words = Arrays.copyOf(words, Math.multiplyExact(2, newCapacity));
        }

        @Override
        void appendScalar(Object scalar) {
            append(
                    type instanceof DecimalType decimal
                            ? ((BigDecimal) scalar).setScale(decimal.scale()).unscaledValue()
                            : Timestamps.toNanos(Timestamps.asInstant(scalar)));
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            System.arraycopy(((Int128Vector) source).words, 2 * from, words, 2 * size, 2 * count);
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            ((Int128Vector) source).copyRows(rows, from, count, words, size);
        }
    }
}
