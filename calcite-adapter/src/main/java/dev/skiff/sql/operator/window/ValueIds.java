package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.sort.KeyChanges;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** For each of some rows, the place of its value among their distinct values, from 0. It takes two sorts, which may spill. */
record ValueIds(PagedInts ids, int distinctCount) {
    static ValueIds of(PagedRows rows, List<SortKey> order, WindowSection section) {
        int width = rows.types().size();
        BatchReader values = rows.read(0, rows.size());
        int[] nextRow = {0};
        Flow numbered = Flow.serial(() -> values).mapBatches(() -> batch -> {
            int[] numbers =
                    IntStream.range(nextRow[0], nextRow[0] + batch.size()).toArray();
            nextRow[0] += batch.size();
            return OutputColumns.beside(batch, List.of(OutputColumns.ofInts(numbers, numbers.length)));
        });
        KeyChanges changes = new KeyChanges(order);
        int[] distinct = {0};
        Flow rowsAndIds = sorted(numbered, order, section).mapBatches(() -> batch -> {
            BitSet firsts = changes.in(batch);
            int[] ids = new int[batch.size()];
            for (int row = 0; row < ids.length; row++) {
                distinct[0] += firsts.get(row) ? 1 : 0;
                ids[row] = distinct[0] - 1;
            }
            return Batch.of(batch.column(width), OutputColumns.ofInts(ids, ids.length));
        });
        PagedInts ids = section.newInts();
        BatchReader byRow =
                sorted(rowsAndIds, List.of(SortKey.ascending(0)), section).readSerially();
        for (Batch batch = byRow.next(); batch != null; batch = byRow.next()) {
            ids.add(((IntVector) batch.column(1).flatten()).values(), batch.size());
        }
        return new ValueIds(ids, distinct[0]);
    }

    private static Flow sorted(Flow rows, List<SortKey> order, WindowSection section) {
        Flow sorted = new Sorter(order, Long.MAX_VALUE, section.workspace()).sort(rows.readSerially());
        return Flow.serial(sorted::readSerially);
    }
}
