package dev.skiff.sql.function.time;

import dev.skiff.sql.function.cast.TextValues;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.number.IntegerArithmetic;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** {@code + - * /} where an operand is a date, time, timestamp or interval. */
public final class DateArithmetic {
    private DateArithmetic() {}

    public static BoundFunction bind(char operator, Binding call) {
        if (operator == '*' || operator == '/') {
            return scale(operator, call);
        }
        if (operator == '%') {
            throw call.mismatch();
        }
        guessType(operator, call, 0);
        guessType(operator, call, 1);
        if (call.kind(0).isInterval() && call.kind(0) == call.kind(1)) {
            return raw(
                    operator, call.returns(call.type(0) == call.type(1) ? call.type(0) : SimpleType.INTERVAL_MICROS));
        }
        if (operator == '-' && isPoint(call.kind(1))) {
            return difference(call);
        }
        if (operator == '+' && call.kind(0) == TypeKind.DATE && call.kind(1) == TypeKind.TIME) {
            return call.returns(new TimestampType(TypeRules.precision(call.type(1)), false))
                    .eachRow(row -> row.date(0).atTime((LocalTime) row.value(1)));
        }
        int point = isPoint(call.kind(0)) ? 0 : 1;
        if (!isPoint(call.kind(point))) {
            throw call.mismatch();
        }
        return move(operator, call, point, 1 - point);
    }

    private static boolean isPoint(TypeKind kind) {
        return TypeRules.isDateTime(kind) || kind == TypeKind.TIME;
    }

    /** Gives a NULL or a string the type that it most likely stands for. */
    private static void guessType(char operator, Binding call, int position) {
        TypeKind kind = call.kind(position);
        DataType other = call.type(1 - position);
        if (kind != TypeKind.NULL && kind != TypeKind.STRING) {
            return;
        }
        if (call.argument(position).constant() instanceof String text) {
            for (DataType interval : List.of(SimpleType.INTERVAL_MONTHS, SimpleType.INTERVAL_MICROS)) {
                if (TextValues.parse(text, interval, ZoneOffset.UTC) != null) {
                    call.cast(position, MixedInterval.typeOf(text));
                    return;
                }
            }
        }
        if (other.kind().isInterval()) {
            call.cast(position, operator == '-' && position == 1 ? other : TypeRules.TIMESTAMP);
        } else if (operator == '-' && (kind == TypeKind.STRING || position == 0)) {
            call.cast(position, TypeRules.readAs(call.argument(position), other));
        } else {
            call.cast(position, other.kind() == TypeKind.DATE ? SimpleType.INT : SimpleType.INTERVAL_MICROS);
        }
    }

    private static BoundFunction move(char operator, Binding call, int point, int amount) {
        TypeKind by = call.kind(amount);
        boolean date = call.kind(point) == TypeKind.DATE;
        int sign = operator == '-' ? -1 : 1;
        if (date && by.isInteger()) {
            return raw(operator, call.cast(amount, SimpleType.INT).returns(SimpleType.DATE));
        }
        if (by == TypeKind.INTERVAL_MONTHS && call.kind(point) != TypeKind.TIME) {
            return call.returns(call.type(point))
                    .eachRow(row -> Temporals.move(row, point, DateUnit.MONTH, (long) sign * row.integer(amount)));
        }
        if (by != TypeKind.INTERVAL_MICROS) {
            throw call.mismatch();
        }
        if (date
                && call.argument(amount).constant() instanceof Duration span
                && span.equals(Duration.ofDays(span.toDays()))) {
            return call.returns(SimpleType.DATE)
                    .kernel(invocation -> IntegerArithmetic.ints(
                            operator,
                            invocation,
                            invocation.ints(point),
                            CivilDays.ofMicros(invocation.longs(amount), invocation.size())));
        }
        int precision = Math.max(TimestampType.MAX_LONG_PRECISION, TypeRules.precision(call.type(point)));
        if (call.kind(point) == TypeKind.TIME) {
            return call.returns(new TimeType(precision))
                    .eachRow(row ->
                            ((LocalTime) row.value(point)).plus(((Duration) row.value(amount)).multipliedBy(sign)));
        }
        TimestampType type = new TimestampType(precision, call.kind(point) == TypeKind.TIMESTAMP_LTZ);
        call.cast(point, type).returns(type);
        boolean byCalendar = type.localZone() && call.type(amount) == SimpleType.INTERVAL_MICROS;
        Row.Function moved = row -> {
            Instant start = Timestamps.asInstant(row.value(point));
            Duration span = ((Duration) row.value(amount)).multipliedBy(sign);
            long days = byCalendar ? Temporals.wholeDays(span) : 0;
            Instant sameTimeOfDay =
                    days == 0 ? start : Temporals.instant(row.wallClock(point).plusDays(days), row.zone());
            return Timestamps.asScalar(sameTimeOfDay.plus(span.minusDays(days)), type);
        };
        return call.kernel(invocation -> type.layout() == Layout.LONG
                        && (!byCalendar || invocation.zone().getRules().isFixedOffset())
                ? IntegerArithmetic.apply(operator, invocation)
                : Row.map(invocation, moved));
    }

