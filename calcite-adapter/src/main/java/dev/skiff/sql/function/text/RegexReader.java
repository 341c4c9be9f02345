package dev.skiff.sql.function.text;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a regular expression that Java has accepted into {@link RegexStep}s. It knows the usual parts: characters and their
 * classes with any repetition, alternatives, groups that stand once or are optional, and the text's two ends.
 */
final class RegexReader {
    /** Matching recurses for each part. */
    private static final int LONGEST_EXPRESSION = 400;

    /** Steps share what follows them, so asking each way how it may start can take twice as long for each choice. */
    private static final int MOST_GROUPS = 10;

    private static final Pattern SWITCHES = Pattern.compile("\\(\\?[is]+\\)");
    private static final Pattern SET =
            Pattern.compile("\\.|\\\\[dDwWsShHtnrf]|\\\\[pP]\\{\\w+}|\\[\\^?+(?:[^\\[\\]\\\\]|\\\\[^cQE])++]");
    private static final Pattern LITERAL = Pattern.compile("[^\\\\\\[(){|*+?^$.]|\\\\[ \\p{Punct}]");
    private static final Pattern REPETITION = Pattern.compile("(?:[*+?]|\\{(\\d{1,4})(,(\\d{1,4})?)?})(\\?)?");

    private final String source;
    private final int flags;
    private final String switches;
    private final boolean ignoresCase;
    private int position;
    private int groups;
    private int capturingGroups;

    private RegexReader(Pattern pattern) {
        source = pattern.pattern();
        flags = pattern.flags();
        MatchResult leading = take(SWITCHES);
        switches = leading == null ? "" : leading.group();
        ignoresCase = (flags & Pattern.CASE_INSENSITIVE) != 0 || switches.contains("i");
    }

    /** Empty if the expression has a part that only Java knows. */
    static Optional<RegexStep> read(Pattern pattern, boolean wholeText) {
        RegexReader reader = new RegexReader(pattern);
        String source = reader.source;
        if (source.length() > LONGEST_EXPRESSION
                || source.codePointCount(0, source.length()) < source.length()
                || (reader.flags & (Pattern.MULTILINE | Pattern.COMMENTS)) != 0) {
            return Optional.empty();
        }
        UnaryOperator<RegexStep> whole = reader.alternatives();
        // Each part stops before what it does not know, and so do all that it lies in.
        return reader.position == source.length() && reader.groups <= MOST_GROUPS
                ? Optional.of(whole.apply(new RegexStep.Accept(wholeText)))
                : Optional.empty();
    }

    /** Like the methods below, it gives what puts the part before the steps that follow it. */
    private UnaryOperator<RegexStep> alternatives() {
        UnaryOperator<RegexStep> first = sequence();
        if (!take("|")) {
            return first;
        }
        UnaryOperator<RegexStep> others = alternatives();
        return next -> new RegexStep.Choice(first.apply(next), others.apply(next));
    }

    private UnaryOperator<RegexStep> sequence() {
        UnaryOperator<RegexStep> first = item();
        if (first == null) {
            return next -> next;
        }
        UnaryOperator<RegexStep> rest = sequence();
        return next -> first.apply(rest.apply(next));
    }

    private @Nullable UnaryOperator<RegexStep> item() {
        if (take("^")) {
            return RegexStep.TextStart::new;
        } else if (take("$")) {
            return RegexStep.TextEnd::new;
        } else if (source.startsWith("(", position)) {
            return group();
        }
        String literal = ignoresCase ? "" : unrepeatedLiterals();
        if (!literal.isEmpty()) {
            return next -> new RegexStep.Literal(literal, next);
        }
        // Beyond ASCII, Java folds the case of one character otherwise than that of several.
        boolean foldsAlike = !ignoresCase || position == source.length() || source.charAt(position) < 0x80;
        MatchResult set = take(SET);
        MatchResult one = set == null && foldsAlike ? take(LITERAL) : set;
        return one == null ? null : run(new CharacterSet(one.group(), switches, flags));
    }

    private String unrepeatedLiterals() {
        StringBuilder text = new StringBuilder();
        for (MatchResult one = take(LITERAL); one != null; one = take(LITERAL)) {
            if (take(REPETITION) != null) {
                position = one.start();
                break;
            }
            text.append(source.charAt(position - 1));
        }
        return text.toString();
    }

    private UnaryOperator<RegexStep> run(CharacterSet set) {
        MatchResult repetition = take(REPETITION);
        if (repetition == null) {
            return next -> new RegexStep.Run(set, 1, 1, false, next);
        }
        char mark = repetition.group().charAt(0);
        int least = mark == '{' ? Integer.parseInt(repetition.group(1)) : mark == '+' ? 1 : 0;
        String limit = mark == '?' ? "1" : repetition.group(repetition.group(2) == null ? 1 : 3);
        int most = limit == null ? Integer.MAX_VALUE : Integer.parseInt(limit);
        return next -> new RegexStep.Run(set, least, most, repetition.group(4) != null, next);
    }

    private @Nullable UnaryOperator<RegexStep> group() {
        int start = position;
        groups++;
        int number = !take("(?:") && take("(") ? ++capturingGroups : 0;
        UnaryOperator<RegexStep> inner = alternatives();
        if (!take(")")) {
            position = start;
            return null;
        }
        UnaryOperator<RegexStep> once = number == 0
                ? inner
                : next -> new RegexStep.Bound(2 * number, inner.apply(new RegexStep.Bound(2 * number + 1, next)));
        return take("?") ? next -> new RegexStep.Choice(once.apply(next), next) : once;
    }

    private boolean take(String mark) {
        boolean found = source.startsWith(mark, position);
        position += found ? mark.length() : 0;
        return found;
    }

    private @Nullable MatchResult take(Pattern part) {
        Matcher found = part.matcher(source).region(position, source.length());
        if (!found.lookingAt()) {
            return null;
        }
        position = found.end();
        return found;
    }
}
