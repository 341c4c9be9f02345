package dev.skiff.sql.function.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searching and counting in UTF-8 bytes. No code point's bytes occur inside another's, so a search need not decode. */
public final class Utf8 {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private Utf8() {}

    /** Eight bytes, the first one lowest. */
    public static long word(byte[] data, int position) {
        return (long) WORDS.get(data, position);
    }

    public static void putWord(byte[] data, int position, long word) {
        WORDS.set(data, position, word);
    }

    /** Up to seven bytes, the first one lowest, and zeros above them. */
    public static long shortWord(byte[] data, int position, int length) {
        if (position <= data.length - Long.BYTES) {
            return word(data, position) & ~(-1L << (length << 3));
        }
        long word = 0;
        for (int i = length - 1; i >= 0; i--) {
            word = (word << 8) | (data[position + i] & 0xFF);
        }
        return word;
    }

    public static boolean isAscii(byte[] data, int start, int end) {
        return endOfAscii(data, start, end) == end;
    }

    /** The start of the first sequence that is not well-formed, or else the end. */
    public static int endOfValid(byte[] data, int start, int end) {
        int position = endOfAscii(data, start, end);
        while (position < end) {
            int length = sequenceLength(data, position, end);
            if (length == 0) {
                break;
            }
            position = endOfAscii(data, position + length, end);
        }
        return position;
    }

    static int endOfAscii(byte[] data, int start, int end) {
        int position = start;
        for (; position <= end - Long.BYTES; position += Long.BYTES) {
            long high = word(data, position) & HIGH_BITS;
            if (high != 0) {
                return position + (Long.numberOfTrailingZeros(high) >>> 3);
            }
        }
        return Math.min(
                end,
                position + (Long.numberOfTrailingZeros(shortWord(data, position, end - position) & HIGH_BITS) >>> 3));
    }

    /** The number of bytes of the code point that starts with a byte beyond ASCII; 0 if they are not well-formed. */
    static int sequenceLength(byte[] data, int position, int end) {
        int length = Integer.numberOfLeadingZeros(~data[position] << 24);
        if (length < 2 || length > 4 || length > end - position) {
            return 0;
        }
        for (int i = 1; i < length; i++) {
            if (startsCodePoint(data[position + i])) {
                return 0;
            }
        }
        int point = codePoint(data, position, length);
        boolean exists = point <= Character.MAX_CODE_POINT
                && (point < Character.MIN_SURROGATE || point > Character.MAX_SURROGATE);
        return exists && lengthOf(point) == length ? length : 0;
    }

    /** The value of a sequence of two to four bytes. */
    static int codePoint(byte[] data, int position, int length) {
        int point = data[position] & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            point = point << 6 | (data[position + i] & 0x3F);
        }
        return point;
    }

    /** Writes a code point of two to four bytes. */
    static void putCodePoint(byte[] data, int position, int point, int length) {
        int rest = point;
        for (int i = length - 1; i > 0; i--) {
            data[position + i] = (byte) (0x80 | (rest & 0x3F));
            rest >>>= 6;
        }
        data[position] = (byte) ((0xFF00 >> length) | rest);
    }

    static int lengthOf(int point) {
        if (point < 0x800) {
            return point < 0x80 ? 1 : 2;
        }
        return point < Character.MIN_SUPPLEMENTARY_CODE_POINT ? 3 : 4;
    }

    static int codePoints(byte[] data, int start, int end) {
        int count = end - start;
        int position = start;
        for (; position <= end - Long.BYTES; position += Long.BYTES) {
            count -= continuations(word(data, position));
        }
        return count - continuations(shortWord(data, position, end - position));
    }

    private static int continuations(long word) {
        return Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }

    /** The position so many code points further on, but not beyond the end. */
    static int advance(byte[] data, int from, int end, long count) {
        int position = from;
        for (long left = count; left > 0 && position < end; left--) {
            do {
                position++;
            } while (position < end && !startsCodePoint(data[position]));
        }
        return position;
    }

    /** The position so many code points further back, but not before the start. */
    static int retreat(byte[] data, int start, int from, long count) {
        int position = from;
        for (long left = count; left > 0 && position > start; left--) {
            do {
                position--;
            } while (position > start && !startsCodePoint(data[position]));
        }
        return position;
    }

    /** Whether the wanted bytes, for which the data has room, stand at the position. */
    public static boolean matchesAt(byte[] data, int position, byte[] wanted) {
        for (int i = 0; i < wanted.length; i++) {
            if (data[position + i] != wanted[i]) {
                return false;
            }
        }
        return true;
    }

    /** Whether the bytes are well-formed. */
    public static boolean isValid(byte[] data, int start, int end) {
        return endOfValid(data, start, end) == end;
    }

    /** Where the byte first occurs in the range, or else the end. */
    static int find(byte[] data, int from, int end, byte wanted) {
        return find(data, from, end, wanted, 0);
    }

    /** As {@link #find(byte[], int, int, byte)}, for the occurrence that has so many before it. */
    static int find(byte[] data, int from, int end, byte wanted, int before) {
        long repeated = (wanted & 0xFFL) * LOW_BITS;
        int left = before;
        for (int position = from; position < end; position += Long.BYTES) {
            long differences = wordOrRest(data, position) ^ repeated;
            long hits = ~(((differences & ~HIGH_BITS) + ~HIGH_BITS) | differences) & HIGH_BITS;
            int count = Long.bitCount(hits);
            if (count > left) {
                for (; left > 0; left--) {
                    hits &= hits - 1;
                }
                return Math.min(end, position + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
            left -= count;
        }
        return end;
    }

    /** A word, with zeros for what lies past the array's end. */
    public static long wordOrRest(byte[] data, int position) {
        return position <= data.length - Long.BYTES
                ? word(data, position)
                : shortWord(data, position, data.length - position);
    }

    /** Where the wanted bytes first occur in the range, or -1. Eight places at a time are tried by first and last byte. */
    static int indexOf(byte[] data, int from, int end, byte[] wanted) {
        if (wanted.length == 0) {
            return from;
        }
        if (wanted.length == 1) {
            int found = find(data, from, end, wanted[0]);
            return found < end ? found : -1;
        }
        int last = end - wanted.length;
        int span = wanted.length - 1;
        long firstBytes = (wanted[0] & 0xFFL) * LOW_BITS;
        long lastBytes = (wanted[span] & 0xFFL) * LOW_BITS;
        int lastWord = Math.min(last, data.length - span - Long.BYTES);
        int position = from;
        for (; position <= lastWord; position += Long.BYTES) {
            long differences = (word(data, position) ^ firstBytes) | (word(data, position + span) ^ lastBytes);
            for (long hits = (differences - LOW_BITS) & ~differences & HIGH_BITS; hits != 0; hits &= hits - 1) {
                int candidate = position + (Long.numberOfTrailingZeros(hits) >>> 3);
                if (candidate <= last && matchesAt(data, candidate, wanted)) {
                    return candidate;
                }
            }
        }
        for (; position <= last; position++) {
            if (matchesAt(data, position, wanted)) {
                return position;
            }
        }
        return -1;
    }

    public static boolean startsCodePoint(byte value) {
        return (value & 0xC0) != 0x80;
    }
}
