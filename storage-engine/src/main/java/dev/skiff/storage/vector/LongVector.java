package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** 64-bit integers; see {@link Layout#LONG}. */
public final class LongVector extends FlatVector {
    private final long[] values;

    public LongVector(DataType type, long[] values, long @Nullable [] validity, int size) {
        super(type, Layout.LONG, size, validity);
        this.values = values;
    }

    public long[] values() {
        return values;
    }

    public long get(int row) {
        return values[row];
    }

    @Override
    public LongVector gather(int[] rows, int count) {
        long[] picked = new long[count];
        for (int i = 0; i < count; i++) {
            picked[i] = values[rows[i]];
        }
        return new LongVector(type(), picked, gatherValidity(rows, count), count);
    }

    @Override
    public LongVector slice(int from, int count) {
        return new LongVector(
                type(), Arrays.copyOfRange(values, from, from + count), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        return Long.compare(values[row], ((LongVector) other).values[otherRow]);
    }

    @Override
    Object box(int row) {
        long value = values[row];
        return switch (type().kind()) {
            case DECIMAL -> BigDecimal.valueOf(value, ((DecimalType) type()).scale());
            case TIME -> LocalTime.ofNanoOfDay(value);
            case TIMESTAMP, TIMESTAMP_LTZ -> Timestamps.asScalar(Timestamps.ofMicros(value), (TimestampType) type());
            case INTERVAL_MICROS -> Duration.of(value, ChronoUnit.MICROS);
            default -> value;
        };
    }

    @Override
    long valueBytes() {
        return (long) Long.BYTES * values.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new LongVector(newType, values, newValidity, size());
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private long[] values;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            values = new long[capacity];
        }

        public void append(long value) {
            reserve(1);
            values[size++] = value;
        }

        @Override
        public LongVector build() {
            return new LongVector(type, values, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return (long) Long.BYTES * values.length;
        }

        @Override
        void resize(int newCapacity) {
            values = Arrays.copyOf(values, newCapacity);
        }

        @Override
        void appendScalar(Object scalar) {
            append(
                    switch (type.kind()) {
                        case DECIMAL ->
                            ((BigDecimal) scalar)
                                    .scaleByPowerOfTen(((DecimalType) type).scale())
                                    .longValueExact();
                        case TIME -> ((LocalTime) scalar).toNanoOfDay();
                        case TIMESTAMP, TIMESTAMP_LTZ -> Timestamps.toMicros(Timestamps.asInstant(scalar));
                        case INTERVAL_MICROS -> Timestamps.toMicros(Instant.EPOCH.plus((Duration) scalar));
                        default -> (long) scalar;
                    });
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            System.arraycopy(((LongVector) source).values, from, values, size, count);
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            long[] sourceValues = ((LongVector) source).values;
            for (int i = 0; i < count; i++) {
                values[size + i] = sourceValues[rows[from + i]];
            }
        }
    }
}
