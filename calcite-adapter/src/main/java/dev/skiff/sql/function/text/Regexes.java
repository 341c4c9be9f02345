package dev.skiff.sql.function.text;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.Row;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.StringType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Java's regular expressions, with a bound on the work that one value may take. */
final class Regexes {
    private static final long MAX_STEPS = 30_000_000;
    private static final long MAX_STEPS_PER_CHARACTER = 100;
    private static final int STEPS_BETWEEN_CHECKS = 1 << 20;
    private static final List<String> POSIX_CLASSES = List.of(
            "Alnum", "Alpha", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct", "Space", "Upper",
            "XDigit");

    /** Counts the characters that the matcher reads: the only sign of a search that backtracks without end. */
    private static final class MeteredText implements CharSequence {
        private final String text;
        private final String regex;
        private final TaskContext context;
        private long steps;

        MeteredText(String text, String regex, TaskContext context) {
            this.text = text;
            this.regex = regex;
            this.context = context;
        }

        @Override
        public char charAt(int index) {
            if (++steps % STEPS_BETWEEN_CHECKS == 0) {
                context.checkCancelled();
                if (steps > MAX_STEPS + MAX_STEPS_PER_CHARACTER * text.length()) {
                    throw tooCostly(regex);
                }
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private Regexes() {}

    static Matcher matcher(Row row, String text, String regex, String flags) {
        return row.rememberPattern(regex, flags, () -> compile(regex, flags))
                .matcher(new MeteredText(text, regex, row.environment().context()));
    }

    static SkiffException tooCostly(String regex) {
        return new SkiffException(
                ErrorCode.LIMIT_EXCEEDED,
                "The regular expression " + ValueText.quoted(regex, StringType.STRING, ZoneOffset.UTC)
                        + " takes too many steps on one value; avoid repeating a group that has repetition or alternatives inside");
    }

    /** The regular expression that a pattern of SIMILAR TO stands for. */
    static String ofSimilar(String pattern, String escape) {
        int escapePoint = LikePattern.escapeCharacter(escape);
        StringBuilder regex = new StringBuilder();
        int[] points = pattern.codePoints().toArray();
        int classDepth = 0;
        for (int i = 0; i < points.length; i++) {
            String character = Character.toString(points[i]);
            if (points[i] == escapePoint && i + 1 < points.length) {
                regex.append(Pattern.quote(Character.toString(points[++i])));
                continue;
            }
            if (points[i] == '\\') {
                // As in PostgreSQL, a backslash escapes unless another character has that job.
                boolean escapes = escapePoint < 0 && i + 1 < points.length;
                regex.append('\\').appendCodePoint(escapes ? points[++i] : '\\');
                continue;
            }
            classDepth += points[i] == '[' ? 1 : 0;
            regex.append(
                    classDepth > 0
                            ? character
                            : switch (points[i]) {
                                case '%' -> ".*";
                                case '_' -> ".";
                                case '.', '^', '$' -> "\\" + character;
                                default -> character;
                            });
            classDepth -= (points[i] == ']' && classDepth > 0) ? 1 : 0;
        }
        return regex.toString();
    }

    static Pattern compile(String regex, String flags) {
        int bits = Pattern.UNIX_LINES;
        for (int i = 0; i < flags.length(); i++) {
            bits |= switch (flags.charAt(i)) {
                case 'i' -> Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
                case 'm', 'n' -> Pattern.MULTILINE;
                case 's' -> Pattern.DOTALL;
                case 'x' -> Pattern.COMMENTS;
                case 'c', 'g' -> 0;
                default ->
                    throw new SkiffException(
                            ErrorCode.INVALID_ARGUMENT,
                            "'" + flags + "' are not flags of a regular expression; use g, i, m or s");
            };
        }
        String translated = regex;
        for (String name : POSIX_CLASSES) {
            translated = translated.replace("[:" + name.toLowerCase(Locale.ROOT) + ":]", "\\p{" + name + "}");
        }
        try {
            return Pattern.compile(translated, bits);
        } catch (PatternSyntaxException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    ValueText.quoted(regex, StringType.STRING, ZoneOffset.UTC) + " is not a regular expression: "
                            + e.getDescription(),
                    e);
        }
    }
}
