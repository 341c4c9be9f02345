package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.sort.KeyChanges;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in a window's order, and which of them begin a partition or a group of peers. */
record MarkedRows(Batch rows, BitSet partitionStarts, BitSet peerStarts) {
    /** Gives the next rows, or null at the end. */
    interface Reader {
        @Nullable
        MarkedRows next();
    }

    /** Marks rows that arrive sorted by partition and then by the window's order. */
    static Reader ofSorted(BatchReader input, List<Integer> partitionBy, List<SortKey> orderBy) {
        KeyChanges partitionChanges =
                new KeyChanges(partitionBy.stream().map(SortKey::ascending).toList());
        KeyChanges orderChanges = new KeyChanges(orderBy);
        return () -> {
            Batch rows = input.next();
            if (rows == null) {
                input.close();
                return null;
            }
            BitSet partitionStarts = partitionChanges.in(rows);
            BitSet peerStarts = orderChanges.in(rows);
            peerStarts.or(partitionStarts);
            return new MarkedRows(rows, partitionStarts, peerStarts);
        };
    }

    MarkedRows slice(int from, int to) {
        return new MarkedRows(rows.slice(from, to - from), partitionStarts.get(from, to), peerStarts.get(from, to));
    }
}
