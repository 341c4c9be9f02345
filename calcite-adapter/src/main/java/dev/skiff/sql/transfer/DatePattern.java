package dev.skiff.sql.transfer;

import dev.skiff.sql.transfer.FileOption.Use;
import dev.skiff.sql.transfer.convert.Spellings;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The option 'date-format': a Java pattern, without the slips that Java lets pass. */
public final class DatePattern {
    private static final String HOURS = "HkhKAN";

    private final String pattern;
    private final String letters;
    private final DateTimeFormatter formatter;

    DatePattern(String pattern, Use use) {
        this.pattern = pattern;
        letters = pattern.replaceAll("'[^']*'", "");
        try {
            // A strict parser takes yyyy only together with an era.
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .parseLenient()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw FileOptions.refusal(
                    FileOption.DATE_FORMAT, "must be a pattern such as dd/MM/yyyy, not '" + pattern + "'");
        }
        refuseIf(has("hK") && !has("aB"), "hh needs a, for AM or PM; HH is the 24-hour clock");
        refuseIf(has("m") && !has(HOURS), "mm is the minute; MM is the month");
        refuseIf(has("S") && has("m") && !has("s"), "SS is a fraction of a second; ss is the second");
        refuseIf(has("Y") && !has("w"), "YYYY is the year of a numbered week; yyyy is the year");
        refuseIf(has("D") && has("ML"), "DD is the day of the year; dd is the day of the month");
        refuseIf(
                !has("yuYg") && (use != Use.EXPORT || !has("MLd")),
                "it needs a year, a month and a day, as in dd/MM/yyyy");
    }

    /**
     * The text in ISO's order, with whatever follows the pattern; null if it does not begin as the pattern does.
     *
     * @throws DateTimeException if it does, but is no date
     */
    public @Nullable String toIso(String text) {
        ParsePosition end = new ParsePosition(0);
        if (formatter.parseUnresolved(text, end) == null) {
            return null;
        }
        TemporalAccessor parsed = formatter.parse(text.substring(0, end.getIndex()));
        LocalDate date = LocalDate.from(parsed);
        // Leniency, which allows 3/4/2026, would also take 26 for the first century.
        if (date.getYear() < 1000 && !text.contains(date.toString().substring(0, 4))) {
            throw new DateTimeException("the year has no century");
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null
                && Arrays.stream(ChronoField.values())
                        .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field))) {
            throw new DateTimeException("the time of day is incomplete");
        }
        ZoneId zone = parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset.from(parsed)
                : parsed.query(TemporalQueries.zoneId());
        String clock = time == null ? "" : " " + (has("s") ? DateTimeFormatter.ISO_LOCAL_TIME.format(time) : time);
        return date
                + Spellings.clock(clock + text.substring(end.getIndex()))
                + (zone == null || time == null ? "" : " " + zone.getId());
    }

    /** The clock, which is the value's time of day as text, follows a pattern that has none. */
    public String format(ZonedDateTime value, String clock) {
        return formatter.format(value) + (has(HOURS) ? "" : clock);
    }

    @Override
    public String toString() {
        return pattern;
    }

    private boolean has(String anyLetter) {
        return anyLetter.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
    }

    private void refuseIf(boolean wrong, String reason) {
        if (wrong) {
            throw FileOptions.refusal(FileOption.DATE_FORMAT, "cannot be '" + pattern + "': " + reason);
        }
    }
}
