package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Casts between types that are not nested, which refuse a value that would not come back the same. FLOAT and DOUBLE are
 * approximate by their nature, and take the nearest value.
 */
public final class ExactCasts {
    public static final TimeType FINEST_TIME = new TimeType(9);

    /** Paimon's files keep only the milliseconds of a time, whatever its type says. */
    public static final TimeType STORED_TIME = new TimeType(3);

    private ExactCasts() {}

    static Vector all(Vector values, DataType type, ZoneId zone) {
        DataType from = values.type();
        Vector converted = assign(values, type, zone);
        if (!mayLose(from, type)) {
            return converted;
        }
        if (values.flatten() instanceof BytesVector bytes && from.kind() == TypeKind.BINARY) {
            if (!bytes.isUtf8()) {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST, "it is not UTF-8 text; give the column the type BYTES");
            }
            return converted;
        }
        // Between an instant and a wall clock only digits can go: the way back is not unique in an hour that repeats.
        DataType narrow = from instanceof TimestampType source && type instanceof TimestampType target
                ? new TimestampType(target.precision(), source.localZone())
                : type instanceof TimeType ? new TimeType(places(type)) : type;
        Vector kept = narrow.equals(type) ? converted : Casts.cast(values, narrow, zone);
        int row = firstDifference(
                values.flatten(), Casts.tryCast(kept, from, zone).flatten());
        if (row >= 0) {
            throw loss(kept.getObject(row), narrow, zone);
        }
        return converted;
    }

    static @Nullable Object one(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        return all(Vector.of(from, value), to, zone).getObject(0);
    }

    /** CAST, but too long a string is an error. */
    static Vector assign(Vector values, DataType type, ZoneId zone) {
        boolean hasLength = type.kind() == TypeKind.STRING || type.kind() == TypeKind.BINARY;
        if (!hasLength) {
            return Casts.cast(values, type, zone);
        }
        try {
            return Casts.assign(values, new Field("", type), zone);
        } catch (SkiffException e) {
            throw new SkiffException(e.code(), "it is too long for " + type, e);
        }
    }

    /** Whether CAST may drop a part of a value, where it raises no error. */
    static boolean mayLose(DataType from, DataType to) {
        TypeKind source = from.kind();
        TypeKind target = to.kind();
        if (target == TypeKind.STRING || target == TypeKind.VARIANT) {
            return source == TypeKind.BINARY && target == TypeKind.STRING;
        } else if (source.isNumeric()) {
            return target == TypeKind.BOOLEAN
                    || (!target.isApproximate() && (source.isApproximate() || places(from) > places(to)));
        } else if (source.isTimestamp()) {
            return !target.isTimestamp() || places(from) > places(to);
        }
        return from instanceof TimeType time && time.precision() > places(to);
    }

    /** The digits after the point that a column of the type keeps. */
    public static int places(DataType type) {
        if (type instanceof DecimalType decimal) {
            return decimal.scale();
        } else if (type instanceof TimeType time) {
            return Math.min(time.precision(), STORED_TIME.precision());
        }
        return type instanceof TimestampType timestamp ? timestamp.precision() : 0;
    }

    static SkiffException loss(@Nullable Object kept, DataType type, ZoneId zone) {
        return new SkiffException(
                ErrorCode.INVALID_CAST,
                "it would become " + ValueText.quoted(kept, type, zone) + " in " + type
                        + "; give the column a type that holds it, or convert it with INSERT ... SELECT");
    }

    static int firstDifference(FlatVector values, FlatVector back) {
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row) && (back.isNull(row) || !isSame(values, back, row))) {
                return row;
            }
        }
        return -1;
    }

    private static boolean isSame(FlatVector values, FlatVector back, int row) {
        if (values instanceof LongVector left && back instanceof LongVector right) {
            return left.get(row) == right.get(row);
        }
        Object value = values.getObject(row);
        Object returned = back.getObject(row);
        // Zero has two signs.
        if (values.type().kind().isApproximate() && value instanceof Number left && returned instanceof Number right) {
            return left.doubleValue() == right.doubleValue();
        }
        return Objects.equals(value, returned);
    }
}
