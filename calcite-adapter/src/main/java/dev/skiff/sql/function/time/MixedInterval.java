package dev.skiff.sql.function.time;

import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * An interval with both months and time, such as {@code age} gives. No column can hold one, so it is no type of the
 * storage engine's, but a ROW of the three plain intervals: months, days and hours.
 */
public final class MixedInterval {
    public static final RowType TYPE = new RowType(List.of(
            new Field("$months", SimpleType.INTERVAL_MONTHS),
            new Field("$days", SimpleType.INTERVAL_MICROS),
            new Field("$time", SimpleType.INTERVAL_HOURS)));

    /** Makes one of its parts. */
    public static final BoundFunction OF_PARTS = new BoundFunction(
            "interval",
            TYPE.types(),
            TYPE,
            true,
            Volatility.NEVER_CHANGES,
            call -> Row.map(call, row -> List.of(row.value(0), row.value(1), row.value(2))));

    private static final Pattern PART = Pattern.compile("[+-]?\\d+(?:\\.\\d+)? *([A-Za-z]+)");

    private MixedInterval() {}

    /** Of a text such as {@code 1 year 2 days 03:00}, the parts that count months, those that count days, and the rest. */
    public static List<String> split(String text) {
        StringJoiner months = new StringJoiner(" ");
        StringJoiner days = new StringJoiner(" ");
        String time = PART.matcher(text).replaceAll(part -> {
            DateUnit unit = DateUnit.find(part.group(1));
            if (unit == null || !unit.isWholeDays()) {
                return part.group();
            }
            (unit.isMonths() ? months : days).add(part.group());
            return "";
        });
        return List.of(months.toString(), days.toString(), time.strip());
    }

    /** The plain type of the largest unit in the text. */
    public static DataType typeOf(String text) {
        List<String> parts = split(text);
        return TYPE.field(!parts.get(0).isEmpty() ? 0 : !parts.get(1).isEmpty() ? 1 : 2)
                .type();
    }

    /** An interval's place in the order, in which a month is 30 days: its whole days, and the microseconds beyond them. */
    public static long[] length(RowVector intervals, int row) {
        long days = 30L * ((IntVector) intervals.field(0)).get(row);
        long micros = 0;
        for (int part = 1; part < TYPE.size(); part++) {
            long value = ((LongVector) intervals.field(part)).get(row);
            days += value / Temporals.MICROS_PER_DAY;
            micros += value % Temporals.MICROS_PER_DAY;
        }
        return new long[] {
            days + Math.floorDiv(micros, Temporals.MICROS_PER_DAY), Math.floorMod(micros, Temporals.MICROS_PER_DAY)
        };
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
                Duration.ofDays(sign * time.toDays()),
                time.minusDays(time.toDays()).truncatedTo(ChronoUnit.MICROS).multipliedBy(sign));
    }
}
