package dev.skiff.sql.transfer.json;

import dev.skiff.sql.function.text.Utf8;

/** Lines of bytes as Jackson counts them: each ends with LF, CRLF or CR. */
final class Lines {
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
    private static final long ABOVE_LINE_ENDS = ('\r' + 1) * LOW_BITS;

    private Lines() {}

    static boolean isEnd(byte character) {
        return character == '\n' || character == '\r';
    }

    /** Where the next line starts, or else the end. */
    static int next(byte[] data, int from, int end) {
        int at = from;
        while (at + Long.BYTES <= end && hasNoControl(Utf8.word(data, at))) {
            at += Long.BYTES;
        }
        while (at < end && !isEnd(data[at])) {
            at++;
        }
        return at + 1 < end && data[at] == '\r' && data[at + 1] == '\n' ? at + 2 : Math.min(end, at + 1);
    }

    /** The number of line ends. */
    static int count(byte[] data, int end) {
        int count = 0;
        for (int at = 0; at < end; ) {
            at = next(data, at, end);
            count += isEnd(data[at - 1]) ? 1 : 0;
        }
        return count;
    }

    /** Where the last line that has any text starts. */
    static int lastStart(byte[] data, int end) {
        int at = end - 1;
        while (at > 0 && (isEnd(data[at]) || !isEnd(data[at - 1]))) {
            at--;
        }
        return at;
    }

    private static boolean hasNoControl(long word) {
        return ((word - ABOVE_LINE_ENDS) & ~word & HIGH_BITS) == 0;
    }
}
