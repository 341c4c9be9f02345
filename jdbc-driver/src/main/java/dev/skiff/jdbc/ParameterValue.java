package dev.skiff.jdbc;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.ConstantVector;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value that a caller has given for a parameter: one of the engine's scalars, under the type that holds it exactly. */
record ParameterValue(DataType type, @Nullable Object value) {
    static final ParameterValue NULL = new ParameterValue(SimpleType.NULL, null);

    /** The elements of an array, or the fields of a row. */
    List<?> items() {
        return (List<?>) Objects.requireNonNull(value);
    }

    @Nullable
    Object as(DataType other, ZoneId zone) {
        return value == null || other.equals(type) ? value : Casts.castScalar(value, type, other, zone);
    }

    ConstantVector toVector() {
        try {
            return ConstantVector.of(type, value, 1);
        } catch (ArithmeticException e) {
            throw outOfRange(e);
        }
    }

    /** The classes of {@code java.time} reach further than a vector's numbers. */
    static SkiffException outOfRange(RuntimeException cause) {
        return new SkiffException(
                ErrorCode.NUMERIC_OVERFLOW,
                "A parameter's date, time or interval is beyond the range of its type",
                cause);
    }
}
