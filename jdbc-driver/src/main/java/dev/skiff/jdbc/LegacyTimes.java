package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the date classes of {@code java.sql}. Those count in the Julian calendar before
 * 1582 and know no local mean time, so conversions go by the fields that a person reads, not by the milliseconds. The
 * zone is the given calendar's, or else the JVM's.
 */
final class LegacyTimes {
    /** Since then both kinds of class agree on what an instant looks like, in every zone. */
    private static final Instant AGREED_SINCE =
            LocalDate.of(1900, 1, 2).atStartOfDay().toInstant(ZoneOffset.UTC);

    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int SECONDS_PER_DAY = 86_400;

    private LegacyTimes() {}

    static Date toDate(LocalDate date, @Nullable Calendar calendar) {
        Date result = needsNoCalendar(date.getYear(), calendar)
                ? Date.valueOf(date)
                : new Date(millisOf(date.atStartOfDay(), calendar));
        if (!(hasFields(result, date.toEpochDay() * SECONDS_PER_DAY, calendar)
                || toWallClock(result, calendar).toLocalDate().equals(date))) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "java.sql.Date has no day " + date + " in this zone; read it as a LocalDate or a string");
        }
        return result;
    }

    static Time toTime(LocalTime time, @Nullable Calendar calendar) {
        return new Time(millisOf(time.atDate(LocalDate.EPOCH), calendar));
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano")
    static Timestamp toTimestamp(LocalDateTime wallClock, @Nullable Calendar calendar) {
        Timestamp timestamp;
        if (needsNoCalendar(wallClock.getYear(), calendar)) {
            timestamp = Timestamp.valueOf(wallClock);
        } else {
            timestamp = new Timestamp(millisOf(wallClock, calendar));
            timestamp.setNanos(wallClock.getNano());
        }
        return hasFields(timestamp, wallClock.toEpochSecond(ZoneOffset.UTC), calendar)
                        || toWallClock(timestamp, calendar).equals(wallClock)
                ? timestamp
                : new SkippedTimestamp(timestamp, wallClock);
    }

    static Timestamp toTimestamp(Instant instant) {
        return instant.isBefore(AGREED_SINCE)
                ? toTimestamp(LocalDateTime.ofInstant(instant, ZoneId.systemDefault()), null)
                : Timestamp.from(instant);
    }

    @SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano"})
    static LocalDateTime toWallClock(java.util.Date value, @Nullable Calendar calendar) {
        if (value instanceof SkippedTimestamp skipped) {
            if (skipped.getTime() == millisOf(skipped.reading(), calendar)
                    && skipped.getNanos() == skipped.reading().getNano()) {
                return skipped.reading();
            }
        } else if (calendar == null
                && value instanceof Timestamp exact
                && exact.getTime() >= AGREED_SINCE.toEpochMilli()) {
            return exact.toLocalDateTime();
        }
        Calendar fields = blank(calendar);
        fields.setTimeInMillis(value.getTime());
        int year = fields.get(Calendar.YEAR);
        // A Julian 29 February may not exist in the Gregorian calendar; counting the days on gives 1 March.
        return LocalDate.of(
                        fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        fields.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        fields.get(Calendar.HOUR_OF_DAY),
                        fields.get(Calendar.MINUTE),
                        fields.get(Calendar.SECOND),
                        nanosOf(value, fields));
    }

    @SuppressWarnings("JavaUtilDate")
    static Instant toInstant(java.util.Date value) {
        Instant instant = value instanceof Timestamp exact ? exact.toInstant() : Instant.ofEpochMilli(value.getTime());
        return instant.isBefore(AGREED_SINCE)
                ? toWallClock(value, null).atZone(ZoneId.systemDefault()).toInstant()
                : instant;
    }

    /** The JDK's own conversions are quicker, but know only the JVM's zone, and no year before the first. */
    private static boolean needsNoCalendar(int year, @Nullable Calendar calendar) {
        return calendar == null && year > 1900 && year <= 9999;
    }

    /** A quick proof, for the usual case, that the value reads as the wall clock with that many seconds since 1970. */
    @SuppressWarnings({"JavaUtilDate", "deprecation"})
    private static boolean hasFields(java.util.Date value, long seconds, @Nullable Calendar calendar) {
        long instant = Math.floorDiv(value.getTime(), 1000);
        return calendar == null
                && instant >= AGREED_SINCE.getEpochSecond()
                && instant - value.getTimezoneOffset() * 60L == seconds;
    }

    private static int nanosOf(java.util.Date value, Calendar fields) {
        return value instanceof Timestamp exact ? exact.getNanos() : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI;
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano")
    private static long millisOf(LocalDateTime wallClock, @Nullable Calendar calendar) {
        Calendar fields = blank(calendar);
        // A lenient calendar takes the year 0 as 1 BC, as java.time does.
        fields.set(
                wallClock.getYear(),
                wallClock.getMonthValue() - 1,
                wallClock.getDayOfMonth(),
                wallClock.getHour(),
                wallClock.getMinute(),
                wallClock.getSecond());
        return fields.getTimeInMillis() + wallClock.getNano() / NANOS_PER_MILLI;
    }

    private static Calendar blank(@Nullable Calendar calendar) {
        Calendar fields = new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
        fields.clear();
        return fields;
    }
}
