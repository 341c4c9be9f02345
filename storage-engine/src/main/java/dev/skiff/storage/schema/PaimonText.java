package dev.skiff.storage.schema;

import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The two ways in which Paimon prints a scalar, in the names of partitions and in system tables. */
public final class PaimonText {
    private PaimonText() {}

    /** The text of the value as Paimon holds it: a date as days since 1970, a time as milliseconds of the day. */
    public static String internal(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return Long.toString(date.toEpochDay());
        }
        if (value instanceof LocalTime time) {
            return Integer.toString(time.get(ChronoField.MILLI_OF_DAY));
        }
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, ZoneOffset.UTC).toString();
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
    }

    /** The text that Paimon's cast to a string gives. */
    public static String of(Object value, DataType type) {
        if (type instanceof TimestampType timestamp) {
            // Paimon takes the zone of the JVM, and folder names must match its own.
            LocalDateTime local = value instanceof Instant instant
                    ? LocalDateTime.ofInstant(instant, ZoneId.systemDefault())
                    : (LocalDateTime) value;
            return local.toLocalDate() + " " + clock(local.toLocalTime(), timestamp.precision());
        }
        if (type instanceof TimeType time) {
            // The fraction ends at its last digit that is not zero, but has at least one.
            LocalTime local = (LocalTime) value;
            int digits = time.precision();
            while (digits > 1 && local.toNanoOfDay() % (long) Math.pow(10, 10 - digits) == 0) {
                digits--;
            }
            return clock(local, digits);
        }
        if (value instanceof Bytes bytes) {
            return new String(bytes.array(), StandardCharsets.UTF_8);
        }
        return value instanceof LocalDate date ? date.toString() : internal(value);
    }

    private static String clock(LocalTime time, int digits) {
        String full = String.format(
                Locale.ROOT, "%02d:%02d:%02d.%09d", time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
        return full.substring(0, digits == 0 ? 8 : 9 + Math.min(digits, 9));
    }
}
