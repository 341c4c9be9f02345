package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.time.format.TextStyle;
import java.util.Locale;

/** The present moment, and the parts of dates and times. An instant is seen in the connection's time zone. */
public enum DatePartFunction implements ScalarFunction {
    CURRENT_TIMESTAMP(
            "current_timestamp, now, transaction_timestamp, statement_timestamp, proctime(precision INT?) TIMESTAMP_LTZ",
            "The instant at which the statement started.",
            "now() = CURRENT_TIMESTAMP => true"),
    LOCALTIMESTAMP("localtimestamp(precision INT?) TIMESTAMP", "That instant on the wall clock.", "LOCALTIMESTAMP"),
    CURRENT_DATE("current_date, curdate, today() DATE", "Its date.", "CURRENT_DATE"),
    CURRENT_TIME("current_time, localtime, curtime(precision INT?) TIME", "Its time of day.", "CURRENT_TIME"),
    EXTRACT(
            "extract, date_part, datepart(field STRING, value DATETIME) NUMBER; (field STRING, value TIME) NUMBER; (field STRING, value INTERVAL) NUMBER",
            "Also `EXTRACT(field FROM value)`. The fields are millennium, century, decade, year, isoyear, quarter, month, week (ISO), day, doy, dow (Sunday is 0), isodow, hour, minute, second (with its fraction), millisecond, microsecond, nanosecond (these three with the seconds) and epoch.",
            "EXTRACT(DOY FROM DATE '2024-02-29') => 60"),
    YEAR("year(value DATETIME) BIGINT; (value INTERVAL) BIGINT", "The year.", "year(DATE '2024-02-29') => 2024"),
    QUARTER("quarter(value DATETIME) BIGINT", "The quarter, 1 to 4.", "quarter(DATE '2024-02-29') => 1"),
    MONTH(
            "month(value DATETIME) BIGINT; (value INTERVAL) BIGINT",
            "The month, 1 to 12.",
            "month(DATE '2024-02-29') => 2"),
    WEEK("week, weekofyear(value DATETIME) BIGINT", "The ISO week, 1 to 53.", "week(DATE '2021-01-03') => 53"),
    DAY(
            "day, dayofmonth(value DATETIME) BIGINT; (value INTERVAL) BIGINT",
            "The day of the month.",
            "day(DATE '2024-02-29') => 29"),
    DOY("dayofyear(value DATETIME) BIGINT", "The day of the year.", "dayofyear(DATE '2024-12-31') => 366"),
    DAYOFWEEK(
            "dayofweek(value DATETIME) BIGINT",
            "The day of the week; Sunday is 1.",
            "dayofweek(DATE '2024-02-29') => 5"),
    ISODOW("isodow(value DATETIME) BIGINT", "The day of the week; Monday is 1.", "isodow(DATE '2024-02-29') => 4"),
    WEEKDAY("weekday(value DATETIME) BIGINT", "The day of the week; Monday is 0.", "weekday(DATE '2024-02-29') => 3"),
    HOUR(
            "hour(value DATETIME) BIGINT; (value TIME) BIGINT; (value INTERVAL) BIGINT",
            "The hour.",
            "hour(TIME '13:45:30') => 13"),
    MINUTE(
            "minute(value DATETIME) BIGINT; (value TIME) BIGINT; (value INTERVAL) BIGINT",
            "The minute.",
            "minute(TIME '13:45:30') => 45"),
    SECOND(
            "second(value DATETIME) BIGINT; (value TIME) BIGINT; (value INTERVAL) BIGINT",
            "The whole seconds.",
            "second(TIME '13:45:30.5') => 30"),
    DAYNAME("dayname(value DATETIME) STRING", "The English name of the day.", "dayname(DATE '2024-02-29') => Thursday"),
    MONTHNAME(
            "monthname(value DATETIME) STRING",
            "The English name of the month.",
            "monthname(DATE '2024-02-29') => February"),
    EPOCH(
            "epoch(value DATETIME) DOUBLE; (value INTERVAL) DOUBLE",
            "The seconds since 1970. A timestamp without a zone counts as UTC.",
            "epoch(DATE '1970-01-02') => 86400.0");

    private final Declaration declaration;

    DatePartFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.DATE_TIME, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case CURRENT_TIMESTAMP, LOCALTIMESTAMP ->
                now(call, new TimestampType(precision(call), this == CURRENT_TIMESTAMP));
            case CURRENT_DATE -> now(call, SimpleType.DATE);
            case CURRENT_TIME -> now(call, new TimeType(precision(call)));
            case EXTRACT -> DateField.named(call.literalText(0)).bindExactly(call, 1);
            case EPOCH -> DateField.EPOCH.bindExactly(call, 0);
            case WEEKDAY -> call.eachRow(row -> row.date(0).getDayOfWeek().getValue() - 1L);
            case DAYNAME -> call.eachRow(row -> row.date(0).getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US));
            case MONTHNAME -> call.eachRow(row -> row.date(0).getMonth().getDisplayName(TextStyle.FULL, Locale.US));
            default -> DateField.valueOf(name()).bind(call, 0);
        };
    }

    private static BoundFunction now(Binding call, DataType type) {
        return call.returns(type)
                .varies(Volatility.PER_STATEMENT)
                .eachRow(row -> Temporals.convert(row.environment().now(), type, row.zone()));
    }

    private static int precision(Binding call) {
        if (call.count() == 1 && !(call.argument(0).constant() instanceof Integer)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "The precision of the current time must be an integer literal");
        }
        return call.count() == 1 && call.argument(0).constant() instanceof Integer digits
                ? Math.max(0, Math.min(TimestampType.MAX_PRECISION, digits))
                : TypeRules.TIMESTAMP.precision();
    }
}
