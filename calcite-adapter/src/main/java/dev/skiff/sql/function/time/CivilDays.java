package dev.skiff.sql.function.time;

/** The Gregorian calendar on counts since 1970, without an object for each row. */
public final class CivilDays {
    // Counting from 1 March of the year 0 puts the leap day last, so the months before it have a fixed pattern.
    private static final long DAYS_BEFORE_1970 = 719_468;
    private static final int DAYS_IN_400_YEARS = 146_097;

    private CivilDays() {}

    public static int[] ofMicros(long[] micros, int size) {
        int[] days = new int[size];
        for (int i = 0; i < size; i++) {
            days[i] = (int) Math.floorDiv(micros[i], Temporals.MICROS_PER_DAY);
        }
        return days;
    }

    /** Each value rounded down to a multiple of the unit. */
    public static long[] floor(long[] values, long unit, int size) {
        long[] floors = new long[size];
        for (int i = 0; i < size; i++) {
            floors[i] = values[i] - Math.floorMod(values[i], unit);
        }
        return floors;
    }

    /** The day of a valid date in the years 0 to 9999. */
    public static int of(int year, int month, int day) {
        // One more cycle of the calendar keeps the year from being negative.
        int years = year + 400 - (month <= 2 ? 1 : 0);
        int monthsSinceMarch = month <= 2 ? month + 9 : month - 3;
        int days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * monthsSinceMarch + 2) / 5 + day - 1;
        return days - DAYS_IN_400_YEARS - (int) DAYS_BEFORE_1970;
    }

    static int year(int epochDay) {
        return (int) (split(epochDay) >> 9);
    }

    static int month(int epochDay) {
        return (int) (split(epochDay) >> 5) & 15;
    }

    static int dayOfMonth(int epochDay) {
        return (int) split(epochDay) & 31;
    }

    /** The year above four bits of month and five of day. */
    private static long split(int epochDay) {
        long quarterDays = 4 * (epochDay + DAYS_BEFORE_1970) + 3;
        long century = Math.floorDiv(quarterDays, DAYS_IN_400_YEARS);
        int inCentury = (int) (quarterDays - century * DAYS_IN_400_YEARS) | 3;
        int dayOfYear = inCentury % 1461 / 4;
        int sinceMarch = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - (153 * sinceMarch + 2) / 5 + 1;
        int intoNextYear = (9 - sinceMarch) >>> 31;
        long year = 100 * century + inCentury / 1461 + intoNextYear;
        return (year << 9) | ((sinceMarch + 3L - 12L * intoNextYear) << 5) | day;
    }
}
