package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Goes through new values for some columns in the order of their rows' ids, and puts them in place of the old ones. */
final class NewValues implements AutoCloseable {
    private final List<Integer> columns;
    private final BatchReader sorted;
    private @Nullable Batch batch;
    private int row;

    /** The batches have the id, and then a value for each of the columns. */
    NewValues(List<Integer> columns, BatchReader sorted) {
        this.columns = columns;
        this.sorted = sorted;
        advance();
    }

    static SkiffException strayRow() {
        return new SkiffException(ErrorCode.INTERNAL, "Rows to update lie in files that the table does not have");
    }

    List<Integer> columns() {
        return columns;
    }

    /** {@link Long#MAX_VALUE} at the end. */
    long nextId() {
        return batch == null ? Long.MAX_VALUE : ((LongVector) batch.column(0)).get(row);
    }

    /**
     * The old rows with the new values.
     *
     * @param shown the table's columns that the rows have, among them all of these values'
     * @param firstId the rows' ids count up from this
     */
    Batch layOver(Batch old, List<Integer> shown, long firstId) {
        if (nextId() >= firstId + old.size()) {
            return old;
        }
        int[] picks = IntStream.range(0, old.size()).toArray();
        List<Batch> taken = new ArrayList<>();
        int count = 0;
        while (batch != null && nextId() < firstId + old.size()) {
            int from = row;
            for (; row < batch.size() && nextId() < firstId + old.size(); row++) {
                if (nextId() < firstId) {
                    throw strayRow();
                }
                picks[(int) (nextId() - firstId)] = old.size() + count++;
            }
            taken.add(batch.slice(from, row - from));
            if (row == batch.size()) {
                advance();
            }
        }
        List<Vector> result = new ArrayList<>(old.columns());
        for (int i = 0; i < columns.size(); i++) {
            int position = shown.indexOf(columns.get(i));
            List<Vector> parts = new ArrayList<>(List.of(old.column(position)));
            for (Batch values : taken) {
                parts.add(values.column(i + 1));
            }
            result.set(position, Vector.concat(parts.get(0).type(), parts).gather(picks, picks.length));
        }
        return new Batch(result, old.size());
    }

    @Override
    public void close() {
        sorted.close();
    }

    private void advance() {
        Batch next = sorted.next();
        batch = next == null ? null : next.flatten();
        row = 0;
    }
}
