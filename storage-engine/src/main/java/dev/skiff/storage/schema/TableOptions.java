package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.type.ByteSizes;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A table's options as Paimon stores them, text by key. The getters find an option under its older names too, and the
 * typed ones refuse a bad value by the option's name.
 */
public record TableOptions(Map<String, String> asMap) {
    public static final TableOptions NONE = new TableOptions(Map.of());

    public TableOptions {
        asMap = Collections.unmodifiableMap(new LinkedHashMap<>(asMap));
    }

    /** These options with the given ones laid over them. */
    public TableOptions with(Map<String, String> overrides) {
        Map<String, String> merged = new LinkedHashMap<>(asMap);
        overrides.forEach((key, value) -> merged.put(KnownOptions.currentName(key), value));
        return new TableOptions(merged);
    }

    /** What was laid over the given options to make these. */
    public Map<String, String> overridesOf(TableOptions base) {
        Map<String, String> overrides = new LinkedHashMap<>(asMap);
        overrides.entrySet().removeAll(base.asMap.entrySet());
        return overrides;
    }

    public boolean has(String key) {
        return asMap.containsKey(storedName(key));
    }

    public Optional<String> string(String key) {
        return Optional.ofNullable(asMap.get(storedName(key)));
    }

    public String string(String key, String fallback) {
        return asMap.getOrDefault(storedName(key), fallback);
    }

    public Optional<Integer> integer(String key) {
        return parse(key, "a whole number", Integer::valueOf);
    }

    public int integer(String key, int fallback) {
        return integer(key).orElse(fallback);
    }

    public Optional<Long> longInteger(String key) {
        return parse(key, "a whole number", Long::valueOf);
    }

    public long longInteger(String key, long fallback) {
        return longInteger(key).orElse(fallback);
    }

    /** A whole number of at least 1. */
    public int positive(String key, int fallback) {
        int value = integer(key, fallback);
        if (value < 1) {
            throw invalid(key, "at least 1");
        }
        return value;
    }

    public boolean flag(String key, boolean fallback) {
        return parse(key, "true or false", TableOptions::parseFlag).orElse(fallback);
    }

    /** A flag that is off unless it is set. */
    public boolean flag(String key) {
        return flag(key, false);
    }

    public Optional<Long> bytes(String key) {
        return parse(key, "a size such as '128 mb'", ByteSizes::parse);
    }

    public long bytes(String key, long fallback) {
        return bytes(key).orElse(fallback);
    }

    public Optional<Duration> duration(String key) {
        return parse(key, "a length of time such as '30 s', '1 h' or '7 d'", TableOptions::parseDuration);
    }

    public Duration duration(String key, Duration fallback) {
        return duration(key).orElse(fallback);
    }

    /** A constant of an enum, whose {@code FULL_COMPACTION} is spelled {@code full-compaction}, in any case. */
    public <E extends Enum<E>> E choice(String key, E fallback) {
        if (!has(key)) {
            return fallback;
        }
        E[] constants = fallback.getDeclaringClass().getEnumConstants();
        List<String> spellings = Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        return constants[spellings.indexOf(choice(key, spellings))];
    }

    /** One of the given lower-case words; the first if the option is absent. */
    public String choice(String key, List<String> words) {
        String word = string(key, words.get(0)).toLowerCase(Locale.ROOT);
        if (!words.contains(word)) {
            throw invalid(key, words.stream().collect(Collectors.joining("', '", "one of '", "'")));
        }
        return word;
    }

    /** The items between commas, without the spaces around them; none if the option is absent or blank. */
    public List<String> list(String key) {
        return Arrays.stream(string(key, "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** The error for an option whose value is not what it must be. */
    public SkiffException invalid(String key, String expected) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The option '" + storedName(key) + "' must be " + expected + ", not '" + string(key, "") + "'");
    }

    /** Refuses a value that is not of the option's type. The key is the one that fits its declaration. */
    public void checkValue(String key, Option option) {
        switch (option.type()) {
            case TEXT, COLUMNS -> {}
            case FLAG -> flag(key);
            case INTEGER -> integer(key);
            case COUNT -> positive(key, 1);
            case LONG -> longInteger(key);
            case LONG_COUNT -> {
                if (longInteger(key, 1) < 1) {
                    throw invalid(key, "at least 1");
                }
            }
            case FRACTION -> parse(key, "a number", Double::valueOf);
            case SIZE -> bytes(key);
            case DURATION -> duration(key);
            case CHOICE -> choice(key, option.choices());
            case PER_LEVEL -> {
                if (!list(key).stream().allMatch(item -> item.matches("\\d{1,9}\\s*:.+"))) {
                    throw invalid(key, "a list of levels with a value each, such as '0:x,1:y'");
                }
            }
        }
    }

    private String storedName(String key) {
        if (!asMap.isEmpty() && !asMap.containsKey(key)) {
            for (String older : KnownOptions.olderNames(key)) {
                if (asMap.containsKey(older)) {
                    return older;
                }
            }
        }
        return key;
    }

    private <T> Optional<T> parse(String key, String expected, Function<String, T> parser) {
        try {
            return string(key).map(text -> parser.apply(text.strip().toLowerCase(Locale.ROOT)));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw invalid(key, expected);
        }
    }

    private static boolean parseFlag(String text) {
        return switch (text) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(text);
        };
    }

    private static Duration parseDuration(String text) {
        int digits = leadingDigits(text);
        ChronoUnit unit = switch (text.substring(digits).strip()) {
            case "d", "day", "days" -> ChronoUnit.DAYS;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "", "ms", "milli", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "µs", "micro", "micros", "microsecond", "microseconds" -> ChronoUnit.MICROS;
            case "ns", "nano", "nanos", "nanosecond", "nanoseconds" -> ChronoUnit.NANOS;
            default -> throw new IllegalArgumentException(text);
        };
        return Duration.of(Long.parseLong(text.substring(0, digits)), unit);
    }

    private static int leadingDigits(String text) {
        int count = 0;
        while (count < text.length() && text.charAt(count) >= '0' && text.charAt(count) <= '9') {
            count++;
        }
        return count;
    }
}
