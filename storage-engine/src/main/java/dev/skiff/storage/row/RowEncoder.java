package dev.skiff.storage.row;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;

/** Encodes rows of some columns, one at a time, into a buffer that it reuses. Rows are hashed, so unused bytes are zero. */
final class RowEncoder {
    private final Vector[] columns;
    private byte[] buffer;
    private int length;

    RowEncoder(List<? extends Vector> columns) {
        this.columns = columns.toArray(new Vector[0]);
        this.buffer = new byte[RowLayout.slot(columns.size(), columns.size())];
    }

    /** Holds the last row that was encoded. */
    byte[] buffer() {
        return buffer;
    }

    /** Returns the length of the row in bytes. */
    int encode(int row) {
        length = RowLayout.slot(columns.length, columns.length);
        Arrays.fill(buffer, 0, RowLayout.slot(columns.length, 0), (byte) 0);
        for (int field = 0; field < columns.length; field++) {
            long slot;
            if (columns[field] instanceof DictionaryVector encoded) {
                slot = encodeField(field, encoded.dictionary(), encoded.ids()[row]);
            } else if (columns[field] instanceof ConstantVector constant) {
                slot = encodeField(field, constant.value(), 0);
            } else {
                slot = encodeField(field, (FlatVector) columns[field], row);
            }
            RowLayout.putWord(buffer, RowLayout.slot(columns.length, field), slot);
        }
        return length;
    }

    private long encodeField(int field, FlatVector values, int row) {
        DataType type = values.type();
        if (values.isNull(row)) {
            buffer[RowLayout.nullByte(field)] |= (byte) RowLayout.nullMask(field);
            if (RowLayout.isWideTimestamp(type)) {
                return pointer(reserve(RowLayout.SLOT), 0);
            }
            boolean wideDecimal = type.kind() == TypeKind.DECIMAL && type.layout() == Layout.INT128;
            return wideDecimal ? pointer(reserve(RowLayout.WIDE_DECIMAL_BYTES), 0) : 0;
        }
        return switch (type.kind()) {
            case BOOLEAN -> ((BooleanVector) values).get(row) ? 1 : 0;
            case TINYINT -> ((IntVector) values).get(row) & 0xFFL;
            case SMALLINT -> ((IntVector) values).get(row) & 0xFFFFL;
            case INT, DATE -> Integer.toUnsignedLong(((IntVector) values).get(row));
            case BIGINT -> ((LongVector) values).get(row);
            case FLOAT -> Integer.toUnsignedLong(Float.floatToIntBits((float) ((DoubleVector) values).get(row)));
            case DOUBLE -> Double.doubleToLongBits(((DoubleVector) values).get(row));
            case TIME -> ((LongVector) values).get(row) / RowLayout.NANOS_PER_MILLI;
            case DECIMAL ->
                values instanceof Int128Vector wide
                        ? wideDecimal(wide.high(row), wide.low(row))
                        : ((LongVector) values).get(row);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(values, row);
            case STRING, BINARY -> bytes((BytesVector) values, row);
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED, "A value of type " + type + " cannot be part of a key or a partition");
        };
    }

    private long timestamp(FlatVector values, int row) {
        long millis;
        long nanos;
        if (values instanceof LongVector micros) {
            millis = Math.floorDiv(micros.get(row), 1000);
            nanos = Math.floorMod(micros.get(row), 1000) * 1000L;
        } else if (((Int128Vector) values).fitsLong(row)) {
            long total = ((Int128Vector) values).low(row);
            millis = Math.floorDiv(total, RowLayout.NANOS_PER_MILLI);
            nanos = Math.floorMod(total, RowLayout.NANOS_PER_MILLI);
        } else {
            Instant instant = Timestamps.ofNanos(((Int128Vector) values).getBigInteger(row));
            millis = instant.toEpochMilli();
            nanos = instant.getLong(ChronoField.NANO_OF_SECOND) % RowLayout.NANOS_PER_MILLI;
        }
        if (!RowLayout.isWideTimestamp(values.type())) {
            return millis;
        }
        int offset = reserve(RowLayout.SLOT);
        RowLayout.putWord(buffer, offset, millis);
        return pointer(offset, nanos);
    }

    /** The shortest big-endian two's complement. */
    private long wideDecimal(long high, long low) {
        long sign = high >> 63;
        int bits = high != sign
                ? 128 - Long.numberOfLeadingZeros(high ^ sign)
                : 64 - Long.numberOfLeadingZeros(low ^ sign);
        int count = bits / 8 + 1;
        int offset = reserve(RowLayout.WIDE_DECIMAL_BYTES);
        for (int i = 0; i < count; i++) {
            buffer[offset + count - 1 - i] = (byte) (i < 8 ? low >>> (8 * i) : high >>> (8 * (i - 8)));
        }
        return pointer(offset, count);
    }

    private long bytes(BytesVector values, int row) {
        int start = values.start(row);
        int count = values.length(row);
        if (count > RowLayout.MAX_INLINE_BYTES) {
            int offset = reserve((count + 7) & ~7);
            System.arraycopy(values.data(), start, buffer, offset, count);
            return pointer(offset, count);
        }
        long slot = (long) (RowLayout.INLINE_MARK | count) << 56;
        for (int i = 0; i < count; i++) {
            slot |= (values.data()[start + i] & 0xFFL) << (8 * i);
        }
        return slot;
    }

    /** Adds zero bytes to the variable area, and returns their offset. */
    private int reserve(int count) {
        int offset = length;
        length += count;
        if (length > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(length, 2 * buffer.length));
        }
        Arrays.fill(buffer, offset, length, (byte) 0);
        return offset;
    }

    private static long pointer(int offset, long lowHalf) {
        return (long) offset << 32 | lowHalf;
    }
}
