package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;

/** The frequent string functions, on UTF-8 bytes. Positions count code points from 1. */
public final class StringKernels {
    /** Gives the part of a value that a function keeps, as a {@link #range}. */
    @FunctionalInterface
    private interface Cutter {
        long cut(int row, byte[] data, int start, int end);
    }

    private StringKernels() {}

    static FlatVector length(Invocation call, boolean inBytes) {
        BytesVector text = (BytesVector) call.expanded(0);
        int[] lengths = new int[call.size()];
        boolean plain = inBytes || Utf8.isAscii(text.data(), text.start(0), text.start(call.size()));
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = plain ? text.length(row) : Utf8.codePoints(text.data(), text.start(row), text.end(row));
        }
        return call.result(lengths);
    }

    /** As in the standard, positions before the first count towards the length. */
    static FlatVector substring(Invocation call) {
        int[] starts = call.ints(1);
        int[] lengths = call.argumentCount() > 2 ? call.ints(2) : null;
        boolean binary = call.resultType().kind() == TypeKind.BINARY;
        return cut(call, (row, data, start, end) -> {
            long length = lengths == null ? Long.MAX_VALUE / 2 : lengths[row];
            if (length < 0) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot compute " + call.describe(row) + ": the length is negative");
            }
            long skipped = starts[row] - 1L;
            if (starts[row] < 0) {
                skipped = (binary ? end - start : Utf8.codePoints(data, start, end)) + (long) starts[row];
            }
            long taken = Math.max(0, length + Math.min(0, skipped));
            int from = binary
                    ? (int) Math.min(end, start + Math.max(0, skipped))
                    : Utf8.advance(data, start, end, skipped);
            return range(from, binary ? (int) Math.min(end, from + taken) : Utf8.advance(data, from, end, taken));
        });
    }

    /** A negative count is the number of code points to leave out at the other end. */
    static FlatVector edge(Invocation call, boolean left) {
        int[] counts = call.ints(1);
        return cut(call, (row, data, start, end) -> {
            long count = Math.abs((long) counts[row]);
            int border = left == (counts[row] >= 0)
                    ? Utf8.advance(data, start, end, count)
                    : Utf8.retreat(data, start, end, count);
            return left ? range(start, border) : range(border, end);
        });
    }

    static FlatVector trim(Invocation call, boolean leading, boolean trailing) {
        byte[] space = {' '};
        return cut(call, (row, data, start, end) -> {
            byte[] removed = call.argumentCount() > 1 ? call.bytes(1).getBytes(call.index(1, row)) : space;
            int from = start;
            while (leading && from < end && occurs(data, from, Utf8.advance(data, from, end, 1), removed)) {
                from = Utf8.advance(data, from, end, 1);
            }
            int to = end;
            while (trailing && to > from && occurs(data, Utf8.retreat(data, from, to, 1), to, removed)) {
                to = Utf8.retreat(data, from, to, 1);
            }
            return range(from, to);
        });
    }

    /** Arguments that are NULL add nothing; whether they make the result NULL is the function's choice. */
    public static FlatVector concat(Invocation call) {
        BytesVector.Builder results = new BytesVector.Builder(call.resultType(), call.size());
        for (int row = 0; row < call.size(); row++) {
            long length = 0;
            for (int argument = 0; argument < call.argumentCount() && call.isLive(row); argument++) {
                BytesVector part = call.bytes(argument);
                int index = call.index(argument, row);
                if (!part.isNull(index)) {
                    length += part.length(index);
                    results.extend(part.data(), part.start(index), part.length(index));
                }
            }
            results.endValue();
            Limits.checkString(length);
            BatchTooLarge.check(results.retainedBytes(), call.size());
        }
        return results.build().withValidity(call.validity());
    }

    /** The position of one argument in another, from an optional third on; 0 if it is not there. */
    static FlatVector position(Invocation call, int textArgument, int partArgument) {
        BytesVector text = call.bytes(textArgument);
        int[] starts = call.argumentCount() > 2 ? call.ints(2) : null;
        byte[] fixedPart =
                call.isConstant(partArgument) ? call.bytes(partArgument).getBytes(0) : null;
        int[] positions = new int[call.size()];
        for (int row = 0; row < positions.length; row++) {
            int start = text.start(call.index(textArgument, row));
            int end = text.end(call.index(textArgument, row));
            int from = starts == null ? start : Utf8.advance(text.data(), start, end, starts[row] - 1L);
            byte[] part =
                    fixedPart != null ? fixedPart : call.bytes(partArgument).getBytes(row);
            int found = Utf8.indexOf(text.data(), from, end, part);
            positions[row] = found < 0 ? 0 : Utf8.codePoints(text.data(), start, found) + 1;
        }
        return call.result(positions);
    }

    /** Whether the second argument stands at the start of the first, at its end, or (if neither is asked) anywhere. */
    static FlatVector contains(Invocation call, boolean atStart, boolean atEnd) {
        BytesVector text = call.bytes(0);
        byte[] fixedPart = call.isConstant(1) ? call.bytes(1).getBytes(0) : null;
        long[] bits = Bits.none(call.size());
        for (int row = 0; row < call.size(); row++) {
            int start = text.start(call.index(0, row));
            int end = text.end(call.index(0, row));
            byte[] part = fixedPart != null ? fixedPart : call.bytes(1).getBytes(row);
            boolean found = (atStart || atEnd)
                    ? end - start >= part.length
                            && Utf8.matchesAt(text.data(), atStart ? start : end - part.length, part)
                    : Utf8.indexOf(text.data(), start, end, part) >= 0;
            bits[row >>> 6] |= (found ? 1L : 0L) << row;
        }
        return call.truth(bits);
    }

    private static boolean occurs(byte[] data, int start, int end, byte[] among) {
        for (int i = 0; i + end - start <= among.length; i++) {
            if (among[i] == data[start] && Arrays.equals(data, start, end, among, i, i + end - start)) {
                return true;
            }
        }
        return false;
    }

    private static long range(int start, int end) {
        return ((long) start << 32) | end;
    }

    private static FlatVector cut(Invocation call, Cutter cutter) {
        BytesVector text = call.bytes(0);
        BytesVector.Builder results = new BytesVector.Builder(call.resultType(), call.size(), 4 * call.size());
        for (int row = 0; row < call.size(); row++) {
            int index = call.index(0, row);
            long range = call.isLive(row) ? cutter.cut(row, text.data(), text.start(index), text.end(index)) : 0;
            int start = (int) (range >>> 32);
            results.append(text.data(), start, (int) range - start);
            BatchTooLarge.check(results.retainedBytes(), call.size());
        }
        return results.build().withValidity(call.validity());
    }
}
