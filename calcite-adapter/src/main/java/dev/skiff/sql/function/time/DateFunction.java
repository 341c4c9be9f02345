package dev.skiff.sql.function.time;

import dev.skiff.sql.function.cast.TextValues;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.Locale;

/** Moves, rounds and measures dates and times. */
public enum DateFunction implements ScalarFunction {
    DATE_TRUNC(
            "date_trunc, datetrunc(unit STRING, value DATETIME) DATETIME; (unit STRING, value TIME) TIME",
            "The start of the unit that holds the value, as a timestamp. The units are millennium, century, decade, year, quarter, month, week (from Monday), day, hour, minute, second, millisecond and microsecond.",
            "date_trunc('month', TIMESTAMP '2024-02-29 13:45:30') => 2024-02-01 00:00:00"),
    DATE_FLOOR(
            "date_floor(unit STRING, value DATETIME) DATETIME; (unit STRING, value TIME) TIME",
            "As `date_trunc`, but a date stays a date. Also `FLOOR(value TO unit)`.",
            "date_floor('week', DATE '2024-02-29') => 2024-02-26"),
    DATE_CEIL(
            "date_ceil(unit STRING, value DATETIME) DATETIME; (unit STRING, value TIME) TIME",
            "The first start of a unit that is not before the value. Also `CEIL(value TO unit)`.",
            "CEIL(DATE '2024-02-29' TO MONTH) => 2024-03-01"),
    TIME_BUCKET(
            "time_bucket, date_bin(width INTERVAL, value DATETIME, origin DATETIME?) DATETIME",
            "The start of the bucket that holds the value. Buckets are counted from the origin, by default Monday 2000-01-03, or 2000-01-01 for months.",
            "time_bucket(INTERVAL '15' MINUTE, TIMESTAMP '2024-02-29 13:50:00') => 2024-02-29 13:45:00"),
    DATE_ADD(
            "date_add, dateadd, timestampadd, adddate(value DATETIME, days INT) DATETIME; (value DATETIME, span INTERVAL) DATETIME; (unit STRING, count BIGINT, value DATETIME) DATETIME; (unit STRING, count BIGINT, value TIME) TIME",
            "The value moved by days, an interval or a number of units. Adding months stops at the end of a shorter month.",
            "timestampadd(MONTH, 1, DATE '2024-01-31') => 2024-02-29"),
    DATE_SUB(
            "date_sub, subdate(value DATETIME, days INT) DATETIME; (value DATETIME, span INTERVAL) DATETIME",
            "The value moved back.",
            "date_sub(DATE '2024-03-01', 1) => 2024-02-29"),
    ADD_MONTHS(
            "add_months(value DATETIME, months INT) DATETIME",
            "The value moved by months.",
            "add_months(DATE '2024-03-31', -1) => 2024-02-29"),
    DATEDIFF(
            "datediff, date_diff(end DATETIME, start DATETIME) BIGINT; (unit STRING, start DATETIME, end DATETIME) BIGINT; (unit STRING, start TIME, end TIME) BIGINT",
            "The days between two dates, or how many starts of the unit are crossed.",
            "datediff('year', DATE '2023-12-31', DATE '2024-01-01') => 1"),
    TIMESTAMPDIFF(
            "timestampdiff(unit STRING, start DATETIME, end DATETIME) BIGINT; (unit STRING, start TIME, end TIME) BIGINT",
            "The number of complete units between the two.",
            "timestampdiff(YEAR, DATE '2023-12-31', DATE '2024-01-01') => 0"),
    MONTHS_BETWEEN(
            "months_between(end DATETIME, start DATETIME) DOUBLE",
            "The months between the two; a day is a 31st, unless both are on the same or the last day of their months.",
            "months_between(DATE '2024-03-31', DATE '2024-02-29') => 1.0"),
    AGE(
            "age(end DATETIME, start DATETIME?) INTERVAL",
            "The years, months, days and time from the start to the end; with one argument, from that to the start of today.",
            "age(DATE '2024-03-15', DATE '1990-01-20') => 34 years 1 month 26 days"),
    LAST_DAY(
            "last_day(value DATETIME) DATE",
            "The last day of the value's month.",
            "last_day(DATE '2024-02-10') => 2024-02-29"),
    NEXT_DAY(
            "next_day(value DATETIME, weekday STRING) DATE",
            "The first later date that is this day of the week.",
            "next_day(DATE '2024-02-29', 'Mon') => 2024-03-04"),
    MAKE_DATE(
            "make_date(year INT, month INT, day INT) DATE",
            "A date from its parts.",
            "make_date(2024, 2, 29) => 2024-02-29"),
    MAKE_TIME(
            "make_time(hour INT, minute INT, second DOUBLE) TIME",
            "A time from its parts.",
            "make_time(13, 45, 30.5) => 13:45:30.5"),
    MAKE_TIMESTAMP(
            "make_timestamp, make_timestamp_ntz(year INT, month INT, day INT, hour INT, minute INT, second DOUBLE) TIMESTAMP",
            "A timestamp from its parts. The second 60 is the start of the next minute.",
            "make_timestamp(2024, 2, 29, 13, 45, 30) => 2024-02-29 13:45:30"),
    TIMEZONE(
            "timezone(zone STRING, value DATETIME) DATETIME",
            "`value AT TIME ZONE zone`: the instant of a wall-clock reading in the zone, or the reading there of an instant.",
            "timezone('UTC', timezone('Asia/Tokyo', TIMESTAMP '2024-01-01 09:00:00')) => 2024-01-01 00:00:00"),
    CONVERT_TZ(
            "convert_tz(value DATETIME, from STRING, to STRING) TIMESTAMP",
            "A wall-clock reading in one zone as the reading in another.",
            "convert_tz('2024-01-01 09:00:00', 'Asia/Tokyo', 'UTC') => 2024-01-01 00:00:00"),
    FROM_UTC_TIMESTAMP(
            "from_utc_timestamp(value DATETIME, zone STRING) TIMESTAMP",
            "`convert_tz` from UTC.",
            "from_utc_timestamp('2024-01-01', '+05:30') => 2024-01-01 05:30:00"),
    TO_UTC_TIMESTAMP(
            "to_utc_timestamp(value DATETIME, zone STRING) TIMESTAMP",
            "`convert_tz` to UTC.",
            "to_utc_timestamp('2024-07-01', 'Europe/Oslo') => 2024-06-30 22:00:00");

