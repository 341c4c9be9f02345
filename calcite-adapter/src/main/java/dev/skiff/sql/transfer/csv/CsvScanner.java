package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.CsvMarks;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the fields of a CSV file begin and end. Only this has to go through the file in order, since a line end may
 * stand inside quotes; it copies and decodes nothing, and leaves the rest to the threads that get its blocks.
 *
 * <p>A quote opens a field only as its first character, and is otherwise text. A line ends with LF, CRLF or CR.
 */
final class CsvScanner implements AutoCloseable {
    /** A look at the file's beginning reads no more than this. */
    private static final int FIRST_BUFFER_BYTES = 32 << 10;

    /** Just below what the collector treats as a huge object in a small heap. */
    private static final int BUFFER_BYTES = 500 << 10;

    private static final int LARGEST_BUFFER_BYTES = Integer.MAX_VALUE - 1024;
    private static final int MOST_BYTES_PER_CHARACTER = 4;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private static final long ABOVE_LINE_ENDS = ('\r' + 1) * LOW_BITS;

    /** Stands for a position that lies beyond what has been read. */
    private static final int CUT_OFF = -1;

    private final UserFile file;
    private final FileOptions options;
    private final byte[] delimiter;
    private final long delimiters;
    private final CsvMarks marks;
    private final int quote;
    private final boolean spaced;
    private final InputStream content;
    private @Nullable PlainRecords plain;
    private boolean keepsFaulty;

    /** Blocks share it, so it is replaced and never refilled. A line feed at the limit ends every search. */
    private byte[] data = {};

    private int position;
    private int limit;
    private boolean allRead;
    private long line = 1;
    private int linesToSkip;

    // The block that is being made.
    private int[] bounds = new int[1024];
    private int boundCount;
    private int recordStart;
    private int quotedLineEnds;
    private int misquotedField;
    private NavigableMap<Integer, Integer> misquoted = new TreeMap<>();