    private static BoundFunction difference(Binding call) {
        DataType common = TypeRules.commonType(call.type(0), call.type(1));
        if (common == null) {
            throw call.mismatch();
        }
        call.castAll(common).returns(common.kind() == TypeKind.DATE ? SimpleType.INT : SimpleType.INTERVAL_MICROS);
        if (common.kind() == TypeKind.TIME) {
            return call.returns(SimpleType.INTERVAL_HOURS)
                    .eachRow(row -> Duration.between(row.wallClock(1), row.wallClock(0)));
        }
        return common.layout() == Layout.INT128
                ? call.eachRow(
                        row -> Duration.between(Timestamps.asInstant(row.value(1)), Timestamps.asInstant(row.value(0))))
                : raw('-', call);
    }

    private static BoundFunction scale(char operator, Binding call) {
        if (operator == '/' && call.kind(0).isInterval() && call.kind(0) == call.kind(1)) {
            return call.returns(SimpleType.DOUBLE).eachRow(row -> {
                if (row.intervalLength(1) == 0) {
                    throw row.divisionByZero();
                }
                return (double) row.intervalLength(0) / (double) row.intervalLength(1);
            });
        }
        int interval = call.kind(0).isInterval() ? 0 : 1;
        int factor = 1 - interval;
        if (call.kind(factor) == TypeKind.NULL) {
            call.cast(factor, SimpleType.DOUBLE);
        }
        if (!call.kind(interval).isInterval() || !call.kind(factor).isNumeric() || (operator == '/' && interval == 1)) {
            throw call.mismatch();
        }
        boolean months = call.kind(interval) == TypeKind.INTERVAL_MONTHS;
        call.returns(call.type(interval));
        if (call.kind(factor).isInteger() && !(months && operator == '/')) {
            return raw(operator, call.cast(factor, months ? SimpleType.INT : SimpleType.BIGINT));
        }
        return call.eachRow(row -> {
            BigDecimal units = BigDecimal.valueOf(row.intervalLength(interval));
            BigDecimal by = Decimals.of(row.value(factor));
            if (operator == '/' && by.signum() == 0) {
                throw row.divisionByZero();
            }
            BigDecimal exact = operator == '*' ? units.multiply(by) : units.divide(by, MathContext.DECIMAL128);
            BigDecimal whole = exact.setScale(0, RoundingMode.HALF_UP);
            if (!months) {
                return Duration.of(whole.longValueExact(), ChronoUnit.MICROS);
            }
            if (whole.compareTo(exact) != 0) {
                throw row.invalid("the result is not a whole number of months; count in days instead");
            }
            return Period.ofMonths(whole.intValueExact());
        });
    }

    /** For operands that count in the same unit as the result. */
    private static BoundFunction raw(char operator, Binding call) {
        return call.kernel(invocation -> IntegerArithmetic.apply(operator, invocation));
    }
}
