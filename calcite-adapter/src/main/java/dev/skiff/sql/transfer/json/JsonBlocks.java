package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.JsonValues;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.storage.task.TaskContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a JSON file into blocks that each are JSON by themselves, so that other threads can parse them. The file has values one
 * after another, or in arrays.
 */
public final class JsonBlocks implements ParseAhead.Source<JsonBlock> {
    private static final int FIRST_BLOCK_BYTES = 16 << 10;

    /** Just below what the collector treats as a huge object in a small heap. */
    private static final int BLOCK_BYTES = 500 << 10;

    /** A short object still has a value in every column, so a block for a wide table has only so many of them. */
    private static final int MOST_CELLS = 2 << 20;

    private static final int WIDE_TABLE = 32;
    private static final int LARGEST_BUFFER_BYTES = Integer.MAX_VALUE - 1024;
    private static final int MOST_BYTES_PER_CHARACTER = 4;

    /** Java reads through a buffer of the size that is asked for, which should stay in the processor's cache. */
    private static final int READ_BYTES = 64 << 10;

    /** Where a block ends, and whether a top-level array is open there. */
    private record Cut(int offset, boolean inArray) {
        static final Cut NONE = new Cut(0, false);
    }

    private final UserFile file;
    private final FileOptions options;
    private final int columnCount;
    private final InputStream content;

    /** What has been read and not handed on. */
    private byte[] data = {};

    private int length;
    private int usualBytes = FIRST_BLOCK_BYTES;
    private long line = 1;
    private int linesToSkip;

    /** Whether the last cut showed that the values are in no array. */
    private boolean atTopLevel;

    private boolean ended;

    public JsonBlocks(UserFile file, FileOptions options, int columnCount, TaskContext context) {
        this.file = file;
        this.options = options;
        linesToSkip = Objects.requireNonNullElse(options.skipLines(), 0);
        this.columnCount = columnCount;
        try {
            content = FileContent.openUtf8(FileContent.open(file, options, context), options.encoding());
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
    }

    @Override
    public @Nullable JsonBlock next() {
        long most =
                Math.min(LARGEST_BUFFER_BYTES, (long) MOST_BYTES_PER_CHARACTER * options.maxRecordSize() + BLOCK_BYTES);
        try {
            for (int wanted = Math.max(usualBytes, length);
                    !ended;
                    wanted = (int) Math.min(most, Math.max(wanted, 2L * length))) {
                boolean hasMore = readUpTo(wanted);
                skipLines(hasMore);
                if (linesToSkip > 0) {
                    continue;
                }
                int enough = endOfEnoughObjects();
                Cut cut = enough < length ? cutBefore(enough) : Cut.NONE;
                cut = cut.offset() == 0 && hasMore ? cutBefore(length) : cut;
                if (cut.offset() > 0) {
                    return take(cut);
                } else if (!hasMore || length >= most) {
                    return last(hasMore ? JsonBlock.End.LIMIT : JsonBlock.End.FILE);
                }
            }
            return null;
        } catch (IOException | UncheckedIOException e) {
            throw FileContent.failure(file, e);
        }
    }

    @Override
    public void close() {
        FileContent.close(content, file);
    }

    private void skipLines(boolean hasMore) {
        if (linesToSkip == 0) {
            return;
        }
        int start = 0;
        while (linesToSkip > 0 && start < length) {
            int next = Lines.next(data, start, length);
            if (next == length && hasMore) {
                // The line may go on, if only with the LF after a CR.
                start = length - 1;
                break;
            }
            start = next;
            line++;
            linesToSkip--;
        }
        if (linesToSkip > 0 && !hasMore) {
            throw FileOptions.refusal(FileOption.SKIP_LINES, "is more than the lines of " + file);
        }
        data = Arrays.copyOfRange(data, start, length);
        length = data.length;
    }

    /** False if the file ends first. */
    private boolean readUpTo(int wanted) throws IOException {
        data = Arrays.copyOf(data, wanted);
        while (length < wanted) {
            int count = content.read(data, length, Math.min(wanted - length, READ_BYTES));
            if (count < 0) {
                return false;
            }
            length += count;
        }
        return true;
    }

    /** Every object has a brace, if not every brace an object. */
    private int endOfEnoughObjects() {
        int at = columnCount < WIDE_TABLE ? length : 0;
        for (int left = MOST_CELLS / Math.max(1, columnCount); at < length && left > 0; at++) {
            left -= data[at] == '{' ? 1 : 0;
        }
        return at;
    }

    private Cut cutBefore(int end) throws IOException {
        Cut cut = atTopLevel ? betweenLines(end) : Cut.NONE;
        return cut.offset() > 0 ? cut : beforeLastValue(end);
    }

    /**
     * The last line that opens an object right after one has closed. No string has a line end, and a comma parts the values inside
     * another, so that is a place between top-level values, found without parsing.
     */
    private Cut betweenLines(int end) {
        int lineStart = 0;
        boolean opens = false;
        for (int at = end - 1; at >= 0; at--) {
            byte character = data[at];
            if (character == '}' && lineStart > 0) {
                return new Cut(lineStart, false);
            } else if (Lines.isEnd(character)) {
                lineStart = opens && lineStart == 0 ? at + 1 : lineStart;
            } else if (character != ' ' && character != '\t') {
                opens = character == '{';
                lineStart = 0;
            }
        }
        return Cut.NONE;
    }

    /** Has Jackson pass over the values, of which the last is cut off or malformed. Whoever parses that one will know which. */
    private Cut beforeLastValue(int end) throws IOException {
        Cut last = Cut.NONE;
        boolean open = false;
        boolean first = true;
        try (JsonParser json = JsonValues.FACTORY.createParser(data, 0, end)) {

            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == (open ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                    open = !open;
                } else {
                    last = first
                            ? last
                            : new Cut((int) json.currentTokenLocation().getByteOffset(), open);
                    first = false;
                    json.skipChildren();
                }
            }
        } catch (JsonProcessingException e) {
            // A load may pass over lines that are no JSON, however many there are.
            int lineStart = Lines.lastStart(data, end);
            boolean isMalformed = e.getLocation() != null && e.getLocation().getByteOffset() < lineStart;
            if (last.offset() == 0 && isMalformed && (first || !open)) {
                Cut sure = betweenLines(end);
                return sure.offset() > 0 ? sure : new Cut(lineStart, false);
            }
        }
        return last;
    }

    /** An array is closed at the end of the block, where Jackson forgives its last comma, and opened again for the next. */
    private JsonBlock take(Cut cut) {
        byte[] taken = data;
        int bracket = cut.inArray() ? 1 : 0;
        data = Arrays.copyOfRange(taken, cut.offset() - bracket, length);
        length = data.length;
        atTopLevel = !cut.inArray();
        if (cut.inArray()) {
            taken[cut.offset()] = ']';
            data[0] = '[';
        }
        JsonBlock block = new JsonBlock(file, options, taken, cut.offset() + bracket, line, JsonBlock.End.CUT);
        line += Lines.count(taken, cut.offset());
        usualBytes = Math.min(BLOCK_BYTES, 4 * usualBytes);
        return block;
    }

    private JsonBlock last(JsonBlock.End end) {
        ended = true;
        return new JsonBlock(file, options, data, length, line, end);
    }
}
