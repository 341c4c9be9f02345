package dev.skiff.storage.transaction;

import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement's changes to a table, made by one thread at a time. Batches have exactly the table's types. Closing
 * without {@link #finish} undoes the statement and leaves its transaction as it was.
 */
public interface TableWriter extends AutoCloseable {
    /** Adds rows, under the table's merge engine if it has a key. Applies column defaults and checks NOT NULL. */
    void insert(Batch rows);

    /**
     * Says, before any insert, that the statement is to fail with DUPLICATE_KEY if it inserts a key that the table has, or one
     * twice. The commit fails so too, if another writer adds such a key first.
     */
    void requireNewKeys();

    /**
     * Says, before they are read, that stored rows are to be updated or deleted. Rows that wait for a bucket are then placed
     * first, since they would undo the change.
     */
    void expectChanges();

    /**
     * Removes rows, given as the relation for changing rows returns them. Of an append table's rows only the file and the
     * position are used.
     */
    void delete(Batch oldRows);

    /** Replaces rows, given as for {@link #delete}, by rows of the table's columns. Keys and partitions may change. */
    void update(Batch oldRows, Batch newRows);

    /**
     * Makes the inserts that follow replace what is there: with {@code dynamic-partition-overwrite} in the partitions
     * that they write, and otherwise in all partitions that have the given values.
     */
    void overwrite(Map<String, ? extends @Nullable Object> staticPartition);

    /** Applies the rows of a change feed in order, each with the code of its {@code RowKind}. A deleted key need not exist. */
    void applyChanges(Batch rows, int[] kinds);

    void truncate();

    /** Empties the partitions that have the values of one of the specifications. */
    void dropPartitions(List<? extends Map<String, ? extends @Nullable Object>> specs);

    /** Makes the statement part of its transaction. */
    void finish();

    @Override
    void close();
}
