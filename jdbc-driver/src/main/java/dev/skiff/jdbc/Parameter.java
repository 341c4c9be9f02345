package dev.skiff.jdbc;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The value that one parameter of a prepared statement has at the moment. A bulk load sets it millions of times, so the
 * usual kinds of value lie here unboxed, as they will in a vector.
 */
final class Parameter {
    private static final DataType MICROS = new TimestampType(TimestampType.MAX_LONG_PRECISION, false);
    private static final DataType[] DECIMAL_BY_SCALE = IntStream.rangeClosed(0, DecimalType.MAX_LONG_PRECISION)
            .mapToObj(scale -> new DecimalType(DecimalType.MAX_LONG_PRECISION, scale))
            .toArray(DataType[]::new);
    private static final int LAST_YEAR = 9999;

    private enum State {
        UNSET,
        BOXED,
        INT,
        LONG,
        DOUBLE
    }

    private State state = State.UNSET;
    private DataType type = SimpleType.NULL;
    private @Nullable Object boxed;
    private long bits;

    void clear() {
        state = State.UNSET;
        boxed = null;
    }

    boolean isSet() {
        return state != State.UNSET;
    }

    /** Takes one of the engine's scalars. */
    void set(DataType valueType, @Nullable Object value) {
        become(State.BOXED, valueType);
        boxed = value;
    }

    void setInt(int value) {
        become(State.INT, SimpleType.INT);
        bits = value;
    }

    void setLong(long value) {
        become(State.LONG, SimpleType.BIGINT);
        bits = value;
    }

    void setDouble(double value) {
        become(State.DOUBLE, SimpleType.DOUBLE);
        bits = Double.doubleToRawLongBits(value);
    }

    /** Takes a decimal or a wall-clock time that fits a long, under the type that {@link Arguments} would give it. */
    @SuppressWarnings("JavaLocalDateTimeGetNano")
    boolean trySetUnboxed(@Nullable Object value) {
        if (value instanceof BigDecimal number
                && number.scale() >= 0
                && Math.max(number.scale(), number.precision()) <= DecimalType.MAX_LONG_PRECISION) {
            become(State.LONG, DECIMAL_BY_SCALE[number.scale()]);
            bits = number.scaleByPowerOfTen(number.scale()).longValue();
            return true;
        }
        if (value instanceof LocalDateTime time
                && time.getNano() % 1000 == 0
                && Math.abs(time.getYear()) <= LAST_YEAR) {
            become(State.LONG, MICROS);
            bits = time.toEpochSecond(ZoneOffset.UTC) * Timestamps.MICROS_PER_SECOND + time.getNano() / 1000;
            return true;
        }
        return false;
    }

    DataType type() {
        return type;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean hasType(DataType other) {
        return type == other || type.equals(other);
    }

    ParameterValue argument() {
        if (state == State.BOXED) {
            return new ParameterValue(type, boxed);
        }
        VectorBuilder one = VectorBuilder.of(type, 1);
        appendTo(one);
        return new ParameterValue(type, one.build().getObject(0));
    }

    /** The column's type must be able to hold the value. */
    void appendTo(VectorBuilder column) {
        if (state == State.BOXED) {
            column.appendObject(boxed);
        } else if (!hasType(column.type())) {
            column.appendObject(argument().value());
        } else if (state == State.LONG) {
            ((LongVector.Builder) column).append(bits);
        } else if (state == State.INT) {
            ((IntVector.Builder) column).append((int) bits);
        } else {
            ((DoubleVector.Builder) column).append(Double.longBitsToDouble(bits));
        }
    }

    /** Storing a reference in a long-lived object costs a barrier of the collector, and these two seldom change. */
    @SuppressWarnings("ReferenceEquality")
    private void become(State newState, DataType newType) {
        if (state != newState || type != newType) {
            state = newState;
            type = newType;
        }
    }
}
