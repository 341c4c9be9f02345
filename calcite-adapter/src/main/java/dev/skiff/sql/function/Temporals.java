package dev.skiff.sql.function;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;

/** Moves between the scalars of dates, times and both kinds of timestamp, by way of the wall clock. */
final class Temporals {
    static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Timestamps in microseconds reach a little further, so no zone's offset can push a value out of a long. */
    static final int MAX_YEAR = 290_000;

    private Temporals() {}

    static LocalDateTime wallClock(Object value, ZoneId zone) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (value instanceof LocalTime time) {
            return time.atDate(LocalDate.EPOCH);
        }
        return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : (LocalDateTime) value;
    }

    static Instant instant(Object value, ZoneId zone) {
        return value instanceof Instant instant
                ? instant
                : wallClock(value, zone).atZone(zone).toInstant();
    }

    /** Any such scalar as one of the type. Digits that the type has no room for are dropped. */
    static Object convert(Object value, DataType type, ZoneId zone) {
        LocalDateTime clock = wallClock(value, zone);
        if (Math.abs(clock.getYear()) > MAX_YEAR) {
            throw new DateTimeException("the year " + clock.getYear() + " is out of range");
        }
        if (type instanceof TimestampType timestamp) {
            int excess = excessNanos(clock, timestamp.precision());
            return timestamp.localZone() ? instant(value, zone).minusNanos(excess) : clock.minusNanos(excess);
        }
        return type instanceof TimeType time
                ? clock.toLocalTime().minusNanos(excessNanos(clock, time.precision()))
                : clock.toLocalDate();
    }

    private static int excessNanos(LocalDateTime clock, int precision) {
        return (int) (clock.toLocalTime().toNanoOfDay() % Decimals.powerOfTen(9 - precision));
    }
}
