package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;

/** The {@link Shortcut}s of the functions whose second argument divides their first into parts. */
final class Separated {
    /** Past this a result is left to the function, which knows the limit on strings. */
    private static final int LONGEST_RESULT = 1 << 20;

    private final BytesVector text;
    private final byte[] data;
    private final byte[] separator;

    private Separated(Invocation call) {
        text = call.bytes(0);
        data = text.data();
        separator = call.bytes(1).getBytes(0);
    }

    /** Of {@code split_part}. */
    static Shortcut part(Invocation call) {
        Separated parts = new Separated(call);
        int index = number(call);
        return parts.unlessEmpty((row, results) -> {
            int start = parts.start(row, index < 0 ? parts.count(row) + index : index - 1);
            return start < 0 ? parts.copy(0, 0, results) : parts.copy(start, parts.end(row, start), results);
        });
    }

    /** Of {@code split_index}. */
    static Shortcut partOrNull(Invocation call) {
        Separated parts = new Separated(call);
        int index = number(call);
        return parts.unlessEmpty((row, results) -> {
            int start = parts.start(row, index);
            if (start < 0) {
                results.appendNull();
            }
            return start < 0 || parts.copy(start, parts.end(row, start), results);
        });
    }

    /** Of {@code substring_index}. */
    static Shortcut outerParts(Invocation call) {
        Separated parts = new Separated(call);
        int count = number(call);
        return parts.unlessEmpty((row, results) -> {
            int start = parts.text.start(row);
            int end = parts.text.end(row);
            if (count < 0) {
                return parts.copy(parts.start(row, Math.max(0, parts.count(row) + count)), end, results);
            }
            int next = parts.start(row, count);
            return parts.copy(start, next < 0 ? end : Math.max(start, next - parts.separator.length), results);
        });
    }

    /** Of {@code replace}. */
    static Shortcut joinedAnew(Invocation call) {
        Separated parts = new Separated(call);
        byte[] replacement = call.constantText(2, "").getBytes(StandardCharsets.UTF_8);
        return parts.unlessEmpty((row, results) -> parts.join(row, replacement, (BytesVector.Builder) results));
    }

    private static int number(Invocation call) {
        return ((IntVector) call.argument(2)).get(0);
    }

    private Shortcut unlessEmpty(Shortcut shortcut) {
        return separator.length > 0 && Utf8.isValid(separator, 0, separator.length) ? shortcut : Shortcut.NONE;
    }

    private int count(int row) {
        int count = 1;
        for (int end = end(row, text.start(row)); end < text.end(row); end = end(row, end + separator.length)) {
            count++;
        }
        return count;
    }

    /** Where the part starts that has so many before it, or -1 if there is none. */
    private int start(int row, int before) {
        int start = text.start(row);
        if (separator.length == 1 && before > 0) {
            int found = Utf8.find(data, start, text.end(row), separator[0], before - 1);
            return found < text.end(row) ? found + 1 : -1;
        }
        for (int i = 0; i < before; i++) {
            int found = Utf8.indexOf(data, start, text.end(row), separator);
            if (found < 0) {
                return -1;
            }
            start = found + separator.length;
        }
        return before < 0 ? -1 : start;
    }

    private int end(int row, int start) {
        int found = Utf8.indexOf(data, start, text.end(row), separator);
        return found < 0 ? text.end(row) : found;
    }

    private boolean copy(int start, int end, VectorBuilder results) {
        boolean valid = Utf8.isValid(data, start, end);
        if (valid) {
            ((BytesVector.Builder) results).append(data, start, end - start);
        }
        return valid;
    }

    private boolean join(int row, byte[] replacement, BytesVector.Builder results) {
        int start = text.start(row);
        if (text.length(row) * (replacement.length + 1L) > LONGEST_RESULT
                || !Utf8.isValid(data, start, text.end(row))) {
            return false;
        }
        for (int end = end(row, start); end < text.end(row); end = end(row, start)) {
            results.extend(data, start, end - start);
            results.extend(replacement, 0, replacement.length);
            start = end + separator.length;
        }
        results.append(data, start, text.end(row) - start);
        return true;
    }
}
