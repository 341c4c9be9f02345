package dev.skiff.sql.operator.sort;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a stream whose key differs from that of the row before. The first row is one of them. */
public final class KeyChanges {
    private final List<SortKey> columns;
    private @Nullable BytesVector previous;

    public KeyChanges(List<SortKey> columns) {
        this.columns = columns;
    }

    /** Takes the stream's next batch. */
    public BitSet in(Batch rows) {
        BytesVector keys = NormalizedKeys.encode(rows, columns);
        BitSet changes = new BitSet(rows.size());
        changes.set(0, previous == null || keys.compare(0, previous, previous.size() - 1) != 0);
        for (int row = 1; row < rows.size() && !columns.isEmpty(); row++) {
            if (keys.compare(row, keys, row - 1) != 0) {
                changes.set(row);
            }
        }
        previous = keys;
        return changes;
    }
}
