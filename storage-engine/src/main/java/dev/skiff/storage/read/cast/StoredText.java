package dev.skiff.storage.read.cast;

import dev.skiff.storage.scan.TimeText;
import dev.skiff.storage.type.TimestampType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text as a date or time, as Paimon does in a column that has changed its type. Bare digits count from 1970. */
final class StoredText {
    private static final Pattern COUNT = Pattern.compile("-?\\d+");
    private static final Pattern DAY = Pattern.compile("(\\d+)(?:-(\\d+)(?:-(\\d+))?)?(?:[ T](.*))?", Pattern.DOTALL);
    private static final Pattern CLOCK =
            Pattern.compile("(\\d+)(?::(\\d+)(?::(\\d+(?:\\.\\d*)?))?)?(?:([+-])(\\d+)(?::(\\d+))?)?");
    /** What a count is of, in a timestamp of the precision 0, 3, 6 or 9. */
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

    private StoredText() {}

    /** A month or day that is left out is the first, and what follows the date is not looked at. */
    static LocalDate date(String text) {
        if (COUNT.matcher(text).matches()) {
            return LocalDate.ofEpochDay(Integer.parseInt(text));
        }
        Matcher day = match(DAY, text);
        return LocalDate.of(part(day, 1, 0), part(day, 2, 1), part(day, 3, 1));
    }

    /** It is rounded to milliseconds, and an offset is added to it. */
    static LocalTime time(String text) {
        if (COUNT.matcher(text).matches()) {
            return LocalTime.ofNanoOfDay(
                    Duration.ofMillis(Integer.parseInt(text)).toNanos());
        }
        Matcher clock = match(CLOCK, text);
        BigDecimal seconds = new BigDecimal(clock.group(3) == null ? "0" : clock.group(3));
        Duration offset = Duration.ofHours(part(clock, 5, 0)).plusMinutes(part(clock, 6, 0));
        return LocalTime.ofNanoOfDay(Duration.ofHours(part(clock, 1, 0))
                .plusMinutes(part(clock, 2, 0))
                .plusMillis(seconds.setScale(3, RoundingMode.HALF_UP)
                        .unscaledValue()
                        .longValueExact())
                .plus("-".equals(clock.group(4)) ? offset.negated() : offset)
                .toNanos());
    }

    /** A day past the end of its month is the last, and 24:00:00 starts the next. */
    static LocalDateTime timestamp(String text, TimestampType type) {
        if (COUNT.matcher(text).matches() && !type.localZone() && type.precision() % 3 == 0) {
            return LocalDate.EPOCH.atStartOfDay().plus(Long.parseLong(text), UNITS.get(type.precision() / 3));
        }
        Matcher day = match(DAY, text);
        YearMonth month = YearMonth.of(part(day, 1, 0), part(day, 2, 0));
        int number = part(day, 3, 0);
        LocalDate date = month.atDay(number > 31 ? number : Math.min(number, month.lengthOfMonth()));
        String clock = day.group(4) == null ? "0" : day.group(4);
        return clock.equals("24:00:00") ? date.plusDays(1).atStartOfDay() : date.atTime(TimeText.time(clock));
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text.strip());
        if (!parts.matches()) {
            throw new DateTimeException(text);
        }
        return parts;
    }

    private static int part(Matcher parts, int group, int fallback) {
        return parts.group(group) == null ? fallback : Integer.parseInt(parts.group(group));
    }
}
