package dev.skiff.storage.write.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Locale;

/**
 * How much a manifest tells about a column.
 *
 * @param length the most code points or bytes that a bound has; 0 for no bounds
 */
public record StatsMode(boolean hasCounts, int length) {
    static final StatsMode NONE = new StatsMode(false, 0);
    static final StatsMode COUNTS = new StatsMode(true, 0);
    public static final StatsMode KEYS = new StatsMode(true, 128);

    static StatsMode parse(String option, String text) {
        String mode = text.strip().toLowerCase(Locale.ROOT);
        if (mode.matches("truncate\\([1-9]\\d{0,8}\\)")) {
            return new StatsMode(true, Integer.parseInt(mode.replaceAll("\\D", "")));
        }
        return switch (mode) {
            case "none" -> NONE;
            case "counts" -> COUNTS;
            case "full" -> new StatsMode(true, Integer.MAX_VALUE);
            default ->
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The option '" + option + "' must be none, counts, truncate(n) or full, not '" + text + "'");
        };
    }

    boolean hasBounds() {
        return length > 0;
    }
}