    /** The content is closed with this. */
    CsvScanner(UserFile file, char delimiter, boolean spaced, FileOptions options, InputStream content) {
        this.file = file;
        this.options = options;
        this.spaced = spaced;
        marks = options.marks();
        quote = marks.quote();
        this.delimiter = String.valueOf(delimiter).getBytes(StandardCharsets.UTF_8);
        delimiters = (this.delimiter[0] & 0xFFL) * LOW_BITS;
        linesToSkip = Objects.requireNonNullElse(options.skipLines(), 0);
        try {
            this.content = FileContent.openUtf8(content, options.encoding());
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
    }

    /** Lets {@link PlainRecords} find the records that it can. */
    void useShortcut() {
        plain = spaced || delimiter.length > 1 || quote == CsvMarks.NONE
                ? null
                : new PlainRecords(delimiter[0], marks, options.maxRecordSize());
    }

    /** Makes text after a closing quote the {@link CsvBlock#fault} of its record, and not of the file. */
    void keepFaultyRecords() {
        keepsFaulty = true;
    }

    /** At most so many records, or null at the end. A fault is thrown only once the records before it are given out. */
    @Nullable
    CsvBlock next(int mostRecords) {
        skipLines();
        int[] firstBounds = new int[mostRecords + 1];
        long[] lines = new long[mostRecords];
        int count = 0;
        misquoted = new TreeMap<>();
        while (count == 0) {
            count = scanRecords(firstBounds, lines);
            if (count == 0 && !readOn()) {
                if (position < limit) {
                    throw faultInField("a quote is opened and never closed");
                }
                return null;
            }
        }
        return new CsvBlock(
                marks, data, Arrays.copyOf(bounds, firstBounds[count]), firstBounds, lines, misquoted, count);
    }

    @Override
    public void close() {
        FileContent.close(content, file);
    }

    /** Lines, not records: a title may have a stray quote. */
    private void skipLines() {
        while (linesToSkip > 0) {
            position = endOfLine(position);
            int next = afterLineEnd(position);
            if (next != CUT_OFF) {
                position = next;
                line++;
                linesToSkip--;
            } else if (!readOn()) {
                throw FileOptions.refusal(FileOption.SKIP_LINES, "is more than the lines of " + file);
            }
        }
    }

    private int endOfLine(int from) {
        int at = from;
        while (at < limit && !isLineEnd(data[at])) {
            at++;
        }
        return at;
    }

    private int scanRecords(int[] firstBounds, long[] lines) {
        int count = 0;
        try {
            while (count < lines.length && position < limit) {
                count = scanPlainRecords(firstBounds, lines, count);
                if (count == lines.length || position == limit) {
                    break;
                }
                boundCount = firstBounds[count];
                recordStart = boundCount;
                quotedLineEnds = 0;
                misquotedField = -1;
                boolean isComment = data[position] == marks.comment();
                int lineEnd = isComment ? endOfLine(position) : scanFields();
                checkLength(lineEnd == CUT_OFF ? limit : lineEnd);
                int next = lineEnd == CUT_OFF ? CUT_OFF : afterLineEnd(lineEnd);
                if (next == CUT_OFF) {
                    break;
                }
                if (misquotedField >= 0) {
                    misquoted.put(count, misquotedField);
                }
                if (!isComment) {
                    lines[count++] = line;
                    firstBounds[count] = boundCount;
                }
                line += 1 + quotedLineEnds;
                position = next;
            }
        } catch (SkiffException e) {
            // Otherwise the next call comes to the same record.
            if (count == 0) {
                throw e;
            }
        }
        return count;
    }

    private int scanPlainRecords(int[] firstBounds, long[] lines, int before) {
        if (plain == null) {
            return before;
        }
        int count = plain.scan(data, position, limit, bounds, firstBounds, before);
        for (int record = before; record < count; record++) {
            lines[record] = line++;
        }
        position = plain.end();
        return count;
    }

    /** Notes the fields of the record at the position, and returns where its line ends. */
    private int scanFields() {
        byte[] bytes = data;
        int start = position;
        while (true) {
            start = spaced ? afterLeadingSpace(start) : start;
            boolean quoted = bytes[start] == quote;
            int end = quoted ? afterClosingQuote(start + 1) : endOfText(start);
            if (end == CUT_OFF) {
                return CUT_OFF;
            }
            int after = spaced && quoted ? afterBlanks(end) : end;
            boolean last = isLineEnd(bytes[after]);
            if (quoted && !last && !isDelimiter(after)) {
                if (after + delimiter.length > limit && !allRead) {
                    return CUT_OFF;
                }
                if (!keepsFaulty) {
                    throw faultInField(CsvBlock.TEXT_AFTER_QUOTE);
                }
                // Its other quotes may not pair either, so the record ends with the line.
                misquotedField = (boundCount - recordStart) / 2;
                int lineEnd = endOfLine(after);
                addField(start, lineEnd);
                return lineEnd;
            }
            addField(start, end);
            if (last) {
                return after;
            }
            start = after + delimiter.length;
        }
    }

    private void addField(int start, int end) {
        if (boundCount == bounds.length) {
            // Every field but the first takes a delimiter, so this ends a flood of them early.
            checkLength(end);
            bounds = Arrays.copyOf(bounds, Math.multiplyExact(2, boundCount));
        }
        bounds[boundCount] = start;
        bounds[boundCount + 1] = end;
        boundCount += 2;
    }

    private int endOfText(int from) {
        int at = find(data, from, delimiters);
        while (!isDelimiter(at) && !isLineEnd(data[at])) {
            at = find(data, at + 1, delimiters);
        }
        return at;
    }

    private int afterClosingQuote(int from) {
        byte[] bytes = data;
        for (int at = findInQuotes(from); at < limit; at = findInQuotes(at + 1)) {
            if (bytes[at] == quote) {
                if (bytes[++at] != quote) {
                    return at;
                }
            } else if (bytes[at] == marks.escape()) {
                at += bytes[at + 1] == quote || bytes[at + 1] == marks.escape() ? 1 : 0;
            } else if (bytes[at] == '\r' || (bytes[at] == '\n' && bytes[at - 1] != '\r')) {
                quotedLineEnds++;
            }
        }
        return CUT_OFF;
    }

    /** The first byte that may be a quote, an escape or a line end. */
    private int findInQuotes(int from) {
        if (!marks.hasEscape()) {
            return find(data, from, quote * LOW_BITS);
        }
        int at = from;
        while (data[at] != quote && data[at] != marks.escape() && !isLineEnd(data[at])) {
            at++;
        }
        return at;
    }

    /** The first byte that is the repeated one, or low enough to be a line end. Eight are tried at a time. */
    private static int find(byte[] bytes, int from, long repeated) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Utf8.word(bytes, at);
            long differences = word ^ repeated;
            long hits = (((differences - LOW_BITS) & ~differences) | ((word - ABOVE_LINE_ENDS) & ~word)) & HIGH_BITS;
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
    }

