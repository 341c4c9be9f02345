package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Replacing and splitting by the rules of Java's own methods, which Spark and Flink call, within Skiff's limits. */
public final class JavaRegexes {
    /** Skiff's own functions end a line only at a line feed. They also have POSIX's classes, which an escape keeps out. */
    private static final String ANY_LINE_END = "(?-d)";

    private JavaRegexes() {}

    public static String replaceAll(Row row) {
        String text = row.string(0);
        int start = row.integer(3, 1);
        if (start < 1) {
            throw row.invalid("the start is counted from 1");
        }
        if (start > Math.max(1, text.length())) {
            return text;
        }
        return matching(row, text, row.string(1), matcher -> {
            matcher.region(start - 1, text.length());
            StringBuilder result = new StringBuilder();
            while (matcher.find()) {
                try {
                    matcher.appendReplacement(result, row.string(2));
                } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                    throw row.invalid("in the replacement, " + e.getMessage());
                }
                Limits.checkString(result.length());
            }
            return matcher.appendTail(result).toString();
        });
    }

    public static String capitalize(Row row) {
        return matching(
                row,
                row.string(0),
                row.string(1),
                matcher -> matcher.replaceAll(
                        match -> Matcher.quoteReplacement(EngineStrings.capitalized(row, match.group()))));
    }

    public static List<String> parts(Row row) {
        return split(row, row.string(0), row.string(1), row.integer(2, 0));
    }

    public static Map<String, @Nullable String> pairs(Row row) {
        Map<String, @Nullable String> pairs = new LinkedHashMap<>();
        for (String pair : split(row, row.string(0), row.string(1), 0)) {
            List<String> sides = split(row, pair, row.string(2), 2);
            pairs.put(sides.get(0), sides.size() > 1 ? sides.get(1) : null);
        }
        return pairs;
    }

    private static List<String> split(Row row, String text, String regex, int limit) {
        if (regex.isEmpty()) {
            List<String> points = StringFunction.split(text, "");
            return limit > 0 && limit < points.size() ? points.subList(0, limit) : points;
        }
        return matching(row, text, regex, matcher -> {
            List<String> parts = new ArrayList<>();
            int start = 0;
            while ((limit <= 0 || parts.size() < limit - 1) && matcher.find()) {
                if (matcher.end() > 0) {
                    parts.add(text.substring(start, matcher.start()));
                    start = matcher.end();
                }
            }
            parts.add(text.substring(start));
            return parts;
        });
    }

    private static <T> T matching(Row row, String text, String regex, Function<Matcher, T> work) {
        try {
            return work.apply(Regexes.matcher(row, text, ANY_LINE_END + regex.replace("[:", "[\\:"), ""));
        } catch (StackOverflowError e) {
            throw Regexes.tooCostly(regex);
        }
    }
}
