package dev.skiff.sql.function;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Converts values between types. */
public final class Casts {
    private Casts() {}

    /** CAST: a value that does not convert is an error, and a string that is too long is cut. */
    public static Vector cast(Vector values, DataType type, ZoneId zone) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "CAST");
    }

    /** TRY_CAST: a value that does not convert becomes NULL. */
    public static Vector tryCast(Vector values, DataType type, ZoneId zone) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "CAST");
    }

    /** The values as a column stores them. Too long a string is an error too, and errors name the column. */
    public static Vector assign(Vector values, Field column, ZoneId zone) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "CAST");
    }

    /** CAST of one scalar. */
    public static @Nullable Object castScalar(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "CAST");
    }

    /** The same value in another type, or null if that type has no such value. */
    public static @Nullable Object exactly(Object value, DataType from, DataType to) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "CAST");
    }
}