    /** Any blanks may stand before a quote, but of other text only the one space after the delimiter is no part. */
    private int afterLeadingSpace(int start) {
        int text = afterBlanks(start);
        if (data[text] == quote) {
            return text;
        }
        return text > start && start > position && data[start] == ' ' ? start + 1 : start;
    }

    private int afterBlanks(int from) {
        int at = from;
        while (data[at] >= 0 && data[at] <= ' ' && !isLineEnd(data[at]) && !isDelimiter(at)) {
            at++;
        }
        return at;
    }

    private boolean isDelimiter(int at) {
        return data[at] == (byte) delimiters && (delimiter.length == 1 || Utf8.matchesAt(data, at, delimiter));
    }

    private static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    private int afterLineEnd(int at) {
        if (at == limit) {
            return CUT_OFF;
        }
        int next = data[at] == '\r' && data[at + 1] == '\n' ? at + 2 : at + 1;
        return next > limit ? CUT_OFF : next;
    }

    /** Takes what is left, and more of the file, into a new buffer. False if there is no more. */
    private boolean readOn() {
        if (allRead) {
            return false;
        }
        int left = limit - position;
        long usual = Math.max(FIRST_BUFFER_BYTES, Math.min(BUFFER_BYTES, 4L * limit));
        int capacity = (int) Math.min(LARGEST_BUFFER_BYTES, Math.max(usual, 2L * left));
        if (left == capacity) {
            throw tooLong();
        }
        byte[] next = new byte[capacity + CsvBlock.PADDING];
        System.arraycopy(data, position, next, 0, left);
        data = next;
        position = 0;
        limit = left;
        while (!allRead && limit < capacity) {
            // Java reads through a buffer of the size that is asked for, which should stay in the processor's cache.
            int count = read(Math.min(capacity - limit, 2 * FIRST_BUFFER_BYTES));
            allRead = count < 0;
            limit += Math.max(0, count);
        }
        if (allRead) {
            data[limit++] = '\n';
        }
        data[limit] = '\n';
        return true;
    }

    private int read(int most) {
        try {
            return content.read(data, limit, most);
        } catch (IOException | UncheckedIOException e) {
            throw FileContent.failure(file, e);
        }
    }

    /** The limit is on characters, of which quotes are none. */
    private void checkLength(int end) {
        long most = options.maxRecordSize();
        if (end - position <= most) {
            return;
        }
        long characters = 0;
        for (int i = position; i < end; i++) {
            characters += data[i] != quote && Utf8.startsCodePoint(data[i]) ? 1 : 0;
        }
        if (characters > most || end - position > MOST_BYTES_PER_CHARACTER * most + FIRST_BUFFER_BYTES) {
            throw tooLong();
        }
    }

    private SkiffException tooLong() {
        return FileContent.malformed(
                file,
                line,
                ": the record is longer than " + options.maxRecordSize()
                        + " characters; look for a quote that is never closed, or raise 'max-record-size'");
    }

    private SkiffException faultInField(String problem) {
        return FileContent.malformed(file, line, ", column " + ((boundCount - recordStart) / 2 + 1) + ": " + problem);
    }
}
