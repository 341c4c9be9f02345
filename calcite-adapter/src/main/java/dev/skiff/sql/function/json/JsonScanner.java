package dev.skiff.sql.function.json;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.storage.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the value at a path in the UTF-8 bytes of a document, and checks the whole document on its way. It gives up on one
 * that is not plainly valid, and on the rare forms that only a tree gets right; those are left to Jackson.
 */
final class JsonScanner {
    private static final int GIVEN_UP = -1;

    /** In place of a step, for a value that does not lie on the path. */
    private static final int ASIDE = -1;

    // These lie well within Jackson's limits.
    private static final int MOST_BYTES = 1 << 22;
    private static final int MOST_DEPTH = 64;
    private static final int LONGEST_KEY_OR_NUMBER = 500;

    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final long TRUE = Utf8.wordOrRest("true".getBytes(StandardCharsets.UTF_8), 0);
    private static final long FALSE = Utf8.wordOrRest("false".getBytes(StandardCharsets.UTF_8), 0);
    private static final long NULL = Utf8.wordOrRest("null".getBytes(StandardCharsets.UTF_8), 0);

    /** For each step the key that it names in an object, and the index that it names in an array. */
    private final byte[] @Nullable [] keys;

    private final long[] indexes;

    private byte[] data = {};
    private int end;
    private boolean sawEscape;
    private int foundStart;
    private int foundEnd;
    private boolean foundEscape;

    /** The path has no wildcard. */
    JsonScanner(JsonPath path) {
        List<Object> steps = path.steps();
        keys = new byte[steps.size()][];
        indexes = new long[steps.size()];
        for (int i = 0; i < steps.size(); i++) {
            keys[i] = steps.get(i) instanceof String key ? key.getBytes(StandardCharsets.UTF_8) : null;
            Integer index = JsonPath.indexOf(steps.get(i));
            indexes[i] = index == null ? Long.MAX_VALUE : index;
        }
    }

    /** False if it gives up. */
    boolean scan(BytesVector documents, int row) {
        data = documents.data();
        end = documents.end(row);
        foundStart = -1;
        int after = documents.length(row) > MOST_BYTES ? GIVEN_UP : value(afterSpace(documents.start(row)), 0, 0);
        return after != GIVEN_UP && afterSpace(after) == end;
    }

    /** The first byte of the value at the path, which tells its kind; 0 if there is none. */
    byte kind() {
        return foundStart < 0 ? 0 : data[foundStart];
    }

    int start() {
        return foundStart;
    }

    int end() {
        return foundEnd;
    }

    /** Whether the value's bytes are its text, without an escape or a malformed character. */
    boolean isVerbatim() {
        return !foundEscape && Utf8.isValid(data, foundStart, foundEnd);
    }

    /** Like the methods below, it returns the position after what it reads. */
    private int value(int at, int step, int depth) {
        boolean wanted = step == keys.length;
        sawEscape &= !wanted;
        byte first = byteAt(at);
        int after;
        if (first == '"') {
            after = string(at);
        } else if (first == '{' || first == '[') {
            int inner = wanted ? ASIDE : step;
            after = depth == MOST_DEPTH
                    ? GIVEN_UP
                    : first == '{' ? object(at, inner, depth + 1) : array(at, inner, depth + 1);
        } else {
            after = first > '9' ? word(at) : number(at);
        }
        if (wanted) {
            foundStart = at;
            foundEnd = after;
            foundEscape = sawEscape;
        }
        return after;
    }

    private int object(int start, int step, int depth) {
        byte[] key = step == ASIDE ? null : keys[step];
        int at = afterSpace(start + 1);
        if (byteAt(at) == '}') {
            return at + 1;
        }
        while (byteAt(at) == '"') {
            sawEscape &= key == null;
            int keyEnd = string(at);
            if (keyEnd == GIVEN_UP || keyEnd - at > LONGEST_KEY_OR_NUMBER || (key != null && sawEscape)) {
                return GIVEN_UP;
            }
            boolean onPath = key != null && keyEnd - at - 2 == key.length && Utf8.matchesAt(data, at + 1, key);
            // Of two members with one key, the last counts.
            foundStart = onPath ? -1 : foundStart;
            int colon = afterSpace(keyEnd);
            int after =
                    byteAt(colon) == ':' ? value(afterSpace(colon + 1), onPath ? step + 1 : ASIDE, depth) : GIVEN_UP;
            if (after == GIVEN_UP) {
                return GIVEN_UP;
            }
            at = afterSpace(after);
            if (byteAt(at) != ',') {
                return byteAt(at) == '}' ? at + 1 : GIVEN_UP;
            }
            at = afterSpace(at + 1);
        }
        return GIVEN_UP;
    }

