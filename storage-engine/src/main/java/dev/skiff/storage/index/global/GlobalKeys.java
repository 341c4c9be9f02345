package dev.skiff.storage.index.global;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Objects;

/** The bytes that stand for a value in a global index. */
public final class GlobalKeys {
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int MILLI_DIGITS = 3;

    private GlobalKeys() {}

    public static boolean canHold(DataType type) {
        return type.kind().hasStatistics() && type.kind() != TypeKind.BINARY;
    }

    /** Of a row that is not NULL. */
    static byte[] of(FlatVector values, int row) {
        if (values instanceof BytesVector text) {
            return text.getBytes(row);
        }
        DataType type = values.type();
        Object value = Objects.requireNonNull(values.getObject(row));
        Block key = new Block();
        if (type instanceof TimestampType timestamp) {
            Instant instant = Timestamps.asInstant(value);
            key.putNumber(instant.toEpochMilli(), Long.BYTES);
            return (timestamp.precision() > MILLI_DIGITS
                            ? key.putVarying(instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI)
                            : key)
                    .take();
        }
        if (value instanceof BigDecimal decimal) {
            return type.layout() == Layout.LONG
                    ? key.putNumber(decimal.unscaledValue().longValue(), Long.BYTES)
                            .take()
                    : decimal.unscaledValue().toByteArray();
        }
        return (switch (type.kind()) {
                    case BOOLEAN -> key.putNumber((Boolean) value ? 1 : 0, 1);
                    case TINYINT -> key.putNumber((Integer) value, 1);
                    case SMALLINT -> key.putNumber((Integer) value, Short.BYTES);
                    case INT, DATE -> key.putInt(((IntVector) values).get(row));
                    case TIME -> key.putInt((int) (((LongVector) values).get(row) / NANOS_PER_MILLI));
                    case FLOAT -> key.putInt(Float.floatToIntBits((Float) value));
                    case DOUBLE -> key.putNumber(Double.doubleToLongBits((Double) value), Long.BYTES);
                    default -> key.putNumber((Long) value, Long.BYTES);
                })
                .take();
    }
}
