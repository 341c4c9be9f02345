package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.number.NumberPattern;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** Dates and times to and from text, and counts since 1970. */
public enum DateTextFunction implements ScalarFunction {
    DATE_FORMAT(
            "date_format(value DATETIME, pattern STRING) STRING; (value TIME, pattern STRING) STRING",
            "As text, by a pattern of `java.time`, as in Flink and Spark.",
            "date_format(DATE '2024-02-29', 'dd MMM yyyy') => 29 Feb 2024"),
    TO_CHAR(
            "to_char(value DATETIME, pattern STRING) STRING; (value TIME, pattern STRING) STRING;"
                    + " (value NUMBER, pattern STRING) STRING",
            "As text, by PostgreSQL's patterns: YYYY, YY, IYYY, Q, MM, Mon, Month, IW, DDD, DD, D, ID, Dy, Day, HH24, HH12, MI, SS, MS, US, AM, TZ, OF and the prefix FM. For numbers: 9, 0, commas, a point and FM.",
            "to_char(TIMESTAMP '2024-02-29 13:45:30', 'YYYY/MM/DD HH24:MI') => 2024/02/29 13:45"),
    STRFTIME(
            "strftime(value DATETIME, pattern STRING) STRING",
            "As text, by C's patterns.",
            "strftime(DATE '2024-02-29', '%d.%m.%Y') => 29.02.2024"),
    STRPTIME(
            "strptime(text STRING, pattern STRING) TIMESTAMP",
            "Reads a timestamp by C's patterns.",
            "strptime('29.02.2024', '%d.%m.%Y') => 2024-02-29 00:00:00"),
    TO_DATE(
            "to_date, date(value DATE) DATE; (text STRING, pattern STRING) DATE",
            "Reads a date. The pattern is Java's, unless it has one of PostgreSQL's YY, DD, MI and HH24.",
            "to_date('29/02/2024', 'DD/MM/YYYY') => 2024-02-29"),
    TO_TIMESTAMP(
            "to_timestamp(value DATETIME) DATETIME; (text STRING, pattern STRING) TIMESTAMP; (seconds NUMBER) TIMESTAMP_LTZ",
            "Reads a timestamp in the same way, or gives the instant so many seconds after 1970.",
            "to_timestamp('29.02.2024 13:45', 'dd.MM.yyyy HH:mm') => 2024-02-29 13:45:00"),
    TO_TIMESTAMP_LTZ(
            "to_timestamp_ltz(count NUMBER, digits INT?) TIMESTAMP_LTZ",
            "The instant so many seconds (0 digits), milliseconds (3, the default) or microseconds (6) after 1970.",
            "epoch(to_timestamp_ltz(1500, 3)) => 1.5"),
    TIMESTAMP_SECONDS(
            "timestamp_seconds(count NUMBER) TIMESTAMP_LTZ",
            "The instant so many seconds after 1970.",
            "epoch(timestamp_seconds(60)) => 60.0"),
    TIMESTAMP_MILLIS(
            "timestamp_millis(count NUMBER) TIMESTAMP_LTZ",
            "The instant so many milliseconds after 1970.",
            "epoch(timestamp_millis(60)) => 0.06"),
    TIMESTAMP_MICROS(
            "timestamp_micros(count NUMBER) TIMESTAMP_LTZ",
            "The instant so many microseconds after 1970.",
            "unix_micros(timestamp_micros(60)) => 60"),
    FROM_UNIXTIME(
            "from_unixtime(seconds NUMBER, pattern STRING?) STRING",
            "That instant as text, by a pattern of `java.time`.",
            "from_unixtime(1720000000, 'yyyy-MM') => 2024-07"),
    UNIX_TIMESTAMP(
            "unix_timestamp, to_unix_timestamp, unix_seconds(value DATETIME?) BIGINT; (text STRING, pattern STRING) BIGINT",
            "The whole seconds from 1970 to now or to the value, which is read in the connection's zone.",
            "unix_timestamp(to_timestamp(90.5)) => 90"),
    UNIX_MILLIS(
            "unix_millis(value DATETIME) BIGINT",
            "The same in milliseconds.",
            "unix_millis(to_timestamp(90.5)) => 90500"),
    UNIX_MICROS(
            "unix_micros(value DATETIME) BIGINT",
            "The same in microseconds.",
            "unix_micros(to_timestamp(1)) => 1000000"),
    EPOCH_MS(
            "epoch_ms(value DATETIME) BIGINT; (count BIGINT) TIMESTAMP",
            "The milliseconds since 1970, or the reverse. A timestamp without a zone counts as UTC.",
            "epoch_ms(86400000) => 1970-01-02 00:00:00"),
    UNIX_DATE("unix_date(value DATE) INT", "The days since 1970.", "unix_date(DATE '1970-01-03') => 2"),
    DATE_FROM_UNIX_DATE(
            "date_from_unix_date(days INT) DATE",
            "The date so many days after 1970.",
            "date_from_unix_date(2) => 1970-01-03"),
    CURRENT_TIMEZONE("current_timezone() STRING", "The connection's time zone.", "current_timezone()");

