package dev.skiff.sql.transfer.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A cursor over the records of a CSV file. The current record's fields lie in one array as UTF-8, so that none needs a String. */
final class CsvRecords implements AutoCloseable {
    /** FastCSV lets a quote run to the end of the file, so this follows the file: it must come back as a record of its own. */
    private static final char END_MARK = '\uDC00';

    private static final int SMALLEST_BUFFER = 1 << 16;

    private final UserFile file;
    private final FileOptions options;
    private final boolean spaced;
    private final Reader text;
    private final Iterator<Boolean> records;
    private byte[] bytes = new byte[256];
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];
    private int count;
    private int characterCount;
    private int undecodableField;
    private long line;
    private boolean ended;
    private boolean followsBlank;

    CsvRecords(UserFile file, char delimiter, boolean spaced, FileOptions options, InputStream content) {
        this.spaced = spaced;
        this.file = file;
        this.options = options;
        try {
            text = new MarkedText(FileContent.openText(content, options.encoding()));
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
        CsvReader<Boolean> reader = CsvReader.builder()
                .fieldSeparator(delimiter)
                .trimWhitespacesAroundQuotes(spaced)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(Math.max(SMALLEST_BUFFER, options.maxRecordSize()))
                .build(new Collector(), text);
        try {
            // Lines, not records: a title may have a stray quote.
            reader.skipLines(Objects.requireNonNullElse(options.skipLines(), 0));
        } catch (CsvParseException | UncheckedIOException e) {
            close();
            throw e instanceof UncheckedIOException
                    ? FileContent.failure(file, e)
                    : FileOptions.refusal(FileOption.SKIP_LINES, "is more than the lines of " + file);
        }
        records = reader.iterator();
    }

    /** Moves to the next record that is not blank. */
    boolean next() {
        followsBlank = false;
        while (!ended && advance()) {
            if (!ended && !isBlank()) {
                if (undecodableField >= 0) {
                    throw FileContent.undecodable(file, line, ", column " + (undecodableField + 1), options.encoding());
                }
                return true;
            }
            followsBlank = true;
        }
        return false;
    }

    boolean followsBlank() {
        return followsBlank;
    }

    long line() {
        return line;
    }

    int size() {
        return count;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int field) {
        return field == 0 ? 0 : ends[field - 1];
    }

    int end(int field) {
        return ends[field];
    }

    boolean isQuoted(int field) {
        return quoted[field];
    }

    String text(int field) {
        return new String(bytes, start(field), end(field) - start(field), StandardCharsets.UTF_8);
    }

    List<String> texts() {
        return IntStream.range(0, count).mapToObj(this::text).toList();
    }

    SkiffException malformed(String problem) {
        return FileContent.malformed(file, line, problem);
    }

    @Override
    public void close() {
        FileContent.close(text, file);
    }

    private boolean advance() {
        try {
            return records.hasNext() && records.next();
        } catch (UncheckedIOException e) {
            throw FileContent.failure(file, e);
        } catch (CsvParseException e) {
            if (e.getCause() instanceof SkiffException known) {
                throw known;
            }
            String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            throw reason.contains("buffer size")
                    ? tooLong()
                    : malformed(", column " + (count + 1) + ": " + reason + "; a quote inside quotes is written twice");
        }
    }

    /** Spreadsheets save an empty row as a row of empty cells. */
    private boolean isBlank() {
        if (count > 0 && ends[count - 1] > 0 && bytes[0] > ' ') {
            return false;
        }
        return IntStream.range(0, count)
                .allMatch(field -> !quoted[field] && text(field).isBlank());
    }

    private SkiffException tooLong() {
        return malformed(": the record is longer than " + options.maxRecordSize()
                + " characters; look for a quote that is never closed, or raise 'max-record-size'");
    }

    private final class Collector extends AbstractBaseCsvCallbackHandler<Boolean> {
        @Override
        protected void handleBegin(long startingLine) {
            line = startingLine;
            count = 0;
            characterCount = 0;
            undecodableField = -1;
        }

        @Override
        protected void handleField(int index, char[] source, int from, int size, boolean isQuoted) {
            int skipped = spaced && index > 0 && !isQuoted && size > 0 && source[from] == ' ' ? 1 : 0;
            int offset = from + skipped;
            int length = size - skipped;
            characterCount += length;
            if ((long) characterCount + count > options.maxRecordSize()) {
                throw tooLong();
            }
            if (count == ends.length) {
                ends = Arrays.copyOf(ends, 2 * count);
                quoted = Arrays.copyOf(quoted, 2 * count);
            }
            int start = start(count);
            byte[] target = room(start + length);
            int bits = 0;
            for (int i = 0; i < length; i++) {
                char character = source[offset + i];
                bits |= character;
                target[start + i] = (byte) character;
            }
            ends[count] = start + (bits < 0x80 ? length : encode(new String(source, offset, length), start));
            quoted[count++] = isQuoted;
        }

        /** Stores a field that is not all ASCII, and returns its number of bytes. */
        private int encode(String field, int start) {
            if (field.endsWith("\n" + END_MARK)) {
                throw malformed(", column " + (count + 1) + ": a quote is opened and never closed");
            }
            ended = field.charAt(0) == END_MARK;
            if (undecodableField < 0 && FileContent.isUndecodable(field)) {
                undecodableField = count;
            }
            byte[] utf8 = field.getBytes(StandardCharsets.UTF_8);
            System.arraycopy(utf8, 0, room(Math.addExact(start, utf8.length)), start, utf8.length);
            return utf8.length;
        }

        private byte[] room(int length) {
            if (length > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
            }
            return bytes;
        }

        @Override
        protected Boolean buildRecord() {
            return true;
        }
    }

    private static final class MarkedText extends FilterReader {
        private final Reader mark = new StringReader("\n" + END_MARK);

        MarkedText(Reader file) {
            super(file);
        }

        @Override
        public int read(char[] target, int offset, int length) throws IOException {
            int read = in.read(target, offset, length);
            return read >= 0 ? read : mark.read(target, offset, length);
        }
    }
}
