package dev.skiff.sql.function.text;

import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;

/** Upper and lower case. Each code point is mapped by itself, so that the length stays and no locale plays a part. */
final class LetterCase {
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private LetterCase() {}

    static BytesVector change(BytesVector text, boolean upper) {
        int size = text.size();
        int start = text.start(0);
        int end = text.start(size);
        int[] offsets = new int[size + 1];
        boolean wholeCodePoints = true;
        for (int row = 0; row <= size; row++) {
            int offset = text.start(row);
            offsets[row] = offset - start;
            wholeCodePoints &= offset == end || Utf8.startsCodePoint(text.data()[offset]);
        }
        byte[] changed = new byte[end - start + Long.BYTES];
        if (wholeCodePoints && change(text.data(), start, end, changed, upper)) {
            return new BytesVector(StringType.STRING, changed, offsets, text.validity(), size);
        }
        BytesVector.Builder results = new BytesVector.Builder(StringType.STRING, size);
        for (int row = 0; row < size; row++) {
            results.appendObject(text.isNull(row) ? null : change(text.getString(row), upper));
        }
        return results.build();
    }

    static String change(String text, boolean upper) {
        StringBuilder changed = new StringBuilder(text.length());
        text.codePoints().forEach(point -> changed.appendCodePoint(change(point, upper)));
        return changed.toString();
    }

    private static int change(int point, boolean upper) {
        return upper ? Character.toUpperCase(point) : Character.toLowerCase(point);
    }

    /** Takes ASCII eight bytes at a time. False at a malformed code point, and at the few that change their number of bytes. */
    private static boolean change(byte[] data, int start, int end, byte[] target, boolean upper) {
        // A byte's high bit is set by adding the first of these if it has reached the letters, and by the second if it
        // is past them.
        long toFirst = (0x80 - (upper ? 'a' : 'A')) * LOW_BITS;
        long toLast = (0x7F - (upper ? 'z' : 'Z')) * LOW_BITS;
        int position = start;
        while (position < end) {
            long word = end - position < Long.BYTES
                    ? Utf8.shortWord(data, position, end - position)
                    : Utf8.word(data, position);
            Utf8.putWord(target, position - start, word ^ (((word + toFirst) & ~(word + toLast) & HIGH_BITS) >>> 2));
            if ((word & HIGH_BITS) == 0) {
                position += Long.BYTES;
                continue;
            }
            position += Long.numberOfTrailingZeros(word & HIGH_BITS) >>> 3;
            int length = Utf8.sequenceLength(data, position, end);
            int point = length == 0 ? 0 : change(Utf8.codePoint(data, position, length), upper);
            if (Utf8.lengthOf(point) != length) {
                return false;
            }
            Utf8.putCodePoint(target, position - start, point, length);
            position += length;
        }
        return true;
    }
}
