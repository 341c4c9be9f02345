package dev.skiff.sql.function.core;

import dev.skiff.sql.function.time.DateUnit;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cursor over the arguments of a function that is written a row at a time. */
public final class Row {
    private static final int ROWS_BETWEEN_CHECKS = 16;

    /** Gives a scalar of the result type, or null. */
    @FunctionalInterface
    public interface Function {
        @Nullable
        Object apply(Row row);
    }

    private final Invocation call;
    private int row;

    private Row(Invocation call) {
        this.call = call;
    }

    public static FlatVector map(Invocation call, Function function) {
        return map(call, Shortcut.NONE, function);
    }

    static FlatVector map(Invocation call, Shortcut shortcut, Function function) {
        VectorBuilder results = VectorBuilder.of(call.resultType(), call.size());
        Row cursor = new Row(call);
        boolean growing = BatchTooLarge.varies(call.resultType());
        try {
            for (; cursor.row < call.size(); cursor.row++) {
                if (!call.isLive(cursor.row)) {
                    results.appendNull();
                } else if (!shortcut.append(cursor.row, results)) {
                    results.appendObject(function.apply(cursor));
                }
                if (growing) {
                    BatchTooLarge.check(results.retainedBytes(), call.size());
                }
                if (cursor.row % ROWS_BETWEEN_CHECKS == 0) {
                    call.environment().context().checkCancelled();
                }
            }
        } catch (ArithmeticException e) {
            throw call.overflow(cursor.row);
        } catch (DateTimeException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "Cannot compute " + call.describe(cursor.row) + ": " + e.getMessage(),
                    e);
        }
        return results.build();
    }

    public int count() {
        return call.argumentCount();
    }

    public DataType type(int argument) {
        return call.argument(argument).type();
    }

    public DataType resultType() {
        return call.resultType();
    }

    public Environment environment() {
        return call.environment();
    }

    public ZoneId zone() {
        return call.zone();
    }

    public @Nullable Object nullable(int argument) {
        return call.scalar(argument, row);
    }

    public Object value(int argument) {
        return Objects.requireNonNull(nullable(argument));
    }

    public String string(int argument) {
        return call.bytes(argument).getString(call.index(argument, row));
    }

    /** An optional argument. */
    public String string(int argument, String absent) {
        return argument < count() ? string(argument) : absent;
    }

    public byte[] bytes(int argument) {
        return call.bytes(argument).getBytes(call.index(argument, row));
    }

    public int integer(int argument) {
        return ((IntVector) call.argument(argument)).get(call.index(argument, row));
    }

    /** An optional argument. */
    public int integer(int argument, int absent) {
        return argument < count() ? integer(argument) : absent;
    }

    public long bigint(int argument) {
        return ((LongVector) call.argument(argument)).get(call.index(argument, row));
    }

    public double real(int argument) {
        return ((DoubleVector) call.argument(argument)).get(call.index(argument, row));
    }

    /** In months or microseconds. */
    public long intervalLength(int argument) {
        return type(argument).kind() == TypeKind.INTERVAL_MONTHS ? integer(argument) : bigint(argument);
    }

    public DateUnit unit(int argument) {
        String name = string(argument);
        return remember(name, () -> DateUnit.named(name));
    }

    public LocalDate date(int argument) {
        return wallClock(argument).toLocalDate();
    }

    /** A date or timestamp as a clock in the session's zone shows it. */
    public LocalDateTime wallClock(int argument) {
        return Temporals.wallClock(value(argument), zone());
    }

    @SuppressWarnings("unchecked")
    public List<@Nullable Object> list(int argument) {
        return (List<@Nullable Object>) value(argument);
    }

    @SuppressWarnings("unchecked")
    public Map<@Nullable Object, @Nullable Object> pairs(int argument) {
        return (Map<@Nullable Object, @Nullable Object>) value(argument);
    }

    /** See {@link Invocation#remember}. */
    public <T> T remember(Object key, Supplier<T> maker) {
        return call.remember(key, maker);
    }

    /** See {@link Invocation#rememberPattern}. */
    public <T> T rememberPattern(String pattern, String option, Supplier<T> compiler) {
        return call.rememberPattern(pattern, option, compiler);
    }

    public SkiffException invalid(String reason) {
        return call.invalid(row, reason);
    }

    public SkiffException divisionByZero() {
        return call.divisionByZero(row);
    }
}
