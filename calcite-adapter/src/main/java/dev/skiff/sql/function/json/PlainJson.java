package dev.skiff.sql.function.json;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;

/**
 * Hands on the usual document, in which {@link EngineJson} would change no value: a valid object or array with distinct keys, whose
 * numbers are written as Java writes them. Only its white space and escapes stay, which no function of JSON sees.
 */
public final class PlainJson implements Shortcut {
    private static final int MOST_OPEN_KEYS = 256;
    // Within these, a double gives its digits back, and without an exponent.
    private static final int MOST_DIGITS = 15;
    private static final int MOST_WHOLE_DIGITS = 7;

    private final JsonScanner scanner = new JsonScanner(new JsonPath(List.of()));
    private final BytesVector documents;
    /** The hashes of the keys of the objects that are open, each object's after a zero. */
    private final int[] keys = new int[MOST_OPEN_KEYS];

    public PlainJson(Invocation call) {
        documents = call.bytes(0);
    }

    @Override
    public boolean append(int row, VectorBuilder results) {
        boolean plain = scanner.scan(documents, row)
                && (scanner.kind() == '{' || scanner.kind() == '[')
                && isPlain(documents.data(), scanner.start(), scanner.end());
        if (plain) {
            results.appendRow(documents, row);
        }
        return plain;
    }

    private boolean isPlain(byte[] data, int start, int end) {
        int count = 0;
        int hash = 0;
        boolean escaped = false;
        for (int at = start; at < end && count < MOST_OPEN_KEYS; at++) {
            byte next = data[at];
            if (next == '"') {
                escaped = false;
                for (hash = 0; data[++at] != '"'; at += data[at] == '\\' ? 1 : 0) {
                    hash = 31 * hash + data[at];
                    escaped |= data[at] == '\\';
                }
            } else if (next == '{') {
                keys[count++] = 0;
            } else if (next == '}') {
                do {
                    count--;
                } while (keys[count] != 0);
            } else if (next == ':') {
                keys[count] = hash << 1 | 1;
                if (escaped || isRepeated(count++)) {
                    return false;
                }
            } else if (isDigit(next)) {
                int after = afterNumber(data, at);
                if (after < 0) {
                    return false;
                }
                at = after - 1;
            }
        }
        return count == 0;
    }

    private boolean isRepeated(int key) {
        int earlier = key - 1;
        while (keys[earlier] != 0 && keys[earlier] != keys[key]) {
            earlier--;
        }
        return keys[earlier] != 0;
    }

    /** Negative unless the number is plain. It lies in a valid container, so a byte comes before it and after it. */
    private static int afterNumber(byte[] data, int start) {
        int point = afterDigits(data, start);
        int end = data[point] == '.' ? afterDigits(data, point + 1) : point;
        boolean small = data[start] == '0';
        boolean zero = small && data[end - 1] == '0';
        boolean plainFraction = point - start <= MOST_WHOLE_DIGITS
                && end - start <= MOST_DIGITS + 1
                && (end == point + 2 || data[end - 1] != '0')
                && !(small && end > point + 3 && data[point + 1] == '0' && data[point + 2] == '0');
        boolean exponent = data[end] == 'e' || data[end] == 'E';
        return exponent || (zero && data[start - 1] == '-') || (end > point && !plainFraction) ? -1 : end;
    }

    private static int afterDigits(byte[] data, int from) {
        int at = from;
        while (isDigit(data[at])) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
