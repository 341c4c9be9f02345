package dev.skiff.jdbc;

import dev.skiff.sql.function.Casts;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value that a caller has given for a parameter: one of the engine's scalars, under the type that holds it exactly. */
record Argument(DataType type, @Nullable Object value) {
    static final Argument NULL = new Argument(SimpleType.NULL, null);

    /** The elements of an array, or the fields of a row. */
    List<?> items() {
        return (List<?>) Objects.requireNonNull(value);
    }

    @Nullable
    Object as(DataType other, ZoneId zone) {
        return value == null || other.equals(type) ? value : Casts.castScalar(value, type, other, zone);
    }
}