    private final Declaration declaration;

    DateFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.DATE_TIME, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case DATE_TRUNC ->
                DateTruncation.bind(
                        call.kind(1) == TypeKind.DATE ? call.cast(1, TypeRules.TIMESTAMP) : call, 0, 1, false);
            case DATE_FLOOR, DATE_CEIL -> DateTruncation.bind(call, 0, 1, this == DATE_CEIL);
            case TIME_BUCKET -> call.eachRow(row -> Temporals.convert(bucket(row), row.resultType(), row.zone()));
            case DATE_ADD, DATE_SUB -> call.count() == 3 ? addUnits(call) : add(call, this == DATE_ADD ? '+' : '-');
            case ADD_MONTHS -> dateIfText(call).eachRow(row -> Temporals.move(row, 0, DateUnit.MONTH, row.integer(1)));
            case DATEDIFF ->
                call.eachRow(row ->
                        row.count() == 2 ? ChronoUnit.DAYS.between(row.date(1), row.date(0)) : between(row, true));
            case TIMESTAMPDIFF -> call.eachRow(row -> between(row, false));
            case MONTHS_BETWEEN -> call.eachRow(row -> monthsBetween(row.wallClock(1), row.wallClock(0)));
            case AGE -> age(call.returns(MixedInterval.TYPE));
            case LAST_DAY -> call.eachRow(row -> row.date(0).with(TemporalAdjusters.lastDayOfMonth()));
            case NEXT_DAY -> call.eachRow(row -> row.date(0).with(TemporalAdjusters.next(weekday(row))));
            case MAKE_DATE -> call.eachRow(row -> Temporals.convert(date(row), SimpleType.DATE, row.zone()));
            case MAKE_TIME -> call.eachRow(row -> time(row, 0));
            case MAKE_TIMESTAMP -> call.eachRow(row -> Temporals.convert(timestamp(row), row.resultType(), row.zone()));
            case TIMEZONE ->
                call.returns(new TimestampType(
                                TypeRules.precision(call.type(1)), call.kind(1) != TypeKind.TIMESTAMP_LTZ))
                        .eachRow(row ->
                                Temporals.convert(row.value(1), row.resultType(), TextValues.zone(row.string(0))));
            case CONVERT_TZ -> call.eachRow(row -> changeZone(row, row.string(1), row.string(2)));
            case FROM_UTC_TIMESTAMP -> call.eachRow(row -> changeZone(row, "UTC", row.string(1)));
            case TO_UTC_TIMESTAMP -> call.eachRow(row -> changeZone(row, row.string(1), "UTC"));
        };
    }

    /** Where whole days or months are added, Spark's users write a date as a string and expect a date. */
    private static Binding dateIfText(Binding call) {
        return call.argument(0).type().kind() == TypeKind.STRING ? call.cast(0, SimpleType.DATE) : call;
    }

    private static BoundFunction add(Binding call, char operator) {
        if (call.kind(1).isInterval()) {
            return DateArithmetic.bind(operator, call);
        }
        long sign = operator == '+' ? 1 : -1;
        return dateIfText(call).eachRow(row -> Temporals.move(row, 0, DateUnit.DAY, sign * row.integer(1)));
    }

    private static BoundFunction addUnits(Binding call) {
        DateUnit unit = DateUnit.named(call.literalText(0));
        DataType type = call.type(2);
        int needed = unit == DateUnit.NANOSECOND ? 9 : 6;
        int precision = Math.max(
                TypeRules.precision(type), !unit.isMonths() && unit.length() < DateUnit.SECOND.length() ? needed : 0);
        if (type.kind() == TypeKind.TIME) {
            type = new TimeType(precision);
        } else if (!unit.isWholeDays()) {
            type = new TimestampType(precision, type.kind() == TypeKind.TIMESTAMP_LTZ);
        }
        return call.returns(type).eachRow(row -> Temporals.move(row, 2, unit, row.bigint(1)));
    }

    private static long between(Row row, boolean boundaries) {
        DateUnit unit = row.unit(0);
        LocalDateTime start = row.wallClock(1);
        LocalDateTime end = row.wallClock(2);
        if (!unit.isWholeDays() && (row.value(1) instanceof Instant || row.value(2) instanceof Instant)) {
            end = start.plus(Duration.between(
                    Temporals.instant(row.value(1), row.zone()), Temporals.instant(row.value(2), row.zone())));
        }
        return boundaries ? unit.between(unit.truncate(start), unit.truncate(end)) : unit.between(start, end);
    }

    private static BoundFunction age(Binding call) {
        if (call.count() == 2) {
            return call.eachRow(row -> MixedInterval.age(row.wallClock(0), row.wallClock(1)));
        }
        return call.varies(Volatility.PER_STATEMENT)
                .eachRow(row -> MixedInterval.age(
                        LocalDate.ofInstant(row.environment().now(), row.zone()).atStartOfDay(), row.wallClock(0)));
    }

    private static double monthsBetween(LocalDateTime start, LocalDateTime end) {
        long months = ChronoUnit.MONTHS.between(YearMonth.from(start), YearMonth.from(end));
        if (start.getDayOfMonth() == end.getDayOfMonth()
                || (start.plusDays(1).getDayOfMonth() == 1 && end.plusDays(1).getDayOfMonth() == 1)) {
            return (double) months;
        }
        long seconds = 86_400L * (end.getDayOfMonth() - start.getDayOfMonth())
                + end.toLocalTime().toSecondOfDay()
                - start.toLocalTime().toSecondOfDay();
        return Math.rint(((double) months + (double) seconds / (31 * 86_400)) * 1e8) / 1e8;
    }

    private static Object bucket(Row row) {
        boolean months = row.type(0).kind() == TypeKind.INTERVAL_MONTHS;
        long width = row.intervalLength(0);
        if (width <= 0) {
            throw row.invalid("the width must be positive");
        }
        DateUnit unit = months ? DateUnit.MONTH : DateUnit.MICROSECOND;
        LocalDateTime origin = row.count() > 2
                ? row.wallClock(2)
                : LocalDate.of(2000, 1, months ? 1 : 3).atStartOfDay();
        LocalDateTime value = row.wallClock(1);
        long elapsed = unit.between(origin, value);
        elapsed -= unit.add(origin, elapsed).isAfter(value) ? 1 : 0;
        LocalDateTime start = unit.add(origin, elapsed - Math.floorMod(elapsed, width));
        if (row.value(1) instanceof Instant instant && !months && width < Temporals.MICROS_PER_DAY) {
            // Where the zone repeats an hour, the bucket starts in the same pass through it as the value lies in.
            return ZonedDateTime.ofLocal(
                            start, row.zone(), row.zone().getRules().getOffset(instant))
                    .toInstant();
        }
        return row.value(1) instanceof Instant ? start.atZone(row.zone()).toInstant() : start;
    }

    private static DayOfWeek weekday(Row row) {
        String name = row.string(1).strip().toUpperCase(Locale.ROOT);
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> name.length() >= 2 && day.name().startsWith(name))
                .findFirst()
                .orElseThrow(() -> row.invalid("that is no day of the week"));
    }

    private static LocalDate date(Row row) {
        return LocalDate.of(row.integer(0), row.integer(1), row.integer(2));
    }

    static LocalDateTime timestamp(Row row) {
        return row.real(5) == 60
                ? date(row).atTime(row.integer(3), row.integer(4)).plusMinutes(1)
                : date(row).atTime(time(row, 3));
    }

    private static LocalTime time(Row row, int first) {
        double seconds = row.real(first + 2);
        if (!(seconds >= 0 && seconds < 60)) {
            throw new DateTimeException("the seconds must be from 0 to below 60");
        }
        // Rounding must not reach the next minute, which for 23:59 would be the start of the same day.
        long micros = Math.min(Math.round(seconds * 1e6), 59_999_999);
        return LocalTime.of(row.integer(first), row.integer(first + 1)).plus(micros, ChronoUnit.MICROS);
    }

    private static Object changeZone(Row row, String from, String to) {
        return Temporals.convert(
                Temporals.instant(row.value(0), TextValues.zone(from)), row.resultType(), TextValues.zone(to));
    }
}