    private final Declaration declaration;

    DateTextFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.DATE_TIME, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        boolean zoned = this != TO_DATE && this != EPOCH_MS && this != UNIX_DATE && this != DATE_FROM_UNIX_DATE;
        call.varies(zoned ? Volatility.PER_STATEMENT : Volatility.NEVER_CHANGES);
        return call.eachRow(
                switch (this) {
                    case DATE_FORMAT -> row -> format(row, row.value(0), DatePatterns.JAVA);
                    case TO_CHAR ->
                        row -> row.value(0) instanceof Number number
                                ? row.remember(row.string(1), () -> NumberPattern.parse(row.string(1)))
                                        .format(Decimals.of(number))
                                : format(row, row.value(0), DatePatterns.POSTGRESQL);
                    case STRFTIME -> row -> format(row, row.value(0), DatePatterns.C);
                    case STRPTIME -> row -> result(row, parse(row, DatePatterns.C));
                    case TO_DATE, TO_TIMESTAMP ->
                        row -> result(row, row.value(0) instanceof Number ? sinceEpoch(row, 0) : read(row));
                    case TO_TIMESTAMP_LTZ -> row -> result(row, sinceEpoch(row, row.integer(1, 3)));
                    case TIMESTAMP_SECONDS -> row -> result(row, sinceEpoch(row, 0));
                    case TIMESTAMP_MILLIS -> row -> result(row, sinceEpoch(row, 3));
                    case TIMESTAMP_MICROS -> row -> result(row, sinceEpoch(row, 6));
                    case FROM_UNIXTIME -> row -> format(row, sinceEpoch(row, 0), DatePatterns.JAVA);
                    case UNIX_TIMESTAMP -> row -> instant(row).getEpochSecond();
                    case UNIX_MILLIS -> row -> instant(row).toEpochMilli();
                    case UNIX_MICROS -> row -> Timestamps.toMicros(instant(row));
                    case EPOCH_MS ->
                        row -> row.value(0) instanceof Long
                                ? Temporals.convert(sinceEpoch(row, 3), row.resultType(), ZoneOffset.UTC)
                                : (Object) Temporals.instant(row.value(0), ZoneOffset.UTC)
                                        .toEpochMilli();
                    case UNIX_DATE -> row -> row.integer(0);
                    case DATE_FROM_UNIX_DATE -> row -> result(row, LocalDate.ofEpochDay(row.integer(0)));
                    case CURRENT_TIMEZONE ->
                        row -> row.zone().equals(ZoneOffset.UTC)
                                ? "UTC"
                                : row.zone().getId();
                });
    }

    private static Object result(Row row, Object value) {
        return Temporals.convert(value, row.resultType(), row.zone());
    }

    private static Instant instant(Row row) {
        return row.count() == 0 ? row.environment().now() : Temporals.instant(read(row), row.zone());
    }

    /** The first argument, which is text if a pattern follows it. */
    private static Object read(Row row) {
        return row.count() == 1 ? row.value(0) : parse(row, DatePatterns.javaOrPostgresql(row.string(1)));
    }

    private static Instant sinceEpoch(Row row, int digits) {
        if (digits < 0 || digits > TimestampType.MAX_PRECISION) {
            throw row.invalid("the digits must be 0 to 9");
        }
        return Timestamps.ofMicros(Decimals.of(row.value(0))
                .scaleByPowerOfTen(6 - digits)
                .setScale(0, RoundingMode.FLOOR)
                .longValueExact());
    }

    private static String format(Row row, Object value, DatePatterns style) {
        String pattern = row.string(1, "yyyy-MM-dd HH:mm:ss");
        return row.remember(pattern, () -> new DateLayout(style.formatter(pattern, false)))
                .format(value, row.zone());
    }

    private static Object parse(Row row, DatePatterns style) {
        String pattern = row.string(1);
        return row.remember(pattern, () -> new DateLayout(style.formatter(pattern, true)))
                .parse(row.string(0), row.resultType().kind());
    }
}
