package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A pattern of LIKE, matched on UTF-8 bytes. The percent signs cut it into segments: the first must stand at the start,
 * the last at the end, and each of the others at the first place where it fits, so nothing is ever tried twice.
 */
public final class LikePattern {
    /** Runs of literal bytes, with one underscore between each two. */
    private record Segment(byte[][] runs, int codePoints) {}

    private final Segment[] segments;

    /** The escape is a single character, or empty for none. */
    public LikePattern(String pattern, String escape) {
        int escapePoint = escapeCharacter(escape);
        List<Segment> parts = new ArrayList<>();
        List<String> runs = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        int[] points = pattern.codePoints().toArray();
        for (int i = 0; i <= points.length; i++) {
            boolean end = i == points.length;
            if (!end && points[i] == escapePoint) {
                if (++i == points.length) {
                    throw new SkiffException(
                            ErrorCode.INVALID_ARGUMENT,
                            "The LIKE pattern '" + pattern + "' ends with its escape character");
                }
                run.appendCodePoint(points[i]);
            } else if (end || points[i] == '%' || points[i] == '_') {
                runs.add(run.toString());
                run.setLength(0);
                if (end || points[i] == '%') {
                    parts.add(segment(runs));
                    runs.clear();
                }
            } else {
                run.appendCodePoint(points[i]);
            }
        }
        segments = parts.toArray(new Segment[0]);
    }

    /** What every match starts with. */
    public String prefix() {
        return new String(segments[0].runs[0], StandardCharsets.UTF_8);
    }

    /** Whether only the {@link #prefix} itself matches. */
    public boolean isLiteral() {
        return segments.length == 1 && segments[0].runs.length == 1;
    }

    /** Whether everything that starts with the {@link #prefix} matches. */
    public boolean isPrefix() {
        return segments.length == 2 && segments[0].runs.length == 1 && segments[1].codePoints == 0;
    }

    /** The code point, or -1 for none. */
    static int escapeCharacter(String escape) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "The escape '" + escape + "' is not a single character");
        }
        return escape.isEmpty() ? -1 : escape.codePointAt(0);
    }

    /** The kernel of {@code like(text, pattern [, escape])}. */
    static FlatVector apply(Invocation call, boolean ignoreCase) {
        BytesVector text = ignoreCase ? LetterCase.change(call.bytes(0), false) : call.bytes(0);
        if (call.isConstant(1) && call.isConstant(call.argumentCount() - 1)) {
            return call.truth(patternAt(call, 0, ignoreCase).matchAll(text));
        }
        long[] bits = Bits.none(call.size());
        for (int row = 0; row < call.size(); row++) {
            int index = call.index(0, row);
            if (call.isLive(row)
                    && patternAt(call, row, ignoreCase).matches(text.data(), text.start(index), text.end(index))) {
                Bits.set(bits, row);
            }
        }
        return call.truth(bits);
    }

    private static LikePattern patternAt(Invocation call, int row, boolean ignoreCase) {
        String source = call.bytes(1).getString(call.index(1, row));
        String escape = call.argumentCount() > 2 ? call.bytes(2).getString(call.index(2, row)) : "";
        return call.rememberPattern(
                source,
                escape,
                () -> ignoreCase
                        ? new LikePattern(LetterCase.change(source, false), LetterCase.change(escape, false))
                        : new LikePattern(source, escape));
    }

    /**
     * The values lie end to end, so one search through them all for a part that every match must have leads straight to
     * the next row worth trying. A pattern with a fixed start or end rejects rows faster by that.
     */
    private long[] matchAll(BytesVector text) {
        byte[] data = text.data();
        int[] offsets = text.offsets();
        int size = text.size();
        boolean floating =
                segments.length > 2 && segments[0].codePoints + segments[segments.length - 1].codePoints == 0;
        byte[] needed = floating ? segments[1].runs[0] : new byte[0];
        long[] bits = Bits.none(size);
        int row = 0;
        while (row < size) {
            if (needed.length > 0) {
                int found = Utf8.indexOf(data, offsets[row], offsets[size], needed);
                if (found < 0) {
                    break;
                }
                while (offsets[row + 1] <= found) {
                    row++;
                }
            }
            bits[row >>> 6] |= (matches(data, offsets[row], offsets[row + 1]) ? 1L : 0L) << row;
            row++;
        }
        return bits;
    }

    private boolean matches(byte[] data, int start, int end) {
        int position = matchAt(segments[0], 0, data, start, end);
        if (position < 0 || segments.length == 1) {
            return position == end;
        }
        for (int i = 1; i < segments.length - 1; i++) {
            position = find(segments[i], data, position, end);
            if (position < 0) {
                return false;
            }
        }
        Segment last = segments[segments.length - 1];
        return matchAt(last, 0, data, Utf8.retreat(data, position, end, last.codePoints), end) == end;
    }

    /** The end of the segment's first match, or -1. */
    private static int find(Segment segment, byte[] data, int from, int end) {
        byte[] first = segment.runs[0];
        for (int start = Utf8.indexOf(data, from, end, first); start >= 0; ) {
            int matchEnd = matchAt(segment, 1, data, start + first.length, end);
            if (matchEnd >= 0 || start == end) {
                return matchEnd;
            }
            start = Utf8.indexOf(data, Utf8.advance(data, start, end, 1), end, first);
        }
        return -1;
    }

    /** Where the segment's runs from the given one on end if they stand at the position, or -1. */
    private static int matchAt(Segment segment, int firstRun, byte[] data, int from, int end) {
        int position = from;
        for (int i = firstRun; i < segment.runs.length; i++) {
            if (i > 0) {
                if (position == end) {
                    return -1;
                }
                position = Utf8.advance(data, position, end, 1);
            }
            byte[] run = segment.runs[i];
            if (end - position < run.length || !Utf8.matchesAt(data, position, run)) {
                return -1;
            }
            position += run.length;
        }
        return position;
    }

    private static Segment segment(List<String> runs) {
        String text = String.join("_", runs);
        return new Segment(
                runs.stream().map(run -> run.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new),
                text.codePointCount(0, text.length()));
    }
}
