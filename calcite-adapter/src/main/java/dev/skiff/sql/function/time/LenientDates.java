package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.Row;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps as Spark reads them from text: any of the later fields may be missing, and only hyphens part a date. */
public final class LenientDates {
    private static final Pattern DATE =
            Pattern.compile("\\s*([+-]?\\d{4,6})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:[ T].*)?)?)?\\s*");
    private static final Pattern TIMESTAMP = Pattern.compile("\\s*([+-]?\\d{4,6})(?:-(\\d\\d?)(?:-(\\d\\d?)"
            + "(?:[ T](\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d*))? *([A-Za-z+-]\\S*)?)?)?)?)?)?\\s*");
    private static final int FRACTION = 7;
    private static final int ZONE = 8;
    private static final int MICRO_DIGITS = 6;

    private LenientDates() {}

    public static @Nullable LocalDate date(Row row) {
        return read(DATE, row, LenientDates::date);
    }

    public static @Nullable LocalDateTime timestamp(Row row) {
        return read(TIMESTAMP, row, LenientDates::timestamp);
    }

    /** In an hour that the zone repeats, Java takes the earlier instant. */
    public static @Nullable Instant instant(Row row) {
        if (row.value(0) instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.MICROS);
        }
        if (!(row.value(0) instanceof String)) {
            return row.wallClock(0)
                    .truncatedTo(ChronoUnit.MICROS)
                    .atZone(row.zone())
                    .toInstant();
        }
        return read(
                TIMESTAMP,
                row,
                fields -> timestamp(fields)
                        .atZone(
                                fields.group(ZONE) == null
                                        ? row.zone()
                                        : ZoneId.of(fields.group(ZONE), ZoneId.SHORT_IDS))
                        .toInstant());
    }

    private static <T> @Nullable T read(Pattern form, Row row, Function<Matcher, T> value) {
        Matcher fields = form.matcher(row.string(0));
        try {
            return fields.matches() && Math.abs(field(fields, 1, 0)) <= Temporals.MAX_YEAR ? value.apply(fields) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static LocalDate date(Matcher fields) {
        return LocalDate.of(field(fields, 1, 0), field(fields, 2, 1), field(fields, 3, 1));
    }

    private static LocalDateTime timestamp(Matcher fields) {
        String fraction = (fields.group(FRACTION) == null ? "" : fields.group(FRACTION)) + "0".repeat(MICRO_DIGITS);
        return date(fields)
                .atTime(field(fields, 4, 0), field(fields, 5, 0), field(fields, 6, 0))
                .plus(Integer.parseInt(fraction.substring(0, MICRO_DIGITS)), ChronoUnit.MICROS);
    }

    private static int field(Matcher fields, int group, int absent) {
        return fields.group(group) == null ? absent : Integer.parseInt(fields.group(group));
    }
}
