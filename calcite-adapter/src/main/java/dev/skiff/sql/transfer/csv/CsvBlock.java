package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.CsvMarks;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some records of a CSV file, as the bytes that the file has and the places of their fields. Any thread may read it. */
public final class CsvBlock {
    /** Spare bytes at the end of an array, so that whole words can be loaded and stored at its last value. */
    static final int PADDING = 24;

    static final String TEXT_AFTER_QUOTE =
            "there is text after the closing quote; a quote inside quotes is written twice, or else set 'escape'";

    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final CsvMarks marks;
    private final int quote;
    private final byte[] data;
    private final int[] bounds;
    private final int[] firstBounds;
    private final long[] lines;
    private final NavigableMap<Integer, Integer> misquoted;
    private final int size;

    /**
     * Takes the arrays over.
     *
     * @param bounds the start and the end of each field, with its quotes
     * @param firstBounds where each record's bounds begin, and the last one's end
     * @param misquoted for each record that has text after a closing quote, the field
     */
    CsvBlock(
            CsvMarks marks,
            byte[] data,
            int[] bounds,
            int[] firstBounds,
            long[] lines,
            NavigableMap<Integer, Integer> misquoted,
            int size) {
        this.marks = marks;
        quote = marks.quote();
        this.misquoted = misquoted;
        this.data = data;
        this.bounds = bounds;
        this.firstBounds = firstBounds;
        this.lines = lines;
        this.size = size;
    }

    int size() {
        return size;
    }

    int byteCount() {
        return bounds[bounds.length - 1] - bounds[0];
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

    /** The first record that has a {@link #fault}, or else the size. */
    int firstFaulty() {
        int end = bounds[bounds.length - 1];
        int fault = Utf8.endOfValid(data, bounds[0], end);
        int record = fault == end ? size : 0;
        while (record < size && bounds[firstBounds[record + 1] - 1] <= fault) {
            record++;
        }
        return misquoted.isEmpty() ? record : Math.min(record, misquoted.firstKey());
    }

    /** Bytes that are no text, or text after a closing quote. */
    @Nullable
    BadRow fault(int record, UserFile file, Charset encoding) {
        for (int field = 0; field < fieldCount(record); field++) {
            int at = firstBounds[record] + 2 * field;
            if (!Utf8.isValid(data, bounds[at], bounds[at + 1])) {
                return BadRow.malformedField(
                        file, lines[record], field, FileContent.wrongEncoding(encoding), spelling(record));
            }
        }
        Integer field = misquoted.get(record);
        return field == null
                ? null
                : BadRow.malformedField(file, lines[record], field, TEXT_AFTER_QUOTE, spelling(record));
    }

    /** The record as the file has it. */
    String spelling(int record) {
        int start = bounds[firstBounds[record]];
        return new String(data, start, bounds[firstBounds[record + 1] - 1] - start, StandardCharsets.UTF_8);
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
    BytesVector column(int field, int[] records, int count, byte[][] nullMarks, boolean emptyAsNull) {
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
            if (start == end
                    || (emptyAsNull && end - start == 2 && data[start] == quote)
                    || ((markStarts >>> data[start] & 1) != 0 && isMark(start, end, nullMarks))) {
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
            if (mark.length == end - start && data[start] != quote && Utf8.matchesAt(data, start, mark)) {
                return true;
            }
        }
        return false;
    }

    /** Copies a field's value into a padded array, and returns where it ends there. */
    private int copy(int start, int end, byte[] target, int at) {
        if (data[start] == quote) {
            return marks.hasEscape()
                    ? copyEscaped(start + 1, end - 1, target, at)
                    : copyQuoted(start + 1, end - 1, target, at);
        }
        if (end - start <= 2 * Long.BYTES) {
            Utf8.putWord(target, at, Utf8.word(data, start));
            Utf8.putWord(target, at + Long.BYTES, Utf8.word(data, start + Long.BYTES));
        } else {
            System.arraycopy(data, start, target, at, end - start);
        }
        return at + end - start;
    }

    /** An escape before any other character is text, as in a path of Windows. */
    private int copyEscaped(int start, int end, byte[] target, int at) {
        int escape = marks.escape();
        int to = at;
        int from = start;
        while (from < end) {
            boolean escapes = data[from] == quote
                    || (data[from] == escape && (data[from + 1] == quote || data[from + 1] == escape));
            from += escapes ? 1 : 0;
            target[to++] = data[from++];
        }
        return to;
    }

    /** Each step copies a word, and keeps it up to its first quote, whose double it passes over. */
    private int copyQuoted(int start, int end, byte[] target, int at) {
        int from = start;
        int to = at;
        while (from < end) {
            long word = Utf8.word(data, from);
            Utf8.putWord(target, to, word);
            long differences = word ^ (quote * LOW_BITS);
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
