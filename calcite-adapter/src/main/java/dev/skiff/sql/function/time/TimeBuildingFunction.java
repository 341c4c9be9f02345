package dev.skiff.sql.function.time;

import dev.skiff.sql.function.cast.TextValues;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.storage.type.SimpleType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Makes intervals and instants of their parts. As in Spark, a reading that a zone repeats is the earlier instant. */
public enum TimeBuildingFunction implements ScalarFunction {
    MAKE_INTERVAL(
            "make_interval(years INT?, months INT?, weeks INT?, days INT?, hours INT?, minutes INT?, seconds NUMBER?) INTERVAL",
            "An interval from its parts.",
            "make_interval(1, 2, 1, 0, 3) => 1 year 2 months 7 days 03:00:00"),
    MAKE_YM_INTERVAL(
            "make_ym_interval(years INT?, months INT?) INTERVAL",
            "An interval of months.",
            "make_ym_interval(1, -2) => 10 months"),
    MAKE_DT_INTERVAL(
            "make_dt_interval(days INT?, hours INT?, minutes INT?, seconds NUMBER?) INTERVAL",
            "An interval of days and time.",
            "make_dt_interval(1, 0, 90) => 1 day 01:30:00"),
    MAKE_TIMESTAMP_LTZ(
            "make_timestamp_ltz(year INT, month INT, day INT, hour INT, minute INT, second DOUBLE, zone STRING?) TIMESTAMP_LTZ",
            "The instant of a reading in the zone, by default the connection's. Of a repeated reading, the earlier.",
            "epoch(make_timestamp_ltz(1970, 1, 1, 9, 1, 0, 'Asia/Tokyo')) => 60.0"),
    CONVERT_TIMEZONE(
            "convert_timezone(to STRING, value DATETIME) TIMESTAMP; (from STRING, to STRING, value DATETIME) TIMESTAMP",
            "Such a reading as the one in another zone.",
            "convert_timezone('Asia/Tokyo', 'UTC', '2024-01-01 09:00:00') => 2024-01-01 00:00:00"),
    CLOCK_TIMESTAMP(
            "clock_timestamp, current_row_timestamp() TIMESTAMP_LTZ",
            "The instant at which the row is computed.",
            "clock_timestamp()");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " make_interval make_ym_interval make_dt_interval make_timestamp_ltz"
            + " convert_timezone clock_timestamp current_row_timestamp ";

    private final Declaration declaration;

    TimeBuildingFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.DATE_TIME, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case MAKE_INTERVAL ->
                call.returns(MixedInterval.TYPE)
                        .eachRow(row -> List.of(
                                months(row),
                                checked(Duration.ofDays(7L * row.integer(2, 0) + row.integer(3, 0))),
                                checked(time(row, 4))));
            case MAKE_YM_INTERVAL -> call.returns(SimpleType.INTERVAL_MONTHS).eachRow(TimeBuildingFunction::months);
            case MAKE_DT_INTERVAL ->
                call.returns(SimpleType.INTERVAL_MICROS)
                        .eachRow(row -> checked(time(row, 1).plusDays(row.integer(0, 0))));
            case MAKE_TIMESTAMP_LTZ ->
                call.eachRow(row -> read(
                        row, DateFunction.timestamp(row), row.count() > 6 ? zone(row, 6) : row.zone(), row.zone()));
            case CONVERT_TIMEZONE ->
                call.varies(Volatility.PER_STATEMENT)
                        .eachRow(row -> read(
                                row,
                                row.wallClock(row.count() - 1),
                                row.count() > 2 ? zone(row, 0) : row.zone(),
                                zone(row, row.count() - 2)));
            case CLOCK_TIMESTAMP ->
                call.varies(Volatility.PER_ROW).eachRow(row -> Instant.now().truncatedTo(ChronoUnit.MICROS));
        };
    }

    private static Period months(Row row) {
        return Period.ofMonths(Math.toIntExact(12L * row.integer(0, 0) + row.integer(1, 0)))
                .normalized();
    }

    /** Of the hours, minutes and seconds from an argument on. */
    private static Duration time(Row row, int first) {
        BigDecimal seconds = row.count() > first + 2 ? Decimals.of(row.value(first + 2)) : BigDecimal.ZERO;
        long micros =
                seconds.movePointRight(6).setScale(0, RoundingMode.HALF_UP).longValueExact();
        return Duration.of(micros, ChronoUnit.MICROS)
                .plusHours(row.integer(first, 0))
                .plusMinutes(row.integer(first + 1, 0));
    }

    /** An interval is kept as microseconds in a long. */
    private static Duration checked(Duration span) {
        return Duration.of(span.dividedBy(ChronoUnit.MICROS.getDuration()), ChronoUnit.MICROS);
    }

    private static ZoneId zone(Row row, int argument) {
        return TextValues.zone(row.string(argument));
    }

    private static Object read(Row row, LocalDateTime clock, ZoneId from, ZoneId to) {
        return Temporals.convert(clock.atZone(from).toInstant(), row.resultType(), to);
    }
}
