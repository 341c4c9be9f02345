package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** LIKE and regular expressions. */
public enum PatternFunction implements ScalarFunction {
    LIKE(
            "like(text STRING, pattern STRING, escape STRING?) BOOLEAN",
            "`text LIKE pattern [ESCAPE escape]`: `%` is any run of code points and `_` any one. There is no default escape.",
            "'50%' LIKE '__!%' ESCAPE '!' => true"),
    ILIKE(
            "ilike(text STRING, pattern STRING, escape STRING?) BOOLEAN",
            "`text ILIKE pattern`: LIKE without regard to case.",
            "'Harbour' ILIKE 'HARB%' => true"),
    SIMILAR_TO(
            "similar_to(text STRING, pattern STRING, escape STRING?) BOOLEAN",
            "`text SIMILAR TO pattern`: LIKE with alternatives, groups, classes and repetition.",
            "'abc' SIMILAR TO '(a|b)%' => true"),
    REGEXP_LIKE(
            "regexp_like, regexp, rlike, regexp_matches, regexp_contains(text STRING, regex STRING, flags STRING?) BOOLEAN",
            "Whether the regular expression matches anywhere; also `text ~ regex` and `text RLIKE regex`. The syntax is Java's, with POSIX classes. The flags are `i` (ignore case), `m` (`^` and `$` at each line) and `s` (`.` matches a line break).",
            "regexp_like('a12', '[0-9]+$') => true"),
    REGEXP_FULL_MATCH(
            "regexp_full_match(text STRING, regex STRING, flags STRING?) BOOLEAN",
            "Whether it matches the whole text.",
            "regexp_full_match('a12', '[0-9]+') => false"),
    REGEXP_REPLACE(
            "regexp_replace(text STRING, regex STRING, replacement STRING?, flags STRING?) STRING",
            "With the first match replaced, or every match with the flag `g` (which Flink and Spark imply). `\\1` to `\\9` stand for groups, `\\0` for the match.",
            "regexp_replace('a1b2', '([0-9])', '<\\1>', 'g') => a<1>b<2>"),
    REGEXP_EXTRACT(
            "regexp_extract(text STRING, regex STRING, group INT?) STRING",
            "The first match, or a group of it; empty if there is none.",
            "regexp_extract('id=42;', 'id=([0-9]+)', 1) => 42"),
    REGEXP_SUBSTR(
            "regexp_substr(text STRING, regex STRING) STRING",
            "The first match; NULL if there is none.",
            "regexp_substr('abc', '[0-9]') => NULL"),
    REGEXP_EXTRACT_ALL(
            "regexp_extract_all(text STRING, regex STRING, group INT?) ARRAY<STRING>",
            "Every match, or a group of each.",
            "regexp_extract_all('a1b22', '[0-9]+') => [1, 22]"),
    REGEXP_COUNT(
            "regexp_count(text STRING, regex STRING) INT",
            "The number of matches.",
            "regexp_count('a1b22', '[0-9]') => 3"),
    REGEXP_INSTR(
            "regexp_instr(text STRING, regex STRING) INT",
            "Where the first match starts, counted from 1; 0 if there is none.",
            "regexp_instr('a1b22', '2') => 4"),
    REGEXP_SPLIT_TO_ARRAY(
            "regexp_split_to_array, regexp_split, string_split_regex(text STRING, regex STRING) ARRAY<STRING>",
            "The parts between the matches.",
            "regexp_split_to_array('a1b22c', '[0-9]+') => [a, b, c]");

    private final Declaration declaration;

    PatternFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.PATTERN, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if (this == LIKE || this == ILIKE) {
            return call.kernel(invocation -> LikePattern.apply(invocation, this == ILIKE));
        }
        return call.eachRow(invocation -> RegexShortcuts.of(this, invocation), row -> {
            try {
                return apply(row);
            } catch (StackOverflowError e) {
                // Java's matcher recurses for each repetition of a group, and has no other way to say so.
                throw Regexes.tooCostly(row.string(1));
            }
        });
    }

    /** The position of the flags among the arguments; past them all if it takes none. */
    int flagsArgument() {
        return this == REGEXP_LIKE || this == REGEXP_FULL_MATCH ? 2 : 3;
    }

    private @Nullable Object apply(Row row) {
        String text = row.string(0);
        String flags = row.string(flagsArgument(), "");
        Matcher matcher = this == SIMILAR_TO
                ? Regexes.matcher(row, text, Regexes.ofSimilar(row.string(1), row.string(2, "")), "s")
                : Regexes.matcher(row, text, row.string(1), flags);
        return switch (this) {
            case SIMILAR_TO, REGEXP_FULL_MATCH -> matcher.matches();
            case REGEXP_REPLACE -> replace(row, text, matcher, flags.contains("g"));
            case REGEXP_EXTRACT ->
                matcher.find() ? Objects.requireNonNullElse(group(row, matcher, row.integer(2, 0)), "") : "";
            case REGEXP_SUBSTR -> matcher.find() ? matcher.group() : null;
            case REGEXP_EXTRACT_ALL -> allGroups(row, matcher, row.integer(2, 0));
            case REGEXP_COUNT -> allGroups(row, matcher, 0).size();
            case REGEXP_INSTR -> matcher.find() ? text.codePointCount(0, matcher.start()) + 1 : 0;
            case REGEXP_SPLIT_TO_ARRAY -> split(text, matcher);
            default -> matcher.find();
        };
    }

    private static @Nullable String group(Row row, Matcher match, int group) {
        if (group < 0 || group > match.groupCount()) {
            throw row.invalid("the regular expression has no group " + group);
        }
        return match.group(group);
    }

    private static List<@Nullable String> allGroups(Row row, Matcher matcher, int group) {
        String text = row.string(0);
        List<@Nullable String> found = new ArrayList<>();
        long length = 0;
        while (findNext(text, matcher)) {
            String part = group(row, matcher, group);
            length += part == null ? 0 : part.length();
            Limits.checkString(length);
            found.add(part);
        }
        return found;
    }

    /** Java also finds an empty match between the two halves of a surrogate pair, which is no place in the text. */
    private static boolean findNext(String text, Matcher matcher) {
        while (matcher.find()) {
            if (matcher.start() == text.length() || !Character.isLowSurrogate(text.charAt(matcher.start()))) {
                return true;
            }
        }
        return false;
    }

    private static List<String> split(String text, Matcher matcher) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        while (findNext(text, matcher)) {
            if (matcher.end() > start && matcher.start() < text.length()) {
                parts.add(text.substring(start, matcher.start()));
                start = matcher.end();
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static void appendReplacement(StringBuilder result, String replacement, Row row, Matcher match) {
        int position = 0;
        while (position < replacement.length()) {
            char character = replacement.charAt(position++);
            char next = position < replacement.length() ? replacement.charAt(position) : ' ';
            if (character != '\\' || "\\&0123456789".indexOf(next) < 0) {
                result.append(character);
                continue;
            }
            position++;
            String inserted = next == '\\' ? "\\" : group(row, match, next == '&' ? 0 : next - '0');
            Limits.checkString(result.append(inserted == null ? "" : inserted).length());
        }
    }

    private static String replace(Row row, String text, Matcher matcher, boolean all) {
        String replacement = row.string(2, "");
        StringBuilder result = new StringBuilder();
        int copied = -1;
        while ((all || copied < 0) && findNext(text, matcher)) {
            if (matcher.end() == copied) {
                continue;
            }
            result.append(text, Math.max(0, copied), matcher.start());
            appendReplacement(result, replacement, row, matcher);
            Limits.checkString(result.length());
            copied = matcher.end();
        }
        return result.append(text, Math.max(0, copied), text.length()).toString();
    }
}
