package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table of groups for each thread, and their merging. A table that outgrows the budget writes its states to partitions
 * and starts again; each partition is then merged by itself, in the same way. Once a table shows that there will be very
 * many groups, further rows go straight to partitions, as {@link DeferredRows}, for as long as they fit in memory.
 */
final class GroupTables {
    /** Makes a batch of a range of finished groups. It is called once for each group, by any thread. */
    interface Output {
        Batch of(GroupTable table, int from, int count);
    }

    /** With fewer groups than this to move, one thread merges them faster than all could divide them. */
    private static final int PARALLEL_MERGE_BATCHES = 16;

    /** A table that was too large although most of its rows made a new group stays this small, to fit the processor's cache. */
    private static final long SMALL_TABLE_BYTES = 4 << 20;

    /** Deferred rows may take this fraction of the statement's memory. */
    private static final int DEFERRED_SHARE = 4;

    private final List<DataType> keyTypes;
    private final List<Integer> keyColumns;
    private final List<Aggregator> aggregators;
    private final Workspace workspace;
    private final TaskContext context;
    private final int depth;
    private final Map<Integer, Local> locals = new TreeMap<>();
    private final Map<List<Integer>, DeferredRows> deferred = new HashMap<>();
    private final AtomicLong deferredBytes = new AtomicLong();
    private @Nullable HashPartitions partitions;
    private @Nullable BatchStore deferredStore;
    private volatile boolean deferring;

    /** The groups of the last part that was merged. A hash gives the others about as many. */
    private volatile int groupsInPart;

    GroupTables(List<DataType> keyTypes, List<Aggregator> aggregators, Workspace workspace, int depth) {
        this.keyTypes = keyTypes;
        this.aggregators = aggregators;
        this.workspace = workspace;
        this.depth = depth;
        keyColumns = OutputColumns.range(0, keyTypes.size());
        context = workspace.context();
    }

    synchronized Local local(int thread) {
        return locals.computeIfAbsent(thread, unused -> new Local());
    }

    /** All the groups. */
    Flow finish(Output output) {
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
            return Flow.of(Morsel.ofRanges(table.size(), (from, count) -> output.of(table, from, count), context))
                    .thenClose(largest.memory);
        }
        context.workers().forEach(all.size(), context.threads(), i -> all.get(i).finishInPartitions());
        List<Morsel> morsels = new ArrayList<>();
        for (int part : OutputColumns.range(0, divided.count())) {
            long rows = divided.part(part).rows()
                    + deferred.values().stream()
                            .mapToLong(each -> each.partitions().part(part).rows())
                            .sum();
            if (rows > 0) {
                morsels.add(new Morsel(rows, () -> mergePart(divided, part, output)));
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

    private BatchReader mergePart(HashPartitions divided, int part, Output output) {
        GroupTables merged = new GroupTables(keyTypes, aggregators, workspace, depth + 1);
        Local target = merged.local(0);
        target.table.expect(groupsInPart + groupsInPart / 8);
        BatchReader states = divided.part(part).read();
        divided.part(part).clear();
        for (Batch batch = states.next(); batch != null; batch = states.next()) {
            target.merge(batch);
        }
        for (DeferredRows rows : deferred.values()) {
            rows.moveTo(part, target::add);
        }
        groupsInPart = merged.partitions == null ? target.table.size() : 0;
        return merged.finish(output).readSerially();
    }

    private synchronized HashPartitions partitions(BatchStore storeIfNew) {
        if (partitions == null) {
            partitions = new HashPartitions(storeIfNew, keyColumns, depth);
        } else {
            storeIfNew.close();
        }
        return partitions;
    }

    /** Rows that are deferred pass those that are not, so no aggregate may depend on their order. */
    private synchronized void startDeferring() {
        if (partitions == null
                && depth == 0
                && context.allows(FastPath.HASH_PARTITIONING)
                && aggregators.stream().noneMatch(Aggregator::showsInputOrder)) {
            deferredStore = BatchStore.memoryFirst(workspace);
            partitions = HashPartitions.fine(deferredStore, keyColumns);
            deferring = true;
        }
    }

    private synchronized DeferredRows deferredFor(List<Integer> aggregates) {
        return deferred.computeIfAbsent(
                aggregates,
                key -> new DeferredRows(keyTypes.size(), key, aggregators, Objects.requireNonNull(deferredStore)));
    }

    /** One thread's table. */
    final class Local {
        private final Memory memory = workspace.newMemory();
        private final Map<HashPartitions, HashPartitions.Writer> writers = new HashMap<>();
        private final GroupForecast forecast = new GroupForecast(context);
        private long maxBytes = Long.MAX_VALUE;
        private GroupTable table = new GroupTable(keyTypes, aggregators, context);

        /** Makes the groups of these keys, and adds the input's rows to them for some of the aggregates. */
        void add(Batch keys, Batch input, List<Integer> which) {
            if (deferring) {
                DeferredRows rows = deferredFor(which);
                defer(rows.partitions(), rows.stored(keys, input));
                return;
            }
            int[] groups = table.groupsOf(keys);
            for (int index : which) {
                aggregators.get(index).add(table.accumulator(index), groups, input);
            }
            afterInput(keys);
        }

        /** Takes rows of the {@link GroupTable#states} of a table with the same aggregates. */
        void addStates(Batch states) {
            if (deferring) {
                defer(Objects.requireNonNull(partitions), states);
            } else {
                table.merge(states);
                afterInput(states.project(keyColumns));
            }
        }

        /** Adds rows that one aggregate accepts: their keys, followed by its columns. */
        void addEligible(Batch rows, int aggregate) {
            int[] groups = table.groupsOf(rows.project(keyColumns));
            table.accumulator(aggregate)
                    .add(groups, rows.project(OutputColumns.range(keyTypes.size(), rows.columnCount())));
            stayInBudget();
        }

        private void defer(HashPartitions target, Batch rows) {
            writers.computeIfAbsent(target, HashPartitions::newWriter).add(rows);
            if (deferredBytes.addAndGet(FlatSize.estimate(rows))
                    > context.memory().limit() / DEFERRED_SHARE) {
                deferring = false;
            }
        }

        private void afterInput(Batch keys) {
            if (forecast.expectsVeryMany(table) && DeferredRows.suit(keys)) {
                startDeferring();
            }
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

        private void finishInPartitions() {
            writers.values().forEach(HashPartitions.Writer::flush);
            spill();
            memory.close();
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