    private int array(int start, int step, int depth) {
        long wanted = step == ASIDE ? Long.MAX_VALUE : indexes[step];
        int at = afterSpace(start + 1);
        if (byteAt(at) == ']') {
            return at + 1;
        }
        if (wanted < 0) {
            return GIVEN_UP;
        }
        for (int index = 0; ; index++) {
            int after = value(at, index == wanted ? step + 1 : ASIDE, depth);
            if (after == GIVEN_UP) {
                return GIVEN_UP;
            }
            at = afterSpace(after);
            if (byteAt(at) != ',') {
                return byteAt(at) == ']' ? at + 1 : GIVEN_UP;
            }
            at = afterSpace(at + 1);
        }
    }

    private int string(int start) {
        int at = afterPlainText(start + 1);
        while (byteAt(at) == '\\') {
            sawEscape = true;
            int length = escapeLength(at);
            if (length == 0) {
                return GIVEN_UP;
            }
            at = afterPlainText(at + length);
        }
        return byteAt(at) == '"' ? at + 1 : GIVEN_UP;
    }

    /** Up to a quote, a backslash or a control character, or to some place past the end. */
    private int afterPlainText(int from) {
        int at = from;
        int plain;
        do {
            long word = Utf8.wordOrRest(data, at);
            long quotes = word ^ ('"' * LOW_BITS);
            long backslashes = word ^ ('\\' * LOW_BITS);
            long hits = ((quotes - LOW_BITS) | (backslashes - LOW_BITS) | (word - ' ' * LOW_BITS)) & ~word & HIGH_BITS;
            plain = Long.numberOfTrailingZeros(hits) >>> 3;
            at += plain;
        } while (plain == Long.BYTES && at < end);
        return at;
    }

    /** Zero if JSON has no such escape. */
    private int escapeLength(int at) {
        if (byteAt(at + 1) != 'u') {
            return "\"\\/bfnrt".indexOf(byteAt(at + 1)) < 0 ? 0 : 2;
        }
        int length = 2;
        while (length < 6 && HexFormat.isHexDigit(byteAt(at + length))) {
            length++;
        }
        return length < 6 ? 0 : length;
    }

    private int word(int at) {
        long word = Utf8.shortWord(data, at, Math.min("false".length(), end - at));
        int length = word == FALSE ? "false".length() : "true".length();
        return word == FALSE || (int) word == TRUE || (int) word == NULL ? at + length : GIVEN_UP;
    }

    private int number(int start) {
        int at = byteAt(start) == '-' ? start + 1 : start;
        at = byteAt(at) == '0' ? at + 1 : digits(at);
        if (at != GIVEN_UP && byteAt(at) == '.') {
            at = digits(at + 1);
        }
        if (at != GIVEN_UP && (byteAt(at) == 'e' || byteAt(at) == 'E')) {
            at = digits(byteAt(at + 1) == '+' || byteAt(at + 1) == '-' ? at + 2 : at + 1);
        }
        return at - start > LONGEST_KEY_OR_NUMBER ? GIVEN_UP : at;
    }

    private int digits(int from) {
        int at = from;
        int count;
        do {
            // Digits become 0 to 9, and adding sets the high bit of any larger value.
            long word = Utf8.wordOrRest(data, at) ^ ('0' * LOW_BITS);
            count = Long.numberOfTrailingZeros(((word + (0x80 - 10) * LOW_BITS) | word) & HIGH_BITS) >>> 3;
            at = Math.min(end, at + count);
        } while (count == Long.BYTES && at < end);
        return at == from ? GIVEN_UP : at;
    }

    /** Nearly always there is none or one, for which starting a loop would cost more than the rest. */
    private int afterSpace(int from) {
        int at = byteAt(from) == ' ' ? from + 1 : from;
        return at >= end || data[at] > ' ' ? at : afterMoreSpace(at);
    }

    private int afterMoreSpace(int from) {
        int at = from;
        while (at < end && isSpace(data[at])) {
            at++;
        }
        return at;
    }

    static boolean isSpace(byte value) {
        return value <= ' ' && (value == ' ' || value == '\n' || value == '\r' || value == '\t');
    }

    private byte byteAt(int at) {
        return at < end ? data[at] : 0;
    }
}
