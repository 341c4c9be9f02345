package dev.skiff.storage.type;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** A wall-clock reading or, with {@code localZone}, an instant; {@code precision} digits follow the second. */
public record TimestampType(int precision, boolean localZone) implements DataType {
    public static final int MAX_PRECISION = 9;
    public static final int MAX_LONG_PRECISION = 6;

    public TimestampType {
        if (precision < 0 || precision > MAX_PRECISION) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "TIMESTAMP(" + precision + ") is not a type: the precision must be 0 to 9");
        }
    }

    @Override
    public TypeKind kind() {
        return localZone ? TypeKind.TIMESTAMP_LTZ : TypeKind.TIMESTAMP;
    }

    /** Nanoseconds in a long would end in the year 2262, so the finest timestamps take 128 bits. */
    @Override
    public Layout layout() {
        return precision <= MAX_LONG_PRECISION ? Layout.LONG : Layout.INT128;
    }

    @Override
    public String toString() {
        return "TIMESTAMP(" + precision + ")" + (localZone ? " WITH LOCAL TIME ZONE" : "");
    }
}
