package dev.skiff.sql.function;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * An interval with both months and time, such as {@code age} gives. No column can hold one, so it is no type of the
 * storage engine's, but a ROW of the two plain intervals.
 */
public final class MixedInterval {
    public static final RowType TYPE = new RowType(
            List.of(new Field("$months", SimpleType.INTERVAL_MONTHS), new Field("$time", SimpleType.INTERVAL_MICROS)));

    /** Makes one of its two parts. */
    public static final BoundFunction OF_PARTS = new BoundFunction(
            "interval",
            TYPE.types(),
            TYPE,
            true,
            Volatility.NEVER_CHANGES,
            call -> Row.map(call, row -> List.of(row.value(0), row.value(1))));

    private static final Pattern PART = Pattern.compile("[+-]?\\d+(?:\\.\\d+)? *([A-Za-z]+)");

    private MixedInterval() {}

    /** Of a text such as {@code 1 year 2 days}, the parts that count months, and the rest. */
    public static List<String> split(String text) {
        StringJoiner months = new StringJoiner(" ");
        String time = PART.matcher(text).replaceAll(part -> {
            DateUnit unit = DateUnit.find(part.group(1).toLowerCase(Locale.ROOT));
            if (unit == null || !unit.isMonths()) {
                return part.group();
            }
            months.add(part.group());
            return "";
        });
        return List.of(months.toString(), time);
    }

    /** As in PostgreSQL, fields are subtracted one by one, and days are borrowed from the earlier value's month. */
    static List<Object> age(LocalDateTime end, LocalDateTime start) {
        boolean backwards = end.isBefore(start);
        LocalDateTime earlier = backwards ? end : start;
        LocalDateTime later = backwards ? start : end;
        long months = ChronoUnit.MONTHS.between(YearMonth.from(earlier), YearMonth.from(later));
        Duration time = Duration.between(earlier.toLocalTime(), later.toLocalTime())
                .plusDays((long) later.getDayOfMonth() - earlier.getDayOfMonth());
        if (time.isNegative()) {
            months--;
            time = time.plusDays(earlier.toLocalDate().lengthOfMonth());
        }
        int sign = backwards ? -1 : 1;
        return List.of(
                Period.ofMonths(Math.toIntExact(sign * months)).normalized(),
                time.truncatedTo(ChronoUnit.MICROS).multipliedBy(sign));
    }
}
