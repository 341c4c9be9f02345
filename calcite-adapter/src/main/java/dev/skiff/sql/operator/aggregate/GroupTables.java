package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table of groups for each thread, and their merging. A table that outgrows the budget writes its states to partitions
 * and starts again; each partition is then merged by itself, in the same way.
 */
final class GroupTables {
    /** With fewer groups than this to move, one thread merges them faster than all could divide them. */
    private static final int PARALLEL_MERGE_BATCHES = 16;

    /** A table that was too large although most of its rows made a new group stays this small, to fit the processor's cache. */
    private static final long SMALL_TABLE_BYTES = 4 << 20;

    private final List<DataType> keyTypes;
    private final List<Aggregator> aggregators;
    private final Workspace workspace;
    private final TaskContext context;
    private final int depth;
    private final Map<Integer, Local> locals = new TreeMap<>();
    private @Nullable HashPartitions partitions;

    GroupTables(List<DataType> keyTypes, List<Aggregator> aggregators, Workspace workspace, int depth) {
        this.keyTypes = keyTypes;
        this.aggregators = aggregators;
        this.workspace = workspace;
        this.depth = depth;
        context = workspace.context();
    }

    synchronized Local local(int thread) {
        return locals.computeIfAbsent(thread, unused -> new Local());
    }

    /** The keys and results of all groups. */
    Flow finish() {
        local(0);
        List<Local> all = new ArrayList<>(locals.values());
        locals.clear();
        all.sort(Comparator.comparingInt(local -> -local.table.size()));
        Local largest = all.get(0);
        long others =
                all.stream().skip(1).mapToLong(local -> local.table.size()).sum();
        if (partitions == null && isWorthDividing(largest.table, others)) {
            partitions(BatchStore.memoryFirst(workspace));
        }
        while (partitions == null && all.size() > 1) {
            Local other = all.remove(all.size() - 1);
            other.exportTo(largest::merge);
            other.memory.close();
        }
        HashPartitions divided = partitions;
        if (divided == null) {
            GroupTable table = largest.table;
            largest.memory.hold(table.retainedBytes());
            return Flow.of(Morsel.ofRanges(table.size(), table::results, context))
                    .thenClose(largest.memory);
        }
        context.workers().forEach(all.size(), context.threads(), i -> {
            all.get(i).spill();
            all.get(i).memory.close();
        });
        List<Morsel> morsels = new ArrayList<>();
        for (int i = 0; i < HashPartitions.COUNT; i++) {
            BatchStore.Sequence part = divided.part(i);
            if (part.rows() > 0) {
                morsels.add(new Morsel(part.rows(), () -> mergePart(part)));
            }
        }
        return Flow.of(morsels).thenClose(divided);
    }

    /** Dividing moves every group twice, so it pays only where several threads share that work. */
    private boolean isWorthDividing(GroupTable largest, long others) {
        long passes = largest.isDirect() ? 8 : 2;
        return others > (long) PARALLEL_MERGE_BATCHES * context.batchSize()
                && passes * (largest.size() + others) < others * context.threads();
    }

    private BatchReader mergePart(BatchStore.Sequence part) {
        GroupTables merged = new GroupTables(keyTypes, aggregators, workspace, depth + 1);
        Local target = merged.local(0);
        BatchReader states = part.read();
        part.clear();
        for (Batch batch = states.next(); batch != null; batch = states.next()) {
            target.merge(batch);
        }
        return merged.finish().readSerially();
    }

    private synchronized HashPartitions partitions(BatchStore storeIfNew) {
        if (partitions == null) {
            partitions = new HashPartitions(storeIfNew, OutputColumns.range(0, keyTypes.size()), depth);
        } else {
            storeIfNew.close();
        }
        return partitions;
    }

    /** One thread's table. */
    final class Local {
        private final Memory memory = workspace.newMemory();
        private long maxBytes = Long.MAX_VALUE;
        private GroupTable table = new GroupTable(keyTypes, aggregators, context);

        /** Makes the groups of these keys, and adds the input's rows to them for some of the aggregates. */
        void add(Batch keys, Batch input, List<Integer> which) {
            int[] groups = table.groupsOf(keys);
            for (int index : which) {
                aggregators.get(index).add(table.accumulator(index), groups, input);
            }
            stayInBudget();
        }

        /** Adds rows that one aggregate accepts: their keys, followed by its columns. */
        void addEligible(Batch rows, int aggregate) {
            int[] groups = table.groupsOf(rows.project(OutputColumns.range(0, keyTypes.size())));
            table.accumulator(aggregate)
                    .add(groups, rows.project(OutputColumns.range(keyTypes.size(), rows.columnCount())));
            stayInBudget();
        }

        private void merge(Batch states) {
            table.merge(states);
            stayInBudget();
        }

        private void stayInBudget() {
            // Twice the size, because the next batch may make the arrays double.
            long bytes = 2 * table.retainedBytes();
            if (table.size() <= 1 || depth == HashPartitions.MAX_DEPTH) {
                memory.require(bytes, "The values that an aggregate collects for one group");
            } else if (bytes > maxBytes || !memory.tryHold(bytes)) {
                boolean fewRepeats = table.rowsSeen() < 1.25 * table.size();
                maxBytes = fewRepeats ? 2 * SMALL_TABLE_BYTES : Long.MAX_VALUE;
                spill();
            }
        }

        private void spill() {
            HashPartitions.Writer writer =
                    partitions(BatchStore.onDisk(workspace)).newWriter();
            exportTo(writer::add);
            writer.flush();
        }

        private void exportTo(Consumer<Batch> target) {
            BatchReader states = Morsel.readRange(0, table.size(), table::states, context);
            for (Batch batch = states.next(); batch != null; batch = states.next()) {
                target.accept(batch);
            }
            table = new GroupTable(keyTypes, aggregators, context);
            memory.hold(0);
        }
    }
}
