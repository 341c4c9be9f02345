package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Locale;

/** What EXTRACT can take from a date, time, timestamp or interval. */
enum DateField {
    MILLENNIUM,
    CENTURY,
    DECADE,
    YEAR,
    ISOYEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    DOY,
    /** Sunday is 0. */
    DOW,
    /** Monday is 1. */
    ISODOW,
    /** Sunday is 1, as in JDBC, Flink and Spark. */
    DAYOFWEEK,
    HOUR,
    MINUTE,
    SECOND,
    // As in PostgreSQL, the finer fields include the seconds.
    MILLISECOND,
    MICROSECOND,
    NANOSECOND,
    EPOCH;

    private static final long MICROS_PER_MINUTE = 60_000_000;

    static DateField named(String text) {
        DateUnit unit = DateUnit.find(text);
        return switch (unit != null ? unit.name() : text.toUpperCase(Locale.ROOT)) {
            case "DAYOFYEAR", "DAY_OF_YEAR" -> DOY;
            case "DAYOFMONTH", "DAY_OF_MONTH" -> DAY;
            case "WEEKOFYEAR", "WEEK_OF_YEAR" -> WEEK;
            case "YEAROFWEEK" -> ISOYEAR;
            default ->
                Arrays.stream(values())
                        .filter(field -> field.name().equalsIgnoreCase(unit != null ? unit.name() : text))
                        .findFirst()
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.INVALID_ARGUMENT,
                                "'" + text + "' is not a field of a date or time; use one of "
                                        + Arrays.toString(values()).toLowerCase(Locale.ROOT)));
        };
    }

    /** As EXTRACT, whose seconds keep their fraction. */
    BoundFunction bindExactly(Binding call, int argument) {
        if (this == EPOCH) {
            return call.returns(SimpleType.DOUBLE).eachRow(row -> epoch(row, argument));
        }
        if (this != SECOND) {
            return bind(call, argument);
        }
        int places = call.kind(argument).isInterval() ? 6 : TypeRules.precision(call.type(argument));
        return call.returns(new DecimalType(2 + places, places))
                .eachRow(row ->
                        BigDecimal.valueOf(NANOSECOND.of(row, argument), 9).setScale(places, RoundingMode.DOWN));
    }

    /** As a whole number. */
    BoundFunction bind(Binding call, int argument) {
        if (isClock() && call.argument(argument).type().kind() == TypeKind.STRING) {
            call.cast(argument, new TimeType(TimestampType.MAX_PRECISION));
        }
        TypeKind kind = call.kind(argument);
        if (kind == TypeKind.TIME && !isClock()) {
            throw new SkiffException(ErrorCode.TYPE_MISMATCH, "A TIME has no " + this);
        }
        call.returns(SimpleType.BIGINT);
        if (!TypeRules.isDateTime(kind) || this == NANOSECOND) {
            return call.eachRow(row -> of(row, argument));
        }
        if (kind != TypeKind.DATE || isClock()) {
            call.cast(argument, TypeRules.TIMESTAMP);
        }
        return call.kernel(invocation -> invocation.result(apply(invocation.expanded(argument), invocation.size())));
    }

    private boolean isClock() {
        return compareTo(HOUR) >= 0;
    }

    private long[] apply(FlatVector values, int size) {
        long[] results = new long[size];
        if (isClock()) {
            long[] micros = ((LongVector) values).values();
            for (int i = 0; i < size; i++) {
                results[i] = ofMicros(Math.floorMod(micros[i], Temporals.MICROS_PER_DAY));
            }
            return results;
        }
        int[] days = values instanceof IntVector dates
                ? dates.values()
                : CivilDays.ofMicros(((LongVector) values).values(), size);
        for (int i = 0; i < size; i++) {
            results[i] = this == YEAR ? CivilDays.year(days[i]) : ofDay(days[i]);
        }
        return results;
    }

    private long ofDay(int day) {
        return switch (this) {
            case MILLENNIUM -> Math.floorDiv(CivilDays.year(day) + 999, 1000);
            case CENTURY -> Math.floorDiv(CivilDays.year(day) + 99, 100);
            case DECADE -> Math.floorDiv(CivilDays.year(day), 10);
            case ISOYEAR -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_BASED_YEAR);
            case QUARTER -> (CivilDays.month(day) + 2) / 3;
            case MONTH -> CivilDays.month(day);
            case WEEK -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> CivilDays.dayOfMonth(day);
            case DOY -> LocalDate.ofEpochDay(day).getDayOfYear();
            case DOW -> Math.floorMod(day + 4L, 7);
            case ISODOW -> Math.floorMod(day + 3L, 7) + 1L;
            case DAYOFWEEK -> Math.floorMod(day + 4L, 7) + 1L;
            default -> CivilDays.year(day);
        };
    }

    /** Of a time of day, or of what an interval has beyond whole days. */
    private long ofMicros(long micros) {
        return switch (this) {
            case HOUR -> micros / (60 * MICROS_PER_MINUTE);
            case MINUTE -> micros / MICROS_PER_MINUTE % 60;
            case SECOND -> micros % MICROS_PER_MINUTE / 1_000_000;
            case MILLISECOND -> micros % MICROS_PER_MINUTE / 1000;
            case MICROSECOND -> micros % MICROS_PER_MINUTE;
            default -> micros % MICROS_PER_MINUTE * 1000;
        };
    }

    private long of(Row row, int argument) {
        TypeKind kind = row.type(argument).kind();
        if (!kind.isInterval()) {
            long nanos = row.wallClock(argument).toLocalTime().toNanoOfDay();
            return ofMicros(nanos / 1000) + (this == NANOSECOND ? nanos % 1000 : 0);
        }
        long months = kind == TypeKind.INTERVAL_MONTHS ? row.integer(argument) : 0;
        long micros = kind == TypeKind.INTERVAL_MICROS ? row.bigint(argument) : 0;
        long days = row.type(argument) == SimpleType.INTERVAL_HOURS ? 0 : micros / Temporals.MICROS_PER_DAY;
        return switch (this) {
            case MILLENNIUM, CENTURY, DECADE, YEAR ->
                months / DateUnit.valueOf(name()).length();
            case MONTH -> months % 12;
            case DAY -> days;
            case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND, NANOSECOND ->
                ofMicros(micros - days * Temporals.MICROS_PER_DAY);
            default -> throw row.invalid("an interval has no " + this);
        };
    }

    /** A wall-clock reading counts as if it were in UTC; a year has 365.25 days and a month 30. */
    private static double epoch(Row row, int argument) {
        Object value = row.value(argument);
        if (value instanceof Period) {
            int years = row.integer(argument) / 12;
            return 86_400 * (years * 365.25 + row.integer(argument) % 12 * 30);
        }
        Instant instant =
                value instanceof Duration span ? Instant.EPOCH.plus(span) : Temporals.instant(value, ZoneOffset.UTC);
        // A count of microseconds below 2^53 is exact as a double, and so its quotient is rounded only once.
        boolean exact = instant.getNano() % 1000 == 0 && Math.abs(instant.getEpochSecond()) < 1L << 33;
        return exact
                ? (double) (instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000) / 1e6
                : new BigDecimal(Timestamps.toNanos(instant), 9).doubleValue();
    }
}
