package dev.skiff.storage.scan;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads dates and times as Paimon takes them in options and casts: leading zeros and trailing parts may be left out. */
public final class TimeText {
    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("u-M-d", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("H[:m[:s")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private TimeText() {}

    public static LocalTime time(String text) {
        return LocalTime.parse(text.strip(), TIME);
    }

    /** A date, perhaps followed by a time of day. */
    public static LocalDateTime dateTime(String text) {
        String[] parts = text.strip().split("[ T]", 2);
        return LocalDate.parse(parts[0], DATE).atTime(parts.length == 1 ? LocalTime.MIDNIGHT : time(parts[1]));
    }
}
