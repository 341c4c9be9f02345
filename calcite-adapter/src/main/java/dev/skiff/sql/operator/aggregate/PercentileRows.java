package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.sort.KeyChanges;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/**
 * Puts aside the rows of one percentile, as group keys followed by the aggregator's columns. If they are too many to sort
 * in memory, they are sorted on disk and cut down to the one or two rows of each group that decide its result.
 */
final class PercentileRows {
    /** An accumulator holds the rows this many times, or only their values if it need not sort. */
    private static final int COPIES = 4;

    private final GroupFunction.Bound function;
    private final Aggregator aggregator;
    private final int keyCount;
    private final List<Integer> columns;
    private final Workspace workspace;
    private final BatchStore store;
    private final BatchStore.Sequence rows;
    private final LongAdder bytesToSort = new LongAdder();

    PercentileRows(GroupFunction.Bound function, Aggregator aggregator, List<Integer> keys, Workspace workspace) {
        this.function = function;
        this.aggregator = aggregator;
        this.workspace = workspace;
        keyCount = keys.size();
        columns = new ArrayList<>(keys);
        columns.addAll(aggregator.columns());
        store = BatchStore.memoryFirst(workspace);
        rows = store.newSequence();
    }

    /** Any thread may call this. Returns whether it took every row, so that all their groups will be made. */
    boolean add(Batch input) {
        Batch batch = input.project(columns);
        long[] eligible = aggregator.eligibleRows(input);
        if (eligible != null) {
            int[] positions = new int[input.size()];
            batch = batch.gather(positions, Bits.positions(eligible, input.size(), positions));
        }
        rows.add(batch);
        bytesToSort.add(
                aggregator.selects()
                        ? (long) COPIES * Long.BYTES * batch.size()
                        : COPIES * Footprint.of(batch) + (long) RowSorter.BYTES_PER_ROW * batch.size());
        return batch.size() == input.size();
    }

    /** Rows that give each group the same result as all that were added. */
    Flow finish() {
        if (bytesToSort.sum() <= workspace.context().memory().limit() / 2) {
            return Flow.of(Morsel.ofStored(rows)).thenClose(store);
        }
        List<SortKey> byGroup = OutputColumns.range(0, keyCount).stream()
                .map(SortKey::ascending)
                .toList();
        List<SortKey> order = new ArrayList<>(byGroup);
        aggregator.order().forEach(key -> order.add(key.withColumn(keyCount + key.column())));
        BatchReader sorted =
                new Sorter(order, Long.MAX_VALUE, workspace).sort(rows.read()).readSerially();
        store.close();

        BatchStore sortedStore = BatchStore.memoryFirst(workspace);
        BatchStore.Sequence sortedRows = sortedStore.newSequence();
        KeyChanges changes = new KeyChanges(byGroup);
        BitSet groupStarts = new BitSet();
        for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
            int offset = Math.toIntExact(sortedRows.rows());
            changes.in(batch).stream().forEach(row -> groupStarts.set(offset + row));
            sortedRows.add(batch);
        }
        groupStarts.set(Math.toIntExact(sortedRows.rows()));
        return Flow.serial(sortedRows::read)
                .mapBatches(() -> new Deciding(groupStarts))
                .thenClose(sortedStore);
    }

    /** Keeps the rows on either side of each group's place, and changes their fraction to one between those two. */
    private final class Deciding implements UnaryOperator<Batch> {
        private final BitSet groupStarts;
        private int position;
        private int groupStart;
        private double place;

        Deciding(BitSet groupStarts) {
            this.groupStarts = groupStarts;
        }

        @Override
        public Batch apply(Batch batch) {
            Percentiles percentiles =
                    new Percentiles(function, batch.project(OutputColumns.range(keyCount, columns.size())));
            int[] kept = new int[batch.size()];
            DoubleVector.Builder fractions = new DoubleVector.Builder(SimpleType.DOUBLE, 0);
            for (int row = 0; row < batch.size(); row++, position++) {
                if (groupStarts.get(position)) {
                    groupStart = position;
                    place = percentiles.place(groupStarts.nextSetBit(position + 1) - position, row);
                }
                if (position - groupStart >= Math.floor(place) && position - groupStart <= Math.ceil(place)) {
                    kept[fractions.size()] = row;
                    fractions.append(place % 1);
                }
            }
            List<Vector> output =
                    new ArrayList<>(batch.gather(kept, fractions.size()).columns());
            if (function.argumentTypes().size() > 1) {
                output.set(keyCount + 1, fractions.build());
            }
            return new Batch(output, fractions.size());
        }
    }
}
