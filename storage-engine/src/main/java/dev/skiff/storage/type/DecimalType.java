package dev.skiff.storage.type;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.math.BigDecimal;

/** An exact number of {@code precision} digits, {@code scale} of them after the point. */
public record DecimalType(int precision, int scale) implements DataType {
    public static final int MAX_PRECISION = 38;
    public static final int MAX_LONG_PRECISION = 18;

    public DecimalType {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "DECIMAL(" + precision + ", " + scale
                            + ") is not a type: the precision must be 1 to 38, and the scale 0 to the precision");
        }
    }

    /** Whether the value has no more digits before the point than this type. */
    public boolean holds(BigDecimal value) {
        return value.signum() == 0 || value.precision() - value.scale() <= precision - scale;
    }

    @Override
    public TypeKind kind() {
        return TypeKind.DECIMAL;
    }

    @Override
    public Layout layout() {
        return precision <= MAX_LONG_PRECISION ? Layout.LONG : Layout.INT128;
    }

    @Override
    public String toString() {
        return "DECIMAL(" + precision + ", " + scale + ")";
    }
}
