package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some records of a text file, as a column of strings for each column of the table that they are meant for. */
public final class TextRows {
    private final UserFile file;
    private final IntFunction<BytesVector> maker;
    private final @Nullable BytesVector[] columns;
    private final long[] lines;
    private final int size;

    /**
     * Makes no column yet.
     *
     * @param maker gives a column when it is first asked for
     * @param lines the line on which each record starts
     */
    public TextRows(UserFile file, int columnCount, IntFunction<BytesVector> maker, long[] lines, int size) {
        this.file = file;
        this.maker = maker;
        this.lines = lines;
        this.size = size;
        columns = new BytesVector[columnCount];
    }

    public int size() {
        return size;
    }

    /** Several threads may each ask for another column. */
    public BytesVector column(int position) {
        BytesVector column = columns[position];
        if (column == null) {
            column = maker.apply(position);
            columns[position] = column;
        }
        return column;
    }

    public String place(int row) {
        return file + ", line " + lines[row];
    }

    /** A file's records, a batch at a time. */
    public interface Source extends AutoCloseable {
        /** Does only what must follow the order of the file, and leaves the rest to any thread. Null at the end. */
        @Nullable
        Supplier<TextRows> next();

        @Override
        void close();
    }

    /** Is shown a file's records in order, and then reports what only the whole file shows. */
    public interface Review {
        Review NONE = new Review() {};

        default void add(TextRows rows) {}

        default void end() {}
    }

    /** Collects records until there are enough for a batch. */
    public static final class Builder {
        private static final long MAX_BYTES = 2 << 20;
        private static final int SLACK_DIVISOR = 16;

        private final BytesVector.Builder[] columns;
        private final byte[][] fallbacks;
        private long[] lines;
        private int size;
        private long bytes;

        /** The fallbacks are for the columns that a record does not set, which are otherwise NULL. */
        public Builder(int columnCount, Map<Integer, String> fallbacks, int capacity) {
            this.fallbacks = new byte[columnCount][];
            fallbacks.forEach((column, text) ->
                    this.fallbacks[column] = text == null ? null : text.getBytes(StandardCharsets.UTF_8));
            columns = new BytesVector.Builder[columnCount];
            Arrays.setAll(columns, i -> new BytesVector.Builder(StringType.STRING, capacity));
            lines = new long[capacity];
        }

        public boolean isFull() {
            return size == lines.length || bytes >= MAX_BYTES;
        }

        public boolean has(int column) {
            return columns[column].size() > size;
        }

        public void set(int column, byte[] utf8, int start, int end) {
            columns[column].append(utf8, start, end - start);
            bytes += end - start;
        }

        public void set(int column, String text) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            set(column, utf8, 0, utf8.length);
        }

        public void setNull(int column) {
            columns[column].appendNull();
        }

        public void endRecord(long line) {
            for (int i = 0; i < columns.length; i++) {
                if (has(i)) {
                    continue;
                }
                byte[] fallback = fallbacks[i];
                if (fallback == null) {
                    setNull(i);
                } else {
                    set(i, fallback, 0, fallback.length);
                }
            }
            lines[size++] = line;
        }

        /** Takes the records so far, or null if there are none, and starts the next batch. */
        public @Nullable TextRows build(UserFile file) {
            if (size == 0) {
                return null;
            }
            List<BytesVector> built =
                    Arrays.stream(columns).map(BytesVector.Builder::build).toList();
            TextRows rows = new TextRows(file, built.size(), built::get, lines, size);
            // The next batch will be much like this one, and a writer's buffer is charged for an array's unused part
            // too.
            Arrays.setAll(columns, i -> {
                int used = built.get(i).end(size - 1);
                return new BytesVector.Builder(StringType.STRING, lines.length, used + used / SLACK_DIVISOR);
            });
            lines = new long[lines.length];
            size = 0;
            bytes = 0;
            return rows;
        }
    }
}
