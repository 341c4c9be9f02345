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

    static boolean isAscii(byte[] data, int start, int end) {
        long seen = 0;
        int position = start;
        for (; position + Long.BYTES <= end; position += Long.BYTES) {
            seen |= word(data, position);
        }
        for (; position < end; position++) {
            seen |= data[position];
        }
        return (seen & HIGH_BITS) == 0;
    }

    static int codePoints(byte[] data, int start, int end) {
        int count = 0;
        for (int i = start; i < end; i++) {
            count += startsCodePoint(data[i]) ? 1 : 0;
        }
        return count;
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

    /** Where the wanted bytes first occur in the range, or -1. Eight places at a time are tried by first and last byte. */
    static int indexOf(byte[] data, int from, int end, byte[] wanted) {
        if (wanted.length == 0) {
            return from;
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

    private static boolean startsCodePoint(byte value) {
        return (value & 0xC0) != 0x80;
    }
}
