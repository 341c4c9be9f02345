package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatSize;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of each of a window's partitions together, in order, and adds the results of its functions. Many rows
 * are divided by the hash of their partition, and each part is then done by one thread; a few, or those of a window
 * without partitions, are simply sorted.
 *
 * @param calls with their parameters bound
 */
public record Windowing(
        List<DataType> inputTypes,
        List<Integer> partitionBy,
        List<SortKey> orderBy,
        List<WindowCall> calls,
        @Nullable RankLimit limit,
        Environment environment,
        Workspace workspace) {
    private static final int DIVIDED_BATCHES = 16;

    /** What a morsel may keep to rule out rows as they come. */
    private static final long LEADING_BYTES = 1 << 20;

    /** The rows of a part are there in pieces and joined, and their keys in a table and in the form that is sorted. */
    private static final int COPIES = 4;

    /** @param inOrder reads a flow's rows in order, while it computes them in parallel */
    public Flow run(Flow rows, Function<Flow, BatchReader> inOrder) {
        Flow input = newLeadingRows() == null ? rows : rows.mapBatches(EarlyFilter::new);
        List<Morsel> wave = input.nextWave();
        if (wave == null) {
            return Flow.empty();
        }
        Flow whole = Flow.inTurn(List.of(() -> Flow.of(wave), () -> input));
        if (!isWorthDividing(wave)) {
            return overSorted(inOrder.apply(sorted(whole, inOrder)));
        }
        OrderedParts parts = new OrderedParts(partitionBy, workspace);
        parts.addAll(whole);
        return Flow.of(parts.morsels(part -> overPart(part).readSerially())).thenClose(parts);
    }

    private boolean isWorthDividing(List<Morsel> wave) {
        TaskContext context = workspace.context();
        return !partitionBy.isEmpty()
                && context.allows(FastPath.HASH_PARTITIONING)
                && wave.stream().mapToDouble(Morsel::estimatedRows).sum()
                        >= (double) DIVIDED_BATCHES * context.batchSize();
    }

    private Flow overPart(BatchReader part) {
        Memory memory = workspace.newMemory();
        Deque<Batch> batches = new ArrayDeque<>();
        long bytes = 0;
        for (Batch batch = part.next(); batch != null; batch = part.next()) {
            batches.add(batch);
            bytes += COPIES * FlatSize.estimate(batch) + 2L * RowSorter.BYTES_PER_ROW * batch.size();
            if (!memory.tryHold(bytes)) {
                memory.close();
                Flow all = Flow.serial(() -> () -> batches.isEmpty() ? part.next() : batches.remove());
                return overSorted(sorted(all, Flow::readSerially).readSerially());
            }
        }
        ArrangedRows arranged =
                ArrangedRows.of(List.copyOf(batches), partitionBy, orderBy, newLeadingRows(), workspace.context());
        return new WindowFlow(arranged, orderBy, calls, environment, workspace).thenClose(memory);
    }

    private Flow sorted(Flow rows, Function<Flow, BatchReader> inOrder) {
        List<SortKey> order =
                new ArrayList<>(partitionBy.stream().map(SortKey::ascending).toList());
        order.addAll(orderBy);
        return order.isEmpty() ? rows : new Sorter(order, Long.MAX_VALUE, workspace).sort(inOrder.apply(rows));
    }

    private Flow overSorted(BatchReader sorted) {
        return new WindowFlow(
                MarkedRows.ofSorted(sorted, partitionBy, orderBy), orderBy, calls, environment, workspace);
    }

    private @Nullable LeadingRows newLeadingRows() {
        boolean possible = !orderBy.isEmpty()
                && LeadingRows.canTell(inputTypes.get(orderBy.get(0).column()))
                && workspace.context().allows(FastPath.SELECTION);
        return limit != null && possible ? new LeadingRows(limit, orderBy.get(0)) : null;
    }

    /** Drops a morsel's rows that are past the limit among those that it has seen, unless it meets too many partitions. */
    private final class EarlyFilter implements UnaryOperator<Batch> {
        private final KeyTable table =
                KeyTable.of(partitionBy.stream().map(inputTypes::get).toList(), workspace.context());
        private final KeyTable.Lookup inserter = table.inserter();
        private @Nullable LeadingRows leading = newLeadingRows();

        @Override
        public Batch apply(Batch rows) {
            if (leading == null) {
                return rows;
            }
            int[] partitions = inserter.ids(rows.project(partitionBy));
            if (table.retainedBytes() + leading.bytesFor(table.size())
                    > Math.min(LEADING_BYTES, workspace.context().memory().limit() / 8)) {
                leading = null;
                return rows;
            }
            int[] passed = new int[rows.size()];
            int count = leading.select(rows, partitions, table.size(), passed);
            return count == rows.size() ? rows : rows.gather(passed, count);
        }
    }
}
