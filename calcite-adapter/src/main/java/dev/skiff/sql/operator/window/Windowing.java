package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.spill.Concatenation;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of each of a window's partitions together, in order, and adds the results of its functions. Many rows
 * are divided by the hash of their partition, and each part is then done by one thread; a few, or those of a window
 * without partitions, are simply sorted.
 *
 * @param calls with their parameters bound
 * @param spent columns of the partition that may be returned as NULL
 */
public record Windowing(
        List<DataType> inputTypes,
        List<Integer> partitionBy,
        List<SortKey> orderBy,
        List<WindowCall> calls,
        @Nullable RankLimit limit,
        List<Integer> spent,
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
        AtomicInteger partitionsInPart = new AtomicInteger();
        return Flow.of(parts.morsels(part -> overPart(part, partitionsInPart).readSerially()))
                .thenClose(parts);
    }

    private boolean isWorthDividing(List<Morsel> wave) {
        TaskContext context = workspace.context();
        return !partitionBy.isEmpty()
                && context.allows(FastPath.HASH_PARTITIONING)
                && wave.stream().mapToDouble(Morsel::estimatedRows).sum()
                        >= (double) DIVIDED_BATCHES * context.batchSize();
    }

    /** @param partitionsInPart those of the last part; a hash gives the others about as many */
    private Flow overPart(BatchReader part, AtomicInteger partitionsInPart) {
        Memory memory = workspace.newMemory();
        Deque<Batch> batches = new ArrayDeque<>();
        long rows = 0;
        long bytes = 0;
        for (Batch batch = part.next(); batch != null; batch = part.next()) {
            batches.add(batch);
            rows += batch.size();
            bytes += COPIES * FlatSize.estimate(batch) + 2L * RowSorter.BYTES_PER_ROW * batch.size();
            if (!memory.tryHold(bytes)) {
                memory.close();
                Flow all = Flow.serial(() -> () -> batches.isEmpty() ? part.next() : batches.remove());
                return overSorted(sorted(all, Flow::readSerially).readSerially());
            }
        }
        KeyTable table = newTable();
        table.expect((int) Math.min(rows, partitionsInPart.get() * 9L / 8));
        int[] partitions = number(batches, (int) rows, table.inserter());
        partitionsInPart.set(table.size());
        ArrangedRows arranged = ArrangedRows.of(
                withoutSpent(batches), partitions, table.size(), orderBy, newLeadingRows(), workspace.context());
        return new WindowFlow(arranged, orderBy, calls, environment, workspace).thenClose(memory);
    }

    private KeyTable newTable() {
        return KeyTable.of(partitionBy.stream().map(inputTypes::get).toList(), workspace.context());
    }

    private int[] number(Collection<Batch> batches, int rows, KeyTable.Lookup inserter) {
        int[] partitions = new int[rows];
        int filled = 0;
        for (Batch batch : batches) {
            workspace.context().checkCancelled();
            System.arraycopy(inserter.ids(batch.project(partitionBy)), 0, partitions, filled, batch.size());
            filled += batch.size();
        }
        return partitions;
    }

    private Batch withoutSpent(Collection<Batch> batches) {
        List<Integer> kept = new ArrayList<>(OutputColumns.range(0, inputTypes.size()));
        kept.removeAll(spent);
        Batch rows = Concatenation.of(
                batches.stream().map(batch -> batch.project(kept)).toList());
        List<Vector> columns =
                new ArrayList<>(OutputColumns.nulls(inputTypes, rows.size()).columns());
        for (int i = 0; i < kept.size(); i++) {
            columns.set(kept.get(i), rows.column(i));
        }
        return new Batch(columns, rows.size());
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
        private final KeyTable table = newTable();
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
