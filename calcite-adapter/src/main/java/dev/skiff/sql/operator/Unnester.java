package dev.skiff.sql.operator;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the entries of collections into rows. */
public final class Unnester implements BatchReader {
    private final BatchReader input;
    private final List<Integer> collections;
    private final boolean ordinality;
    private final boolean outer;
    private final TaskContext context;
    private Batch batch = new Batch(List.of(), 0);
    private List<Cursor> cursors = List.of();
    private int row;
    private int position;

    public Unnester(
            BatchReader input, List<Integer> collections, boolean ordinality, boolean outer, TaskContext context) {
        this.input = input;
        this.collections = collections;
        this.ordinality = ordinality;
        this.outer = outer;
        this.context = context;
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            context.checkCancelled();
            if (row == batch.size()) {
                Batch next = input.next();
                if (next == null) {
                    return null;
                }
                batch = next;
                cursors = collections.stream()
                        .map(column -> new Cursor(next.column(column)))
                        .toList();
                row = 0;
            }
            Batch output = expand();
            if (output.size() > 0) {
                return output;
            }
        }
    }

    private Batch expand() {
        int capacity = context.batchSize();
        int[] rows = new int[capacity];
        int[][] entries = new int[cursors.size()][capacity];
        IntVector.Builder positions = new IntVector.Builder(SimpleType.INT, capacity);
        int count = 0;
        while (row < batch.size() && count < capacity) {
            boolean any = false;
            for (int i = 0; i < entries.length; i++) {
                entries[i][count] = cursors.get(i).next(row, position == 0);
                any |= entries[i][count] != OutputColumns.NO_ROW;
            }
            if (any) {
                rows[count++] = row;
                positions.append(++position);
                continue;
            }
            if (outer && position == 0) {
                rows[count++] = row;
                positions.appendNull();
            }
            row++;
            position = 0;
        }
        List<Vector> added = new ArrayList<>();
        for (int i = 0; i < entries.length; i++) {
            for (Vector part : cursors.get(i).parts()) {
                added.add(OutputColumns.pickOrNull(part, entries[i], 0, count));
            }
        }
        if (ordinality) {
            added.add(positions.build());
        }
        return OutputColumns.beside(OutputColumns.pick(batch, rows, count), added);
    }

    /** Walks the entries of one column's collections. */
    private static final class Cursor {
        private final ListVector lists;
        private final int @Nullable [] ids;
        private final @Nullable IntVector multiplicities;
        private int entry;
        private int end;
        private int repeats;

        Cursor(Vector column) {
            lists = (ListVector) (column instanceof DictionaryVector encoded ? encoded.dictionary() : column.flatten());
            ids = column instanceof DictionaryVector encoded ? encoded.ids() : null;
            multiplicities = lists.type() instanceof MultisetType ? (IntVector) lists.values() : null;
        }

        int next(int row, boolean first) {
            if (first) {
                int list = ids == null ? row : ids[row];
                entry = lists.start(list);
                end = lists.isNull(list) ? entry : lists.end(list);
                repeats = 0;
            }
            while (entry < end && repeats >= (multiplicities == null ? 1 : multiplicities.get(entry))) {
                entry++;
                repeats = 0;
            }
            repeats++;
            return entry < end ? entry : OutputColumns.NO_ROW;
        }

        List<Vector> parts() {
            if (lists.type() instanceof MapType) {
                return List.of(lists.keys(), lists.values());
            }
            return List.of(multiplicities == null ? lists.entries() : lists.keys());
        }
    }
}
