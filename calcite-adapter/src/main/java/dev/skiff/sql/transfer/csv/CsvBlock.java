package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** Some records of a CSV file, as the bytes that the file has and the places of their fields. Any thread may read it. */
final class CsvBlock {
    /** Spare bytes at the end of an array, so that whole words can be loaded and stored at its last value. */
    static final int PADDING = 24;

    private static final long QUOTES = 0x2222_2222_2222_2222L;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final byte[] data;
    private final int[] bounds;
    private final int[] firstBounds;
    private final long[] lines;
    private final int size;

    /**
     * Takes the arrays over.
     *
     * @param bounds the start and the end of each field, with its quotes
     * @param firstBounds where each record's bounds begin, and the last one's end
     */
    CsvBlock(byte[] data, int[] bounds, int[] firstBounds, long[] lines, int size) {
        this.data = data;
        this.bounds = bounds;
        this.firstBounds = firstBounds;
        this.lines = lines;
        this.size = size;
    }

    int size() {
        return size;
    }

    /** The line on which the record starts. */
    long line(int record) {
        return lines[record];
    }

    int fieldCount(int record) {
        return (firstBounds[record + 1] - firstBounds[record]) / 2;
    }

    /** Spreadsheets save an empty row as a row of empty cells. */
    boolean isBlank(int record) {
        for (int at = firstBounds[record]; at < firstBounds[record + 1]; at += 2) {
            int start = bounds[at];
            int length = bounds[at + 1] - start;
            if (length > 0
                    && (data[start] > ' ' || !new String(data, start, length, StandardCharsets.UTF_8).isBlank())) {
                return false;
            }
        }
        return true;
    }

    /** The first record that has bytes which are no text, or else the size. */
    int firstUndecodable() {
        int end = bounds[bounds.length - 1];
        int fault = Utf8.endOfValid(data, bounds[0], end);
        int record = fault == end ? size : 0;
        while (record < size && bounds[firstBounds[record + 1] - 1] <= fault) {
            record++;
        }
        return record;
    }

    /** The fault of that record. */
    SkiffException undecodable(int record, UserFile file, Charset encoding) {
        int at = firstBounds[record];
        while (Utf8.endOfValid(data, bounds[at], bounds[at + 1]) == bounds[at + 1]) {
            at += 2;
        }
        return FileContent.undecodable(
                file, lines[record], ", column " + ((at - firstBounds[record]) / 2 + 1), encoding);
    }

    String text(int record, int field) {
        int at = firstBounds[record] + 2 * field;
        byte[] text = new byte[bounds[at + 1] - bounds[at] + PADDING];
        return new String(text, 0, copy(bounds[at], bounds[at + 1], text, 0), StandardCharsets.UTF_8);
    }

    List<String> texts(int record) {
        return IntStream.range(0, fieldCount(record))
                .mapToObj(field -> text(record, field))
                .toList();
    }

    /** One field of the records, which all have it. Without quotes, an empty field and each of the marks is NULL. */
    BytesVector column(int field, int[] records, int count, byte[][] nullMarks) {
        int most = 0;
        for (int row = 0; row < count; row++) {
            int at = firstBounds[records[row]] + 2 * field;
            most += bounds[at + 1] - bounds[at];
        }
        byte[] values = new byte[most + PADDING];
        int[] offsets = new int[count + 1];
        long[] validity = Bits.all(count);
        long markStarts = 0;
        for (byte[] mark : nullMarks) {
            markStarts |= 1L << mark[0];
        }
        int used = 0;
        for (int row = 0; row < count; row++) {
            int at = firstBounds[records[row]] + 2 * field;
            int start = bounds[at];
            int end = bounds[at + 1];
            if (start == end || ((markStarts >>> data[start] & 1) != 0 && isMark(start, end, nullMarks))) {
                Bits.clear(validity, row);
            } else {
                used = copy(start, end, values, used);
            }
            offsets[row + 1] = used;
        }
        return new BytesVector(
                StringType.STRING, values, offsets, Bits.count(validity, count) == count ? null : validity, count);
    }

    private boolean isMark(int start, int end, byte[][] marks) {
        for (byte[] mark : marks) {
            if (mark.length == end - start && data[start] != '"' && Utf8.matchesAt(data, start, mark)) {
                return true;
            }
        }
        return false;
    }

    /** Copies a field's value into a padded array, and returns where it ends there. */
    private int copy(int start, int end, byte[] target, int at) {
        if (data[start] == '"') {
            return copyQuoted(start + 1, end - 1, target, at);
        }
        if (end - start <= 2 * Long.BYTES) {
            Utf8.putWord(target, at, Utf8.word(data, start));
            Utf8.putWord(target, at + Long.BYTES, Utf8.word(data, start + Long.BYTES));
        } else {
            System.arraycopy(data, start, target, at, end - start);
        }
        return at + end - start;
    }

    /** Each step copies a word, and keeps it up to its first quote, whose double it passes over. */
    private int copyQuoted(int start, int end, byte[] target, int at) {
        int from = start;
        int to = at;
        while (from < end) {
            long word = Utf8.word(data, from);
            Utf8.putWord(target, to, word);
            long differences = word ^ QUOTES;
            int plain = Long.numberOfTrailingZeros((differences - LOW_BITS) & ~differences & HIGH_BITS) >>> 3;
            if (plain >= end - from) {
                return to + end - from;
            }
            int quotes = 1 - (plain >>> 3);
            to += plain + quotes;
            from += plain + 2 * quotes;
        }
        return to;
    }
}
