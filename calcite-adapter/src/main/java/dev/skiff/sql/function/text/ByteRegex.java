package dev.skiff.sql.function.text;

import dev.skiff.storage.vector.BytesVector;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** One thread's search for a regular expression in UTF-8 bytes. It finds what Java's matcher finds, or else gives up. */
final class ByteRegex {
    /** For one text. Far below the steps at which Java's search is ended, so that a costly text fails as it would without this. */
    private static final int STEPS = 100_000;

    private static final int LONGEST_SEQUENCE = 3;

    // What the steps work on.
    byte[] data = {};
    int start;
    int end;

    /** The start and the end of the match, and then of each group; -1 for one that takes no part. */
    final int[] bounds;

    private final RegexStep first;
    private final boolean anchored;
    private final boolean[] firstBytes = new boolean[256];
    private int stepsLeft;
    private int searchFrom;

    private ByteRegex(RegexStep first, int groups, boolean wholeText) {
        this.first = first;
        bounds = new int[2 * groups + 2];
        anchored = wholeText || first instanceof RegexStep.TextStart;
        for (int value = 0; value < firstBytes.length; value++) {
            firstBytes[value] = Utf8.startsCodePoint((byte) value) && first.mayStartWith((byte) value);
        }
    }

    /** Empty if the expression has a part that only Java knows. */
    static Optional<ByteRegex> of(Pattern pattern, boolean wholeText) {
        return RegexReader.read(pattern, wholeText)
                .map(first -> new ByteRegex(first, pattern.matcher("").groupCount(), wholeText));
    }

    int groupCount() {
        return bounds.length / 2 - 1;
    }

    /** Starts on a text. False if it is malformed, or has a code point that is two characters to Java. */
    boolean reset(BytesVector texts, int row) {
        data = texts.data();
        start = texts.start(row);
        end = texts.end(row);
        searchFrom = start;
        stepsLeft = STEPS;
        int position = Utf8.endOfAscii(data, start, end);
        while (position < end) {
            int length = Utf8.sequenceLength(data, position, end);
            if (length == 0 || length > LONGEST_SEQUENCE) {
                return false;
            }
            position = Utf8.endOfAscii(data, position + length, end);
        }
        return true;
    }

    /** Moves to the next match. The answer counts only if the search has not {@link #givenUp}. */
    boolean find() {
        Arrays.fill(bounds, -1);
        int last = anchored ? start : end;
        for (int position = searchFrom; position <= last && !givenUp(); position++) {
            position = anchored ? position : nextCandidate(position);
            if (first.matches(this, position)) {
                bounds[0] = position;
                searchFrom = bounds[1] == position ? position + 1 : bounds[1];
                return true;
            }
        }
        return false;
    }

    boolean givenUp() {
        return stepsLeft < 0;
    }

    /** False once the steps are used up. */
    boolean spend(int steps) {
        stepsLeft = Math.max(-1, stepsLeft - steps);
        return stepsLeft >= 0;
    }

    /** The end is always one. */
    private int nextCandidate(int from) {
        if (first instanceof RegexStep.Literal literal) {
            int found = Utf8.indexOf(data, from, end, literal.bytes);
            return found < 0 ? end : found;
        }
        int position = from;
        while (position < end && !firstBytes[data[position] & 0xFF]) {
            position++;
        }
        return position;
    }
}
