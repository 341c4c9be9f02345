package dev.skiff.jdbc;

import java.io.Serial;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Locale;

/**
 * A wall-clock reading that a zone skips when its clocks change. No count of milliseconds stands for it, so a plain
 * Timestamp would turn into a later reading, and find or store that when it is given back.
 */
@SuppressWarnings("JavaUtilDate")
final class SkippedTimestamp extends Timestamp {
    @Serial
    private static final long serialVersionUID = 1L;

    private final LocalDateTime reading;

    SkippedTimestamp(Timestamp later, LocalDateTime reading) {
        super(later.getTime());
        setNanos(later.getNanos());
        this.reading = reading;
    }

    /** It no longer holds once a setter has changed this object. */
    LocalDateTime reading() {
        return reading;
    }

    @Override
    public LocalDateTime toLocalDateTime() {
        return LegacyTimes.toWallClock(this, Calendar.getInstance());
    }

    @Override
    public String toString() {
        LocalDateTime shown = toLocalDateTime();
        String fraction = super.toString().substring(super.toString().lastIndexOf('.'));
        return String.format(Locale.ROOT, "%tF %<tT%s", shown, fraction);
    }
}
