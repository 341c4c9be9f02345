package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;

/** Moves between the scalars of dates, times and both kinds of timestamp, by way of the wall clock. */
public final class Temporals {
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Timestamps in microseconds reach a little further, so no zone's offset can push a value out of a long. */
    static final int MAX_YEAR = 290_000;

    private Temporals() {}

    public static LocalDateTime wallClock(Object value, ZoneId zone) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (value instanceof LocalTime time) {
            return time.atDate(LocalDate.EPOCH);
        }
        return value instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : (LocalDateTime) value;
    }

    /** The days in a span, cut towards zero. */
    public static long wholeDays(Duration span) {
        return span.isNegative() ? -span.negated().toDays() : span.toDays();
    }

    /** As in PostgreSQL, a reading in an hour that the zone repeats is the later of its two instants. */
    static Instant instant(Object value, ZoneId zone) {
        return value instanceof Instant instant
                ? instant
                : wallClock(value, zone).atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }

    /** Any such scalar as one of the type. Digits that the type has no room for are dropped. */
    public static Object convert(Object value, DataType type, ZoneId zone) {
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

    /** Days and more move an argument's wall clock; hours and less are time that passes, whatever the zone does meanwhile. */
    static Object move(Row row, int argument, DateUnit unit, long count) {
        Object value = row.value(argument);
        if (count != 0) {
            value = value instanceof Instant instant && !unit.isWholeDays()
                    ? instant.plus(count, unit.fixedUnit())
                    : unit.add(row.wallClock(argument), count);
        }
        return convert(value, row.resultType(), row.zone());
    }

    private static int excessNanos(LocalDateTime clock, int precision) {
        return (int) (clock.toLocalTime().toNanoOfDay() % Decimals.powerOfTen(9 - precision));
    }
}
