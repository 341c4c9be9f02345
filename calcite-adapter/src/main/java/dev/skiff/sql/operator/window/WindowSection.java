package dev.skiff.sql.operator.window;

import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whole partitions, one after the other, and their groups of peers. Rows and groups are numbered through all of them.
 * What grows with the rows, here and in the functions, lies in one store that spills.
 */
final class WindowSection implements Resource {
    /** Rows are numbered with ints, and a few more must not overflow. */
    static final int MAX_ROWS = 2_000_000_000;

    private final Workspace workspace;
    private final BatchStore store;
    private final BatchStore.Sequence rows;

    /** The first row of each group of peers, and then the number of rows. */
    private final PagedInts groupStarts;

    /** The first group of each partition, and then the number of groups. Partitions start only in the first batch of rows. */
    private final IntVector.Builder partitionGroups = new IntVector.Builder(SimpleType.INT, 0);

    private int size;
    private long bytes;

    WindowSection(Workspace parent) {
        workspace = parent.newPart(parent.context());
        store = BatchStore.memoryFirst(workspace);
        rows = store.newSequence();
        groupStarts = newInts();
    }

    void add(Batch batch, BitSet partitionStarts, BitSet peerStarts) {
        if (batch.size() > MAX_ROWS - size) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A partition of a window passed the limit of " + MAX_ROWS + " rows; divide it with PARTITION BY");
        }
        int[] starts = new int[peerStarts.cardinality()];
        int count = 0;
        for (int row = peerStarts.nextSetBit(0); row >= 0; row = peerStarts.nextSetBit(row + 1)) {
            if (partitionStarts.get(row)) {
                partitionGroups.append(groupStarts.size() + count);
            }
            starts[count++] = size + row;
        }
        groupStarts.add(starts, count);
        rows.add(batch);
        size += batch.size();
        bytes += Footprint.of(batch);
    }

    /** Ends the adding. */
    void finish() {
        partitionGroups.append(groupStarts.size());
        groupStarts.add(new int[] {size}, 1);
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    Workspace workspace() {
        return workspace;
    }

    PagedRows newRows(List<DataType> types) {
        return new PagedRows(types, store, workspace.context());
    }

    PagedInts newInts() {
        return new PagedInts(store, workspace.context());
    }

    /** Goes through the rows from the start, a batch at a time, and then gives null. */
    Supplier<@Nullable Places> read() {
        BatchReader batches = rows.read();
        int[] partitions = partitionGroups.build().values();
        return new Supplier<>() {
            private int row;
            private int group = -1;
            private int groupEnd;
            private int partition = -1;

            @Override
            public @Nullable Places get() {
                Batch batch = batches.next();
                if (batch == null) {
                    return null;
                }
                Places places = new Places(batch, row, groupStarts);
                Places.Partition current = partition < 0 ? null : partitionAt(partitions, partition);
                for (int i = 0; i < batch.size(); i++, row++) {
                    if (row == groupEnd) {
                        groupEnd = groupStarts.get(++group + 1);
                    }
                    if (current == null || row == current.end()) {
                        current = partitionAt(partitions, ++partition);
                    }
                    places.set(i, group, current);
                }
                return places;
            }
        };
    }

    @Override
    public void close() {
        store.close();
        workspace.close();
    }

    private Places.Partition partitionAt(int[] partitions, int index) {
        int firstGroup = partitions[index];
        int endGroup = partitions[index + 1];
        return new Places.Partition(groupStarts.get(firstGroup), groupStarts.get(endGroup), firstGroup, endGroup);
    }
}
