package dev.skiff.sql.function.time;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units that dates and times are moved by, measured in and cut down to. */
public enum DateUnit {
    MILLENNIUM(true, 12_000, "millennia"),
    CENTURY(true, 1200, "centuries"),
    DECADE(true, 120),
    YEAR(true, 12, "y", "yr", "yy", "yyyy"),
    QUARTER(true, 3, "q", "qtr"),
    MONTH(true, 1, "mon", "mm"),
    WEEK(false, 604_800_000_000_000L, "w"),
    DAY(false, 86_400_000_000_000L, "d", "dd"),
    HOUR(false, 3_600_000_000_000L, "h", "hr"),
    MINUTE(false, 60_000_000_000L, "m", "min"),
    SECOND(false, 1_000_000_000, "s", "sec"),
    MILLISECOND(false, 1_000_000, "ms", "msec"),
    MICROSECOND(false, 1000, "us", "usec"),
    NANOSECOND(false, 1, "ns", "frac_second");

    private final boolean months;
    private final long length;
    private final List<String> aliases;

    DateUnit(boolean months, long length, String... aliases) {
        this.months = months;
        this.length = length;
        this.aliases = List.of(aliases);
    }

    /** By name, plural, abbreviation or JDBC's SQL_TSI_ name, in any case. */
    public static @Nullable DateUnit find(String text) {
        String name = text.toLowerCase(Locale.ROOT).replace("sql_tsi_", "");
        String singular = name.length() > 2 && name.endsWith("s") ? name.substring(0, name.length() - 1) : name;
        for (DateUnit unit : values()) {
            if (unit.name().equalsIgnoreCase(singular)
                    || unit.aliases.contains(name)
                    || unit.aliases.contains(singular)) {
                return unit;
            }
        }
        return null;
    }

    public static DateUnit named(String text) {
        DateUnit unit = find(text);
        if (unit == null) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'" + text + "' is not a unit of time; use year, quarter, month, week, day, hour, minute, second,"
                            + " millisecond or microsecond");
        }
        return unit;
    }

    public boolean isMonths() {
        return months;
    }

    boolean isWholeDays() {
        return months || length >= DAY.length;
    }

    /** In months if {@link #isMonths}, or else in nanoseconds. */
    public long length() {
        return length;
    }

    public LocalDateTime add(LocalDateTime start, long amount) {
        return months ? start.plusMonths(Math.multiplyExact(amount, length)) : start.plus(amount, fixedUnit());
    }

    /** The number of complete units from one to the other. */
    public long between(LocalDateTime start, LocalDateTime end) {
        return months
                ? ChronoUnit.MONTHS.between(start, end) / length
                : fixedUnit().between(start, end);
    }

    /** Weeks start on Monday; centuries and millennia with a year that ends in 1. */
    public LocalDateTime truncate(LocalDateTime value) {
        if (!months) {
            return this == WEEK
                    ? value.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay()
                    : value.truncatedTo(fixedUnit());
        }
        long origin = length > DECADE.length ? 12 : 0;
        long month = 12L * value.getYear() + value.getMonthValue() - 1;
        long first = month - Math.floorMod(month - origin, length);
        return LocalDate.of((int) Math.floorDiv(first, 12), Math.floorMod(first, 12) + 1, 1)
                .atStartOfDay();
    }

    ChronoUnit fixedUnit() {
        return switch (this) {
            case WEEK -> ChronoUnit.WEEKS;
            case DAY -> ChronoUnit.DAYS;
            case HOUR -> ChronoUnit.HOURS;
            case MINUTE -> ChronoUnit.MINUTES;
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
            default -> throw new IllegalStateException(this + " has no fixed length");
        };
    }
}
