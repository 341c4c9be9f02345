package dev.skiff.sql.hash;

import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers distinct keys 0, 1, 2 and so on, in the order in which they first appear. */
public interface KeyTable {
    /** The number of a key that is not in the table. */
    int ABSENT = -1;

    /** One thread's way into a table. */
    interface Lookup {
        /** A new array with the number of each row's key. */
        int[] ids(Batch keys);
    }

    /** One column of the keys, by their numbers. Several threads may read it while nothing is added. */
    interface Column {
        Vector range(int from, int count);
    }

    static KeyTable of(List<DataType> types, TaskContext context) {
        boolean dictionaries = context.allows(FastPath.DICTIONARIES);
        if (types.isEmpty()) {
            return new EmptyKeyTable();
        }
        if (!context.allows(FastPath.SPECIALIZED_KEYS)) {
            return new BytesKeyTable(true, dictionaries);
        }
        Layout layout = types.get(0).layout();
        if (types.size() > 1 || layout == Layout.DOUBLE || layout == Layout.INT128 || layout == Layout.BOOLEAN) {
            return new WordKeyTable(types, dictionaries);
        }
        return layout == Layout.INT || layout == Layout.LONG
                ? new LongKeyTable()
                : new BytesKeyTable(layout != Layout.BYTES, dictionaries);
    }

    /** The rows that brought in the ids from {@code from} up to {@code to}, given the ids of the batch that did. */
    static int[] firstRows(int[] ids, int from, int to) {
        int[] rows = new int[to - from];
        int count = 0;
        for (int row = 0; count < rows.length; row++) {
            if (ids[row] == from + count) {
                rows[count++] = row;
            }
        }
        return rows;
    }

    /** A lookup that adds the keys that it does not find. Only one thread may use the table meanwhile. */
    Lookup inserter();

    /** A lookup that gives {@link #ABSENT} for unknown keys. Once nothing more is added, many threads can each use one. */
    Lookup finder();

    int size();

    long retainedBytes();

    /** Whether keys index an array, so that adding them is too cheap to be worth spreading over threads. */
    default boolean isDirect() {
        return false;
    }

    /** Spares the table from growing step by step to about this many keys. */
    default void expect(int keys) {}

    /** Reads a column of the keys back; null if the table does not hold its values just as they came. */
    default @Nullable Column column(int index, DataType type) {
        return null;
    }
}
