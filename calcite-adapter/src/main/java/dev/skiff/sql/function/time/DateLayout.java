package dev.skiff.sql.function.time;

import dev.skiff.storage.type.TypeKind;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;

/** Writes and reads dates and times by one compiled pattern. */
public record DateLayout(DateTimeFormatter formatter) {
    public static DateLayout ofJava(String pattern) {
        return new DateLayout(DatePatterns.JAVA.formatter(pattern, false));
    }

    public String format(Object value, ZoneId zone) {
        if (value instanceof Instant instant) {
            return formatter.format(instant.atZone(zone));
        }
        // A reading that the zone skips must not be moved, so it gets the zone's offset and not its rules.
        LocalDateTime clock = Temporals.wallClock(value, zone);
        return formatter.format(clock.atZone(zone.getRules().getOffset(clock)));
    }

    /**
     * Fields that the pattern leaves out are those of 1970-01-01 00:00. A text with a zone gives an instant, unless a
     * date is wanted.
     *
     * @throws DateTimeException if the text does not fit
     */
    public Object parse(String text, TypeKind wanted) {
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text.strip());
        } catch (DateTimeParseException e) {
            Throwable cause = e.getCause();
            throw new DateTimeException(
                    cause != null
                            ? cause.getMessage()
                            : "the text departs from the pattern at character " + (e.getErrorIndex() + 1),
                    e);
        }
        LocalDateTime clock = date(parsed)
                .atTime(
                        field(parsed, ChronoField.HOUR_OF_DAY, field(parsed, ChronoField.HOUR_OF_AMPM, 0)),
                        field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
                        field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
                        field(parsed, ChronoField.NANO_OF_SECOND, 0));
        ZoneId zone = parsed.query(TemporalQueries.zone());
        return zone == null || wanted == TypeKind.DATE
                ? clock
                : clock.atZone(zone).toInstant();
    }

    private static LocalDate date(TemporalAccessor parsed) {
        LocalDate complete = parsed.query(TemporalQueries.localDate());
        if (complete != null) {
            return complete;
        }
        if (parsed.isSupported(IsoFields.WEEK_BASED_YEAR)) {
            if (parsed.isSupported(ChronoField.MONTH_OF_YEAR)) {
                throw new DateTimeException("the year of a week does not go with a month");
            }
            // The fourth of January always lies in the first week.
            LocalDate first = LocalDate.of(field(parsed, IsoFields.WEEK_BASED_YEAR, 1970), 1, 4)
                    .with(DayOfWeek.MONDAY);
            int week = field(parsed, IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1);
            first.range(IsoFields.WEEK_OF_WEEK_BASED_YEAR).checkValidValue(week, IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            return first.plusWeeks(week - 1L);
        }
        boolean hasWeek = parsed.isSupported(IsoFields.WEEK_OF_WEEK_BASED_YEAR)
                || parsed.isSupported(WeekFields.SUNDAY_START.weekOfWeekBasedYear());
        if (hasWeek && !parsed.isSupported(ChronoField.DAY_OF_MONTH)) {
            throw new DateTimeException("a week gives a date only with the year of its week, as in IYYY-IW");
        }
        int year = field(parsed, ChronoField.YEAR, field(parsed, ChronoField.YEAR_OF_ERA, 1970));
        if (parsed.isSupported(ChronoField.DAY_OF_YEAR)) {
            return LocalDate.ofYearDay(year, parsed.get(ChronoField.DAY_OF_YEAR));
        }
        int firstMonth = 3 * field(parsed, IsoFields.QUARTER_OF_YEAR, 1) - 2;
        return LocalDate.of(
                year, field(parsed, ChronoField.MONTH_OF_YEAR, firstMonth), field(parsed, ChronoField.DAY_OF_MONTH, 1));
    }

    private static int field(TemporalAccessor parsed, TemporalField field, int absent) {
        return parsed.isSupported(field) ? field.range().checkValidIntValue(parsed.getLong(field), field) : absent;
    }
}
