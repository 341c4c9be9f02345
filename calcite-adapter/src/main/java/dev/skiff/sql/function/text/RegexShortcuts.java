package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The {@link Shortcut}s of the functions of regular expressions. */
final class RegexShortcuts {
    /** Past this a result is left to the function, which knows the limit on strings. */
    private static final int LONGEST_RESULT = 1 << 20;

    private final ByteRegex regex;
    private final BytesVector texts;

    /** A replaced text is put together here, since the search may yet give up. */
    private byte[] replaced = new byte[256];

    private int replacedLength;

    /** Appends the result for the first match of a text, or for there being none. */
    @FunctionalInterface
    private interface FirstMatch {
        void append(boolean found, VectorBuilder results);
    }

    private RegexShortcuts(ByteRegex regex, BytesVector texts) {
        this.regex = regex;
        this.texts = texts;
    }

    static Shortcut of(PatternFunction function, Invocation call) {
        String source = call.constantText(1, "");
        String option = function == PatternFunction.SIMILAR_TO
                ? call.constantText(2, "")
                : call.constantText(function.flagsArgument(), "");
        return call.rememberForShortcut(List.of(source, option), () -> compile(function, source, option))
                .map(regex -> new RegexShortcuts(regex, call.bytes(0)).choose(function, call, option.contains("g")))
                .orElse(Shortcut.NONE);
    }

    private static Optional<ByteRegex> compile(PatternFunction function, String source, String option) {
        try {
            return function == PatternFunction.SIMILAR_TO
                    ? ByteRegex.of(Regexes.compile(Regexes.ofSimilar(source, option), "s"), true)
                    : ByteRegex.of(Regexes.compile(source, option), function == PatternFunction.REGEXP_FULL_MATCH);
        } catch (SkiffException e) {
            // The function reports it, if any row gets that far.
            return Optional.empty();
        }
    }

    private Shortcut choose(PatternFunction function, Invocation call, boolean everyMatch) {
        return switch (function) {
            case SIMILAR_TO, REGEXP_LIKE, REGEXP_FULL_MATCH ->
                ofFirst((found, results) -> ((BooleanVector.Builder) results).append(found));
            case REGEXP_INSTR ->
                ofFirst((found, results) -> ((IntVector.Builder) results)
                        .append(found ? Utf8.codePoints(regex.data, regex.start, regex.bounds[0]) + 1 : 0));
            case REGEXP_SUBSTR -> group(0, true);
            case REGEXP_EXTRACT -> group(call.argumentCount() > 2 ? ((IntVector) call.argument(2)).get(0) : 0, false);
            case REGEXP_COUNT -> this::count;
            case REGEXP_REPLACE -> {
                byte[] replacement = call.constantText(2, "").getBytes(StandardCharsets.UTF_8);
                yield (row, results) -> replace(row, replacement, everyMatch, (BytesVector.Builder) results);
            }
            default -> Shortcut.NONE;
        };
    }

    private Shortcut ofFirst(FirstMatch result) {
        return (row, results) -> {
            if (!regex.reset(texts, row)) {
                return false;
            }
            boolean found = regex.find();
            if (!regex.givenUp()) {
                result.append(found, results);
            }
            return !regex.givenUp();
        };
    }

    private Shortcut group(int group, boolean nullIfNone) {
        if (group < 0 || group > regex.groupCount()) {
            return Shortcut.NONE;
        }
        return ofFirst((found, results) -> {
            int start = regex.bounds[2 * group];
            if (found && start >= 0) {
                ((BytesVector.Builder) results).append(regex.data, start, regex.bounds[2 * group + 1] - start);
            } else {
                results.appendObject(nullIfNone ? null : "");
            }
        });
    }

    private boolean count(int row, VectorBuilder results) {
        if (texts.length(row) > LONGEST_RESULT || !regex.reset(texts, row)) {
            return false;
        }
        int count = 0;
        while (regex.find()) {
            count++;
        }
        if (!regex.givenUp()) {
            ((IntVector.Builder) results).append(count);
        }
        return !regex.givenUp();
    }

    private boolean replace(int row, byte[] replacement, boolean all, BytesVector.Builder results) {
        if (!regex.reset(texts, row)) {
            return false;
        }
        replacedLength = 0;
        int copied = regex.start;
        boolean any = false;
        while ((all || !any) && regex.find()) {
            if (any && regex.bounds[1] == copied) {
                continue;
            }
            if (!add(regex.data, copied, regex.bounds[0]) || !addReplacement(replacement)) {
                return false;
            }
            copied = regex.bounds[1];
            any = true;
        }
        if (regex.givenUp() || !add(regex.data, copied, regex.end)) {
            return false;
        }
        results.append(replaced, 0, replacedLength);
        return true;
    }

    private boolean addReplacement(byte[] replacement) {
        int position = 0;
        boolean added = true;
        while (added && position < replacement.length) {
            int next = position + 1 < replacement.length && replacement[position] == '\\'
                    ? replacement[position + 1]
                    : ' ';
            if (next == '&' || (next >= '0' && next <= '9')) {
                int group = next == '&' ? 0 : next - '0';
                added = group <= regex.groupCount()
                        && add(regex.data, regex.bounds[2 * group], regex.bounds[2 * group + 1]);
                position += 2;
            } else {
                int end = next == '\\'
                        ? position + 1
                        : Utf8.find(replacement, position + 1, replacement.length, (byte) '\\');
                added = add(replacement, position, end);
                position = next == '\\' ? end + 1 : end;
            }
        }
        return added;
    }

    /** False if the result grows too long. */
    private boolean add(byte[] source, int start, int end) {
        int length = end - start;
        if (length > LONGEST_RESULT - replacedLength) {
            return false;
        }
        if (length > replaced.length - replacedLength) {
            replaced = Arrays.copyOf(replaced, 2 * (replacedLength + length));
        }
        if (length > 0) {
            System.arraycopy(source, start, replaced, replacedLength, length);
            replacedLength += length;
        }
        return true;
    }
}
