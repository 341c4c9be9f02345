package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some records of a text file, as a column of strings for each column of the table that they are meant for. */
public final class TextRows implements Destination.Rows {
    private final UserFile file;
    private final IntFunction<BytesVector> maker;
    private final @Nullable BytesVector[] columns;
    private final long[] lines;
    private final IntFunction<String> texts;
    private final int size;

    /**
     * Makes no column yet.
     *
     * @param maker gives a column when it is first asked for
     * @param lines the line on which each record starts
     * @param texts gives a record as the file spells it
     */
    public TextRows(
            UserFile file,
            int columnCount,
            IntFunction<BytesVector> maker,
            long[] lines,
            IntFunction<String> texts,
            int size) {
        this.file = file;
        this.maker = maker;
        this.lines = lines;
        this.texts = texts;
        this.size = size;
        columns = new BytesVector[columnCount];
    }

    @Override
    public int size() {
        return size;
    }

    /** Several threads may each ask for another column. */
    @Override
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

    @Override
    public BadRow bad(int row, String column, String cause, SkiffException fault) {
        SkiffException refusal = Destination.refusal(place(row), column, cause, fault);
        return new BadRow(lines[row], column, cause, texts.apply(row), refusal);
    }

    /** Is shown a file's records in order, and then reports what only the whole file shows. */
    public interface Review {
        Review NONE = new Review() {};

        default void add(TextRows rows) {}

        default void end() {}
    }

    /**
     * The size of a file's last batch, which the next will be much like. Growing its arrays would take time, and a writer's buffer is
     * charged for their unused parts too. Several threads may share it.
     */
    public static final class Room {
        private static final int SLACK_DIVISOR = 16;

        private volatile int records;
        private volatile int @Nullable [] bytes;

        private int records() {
            return withSlack(records);
        }

        private int bytes(int column) {
            int[] last = bytes;
            return last == null ? 0 : withSlack(last[column]);
        }

        private static int withSlack(int used) {
            return used + used / SLACK_DIVISOR;
        }
    }

    /** Collects the records of one batch. */
    public static final class Builder {
        private final BytesVector.Builder[] columns;
        private final byte[][] fallbacks;
        private final Room room;

        // Of the records that are kept.
        private final List<Supplier<String>> texts = new ArrayList<>();
        private long[] lines;
        private int[] positions;

        /** With the records that are dropped. */
        private int size;

        /** The fallbacks are for the columns that a record does not set, which are otherwise NULL. */
        public Builder(int columnCount, Map<Integer, String> fallbacks, Room room) {
            this.room = room;
            int capacity = room.records();
            this.fallbacks = new byte[columnCount][];
            fallbacks.forEach((column, text) ->
                    this.fallbacks[column] = text == null ? null : text.getBytes(StandardCharsets.UTF_8));
            columns = new BytesVector.Builder[columnCount];
            Arrays.setAll(columns, i -> new BytesVector.Builder(StringType.STRING, capacity, room.bytes(i)));
            lines = new long[capacity];
            positions = new int[capacity];
        }

        public boolean has(int column) {
            return columns[column].size() > size;
        }

        public void set(int column, byte[] utf8, int start, int end) {
            columns[column].append(utf8, start, end - start);
        }

        public void set(int column, String text) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            set(column, utf8, 0, utf8.length);
        }

        public void setNull(int column) {
            columns[column].appendNull();
        }

        /** @param text gives the record as the file spells it, should it turn out to be bad */
        public void endRecord(long line, Supplier<String> text) {
            int kept = texts.size();
            if (kept == lines.length) {
                lines = Arrays.copyOf(lines, 2 * kept + 1);
                positions = Arrays.copyOf(positions, lines.length);
            }
            lines[kept] = line;
            positions[kept] = size;
            texts.add(text);
            fillUp();
        }

        /** Forgets what has been set since the last record. */
        public void dropRecord() {
            fillUp();
        }

        public TextRows build(UserFile file) {
            room.records = size;
            room.bytes = Arrays.stream(columns)
                    .mapToInt(column -> column.build().start(size))
                    .toArray();
            int kept = texts.size();
            return new TextRows(
                    file,
                    columns.length,
                    i -> kept == size ? columns[i].build() : columns[i].build().gather(positions, kept),
                    lines,
                    row -> texts.get(row).get(),
                    kept);
        }

        private void fillUp() {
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
            size++;
        }
    }
}
