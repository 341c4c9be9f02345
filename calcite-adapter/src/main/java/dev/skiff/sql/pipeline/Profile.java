package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures what some nodes do, for EXPLAIN ANALYZE. The others run as they are. */
final class Profile {
    /** What one node has done, over all its runs and threads. */
    static final class Work {
        final LongAdder runs = new LongAdder();
        final LongAdder rows = new LongAdder();

        /** Without the time of its inputs on the same thread. */
        final LongAdder nanos = new LongAdder();

        final Tally tally;
        volatile String scanDescription = "";
        volatile List<DynamicFilter> dynamicFilters = List.of();

        private Work(Tally tally) {
            this.tally = tally;
        }
    }

    private final IdentityHashMap<PlanNode, Work> works = new IdentityHashMap<>();

    /** The time that the measurements inside the current one have taken. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<long[]> innerNanos = ThreadLocal.withInitial(() -> new long[1]);

    Profile(List<PlanNode> measured, TaskContext context) {
        measured.forEach(node -> works.put(node, new Work(context.tally().newPart())));
    }

    @Nullable
    Work of(PlanNode node) {
        return works.get(node);
    }

    TaskContext contextFor(PlanNode node, TaskContext context) {
        Work work = works.get(node);
        return work == null ? context : context.withTally(work.tally);
    }

    void noteScan(PlanNode node, String description, List<DynamicFilter> filters) {
        Work work = works.get(node);
        if (work != null) {
            work.scanDescription = description;
            work.dynamicFilters = filters;
        }
    }

    Flow measure(PlanNode node, Flow flow) {
        Work work = works.get(node);
        if (work == null) {
            return flow;
        }
        work.runs.increment();
        return () -> {
            List<Morsel> wave = timed(work, flow::nextWave);
            return wave == null
                    ? null
                    : wave.stream()
                            .map(morsel -> new Morsel(morsel.estimatedRows(), () -> measure(work, morsel)))
                            .toList();
        };
    }

    Consumer<Batch> measure(PlanNode node, Consumer<Batch> sink) {
        Work work = works.get(node);
        return work == null
                ? sink
                : batch -> timed(work, () -> {
                    sink.accept(batch);
                    return batch;
                });
    }

    private BatchReader measure(Work work, Morsel morsel) {
        BatchReader reader = timed(work, morsel::open);
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                Batch batch = timed(work, reader::next);
                work.rows.add(batch == null ? 0 : batch.size());
                return batch;
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    private <T extends @Nullable Object> T timed(Work work, Supplier<T> action) {
        long[] inner = innerNanos.get();
        long before = inner[0];
        inner[0] = 0;
        long start = System.nanoTime();
        try {
            return action.get();
        } finally {
            long elapsed = System.nanoTime() - start;
            work.nanos.add(elapsed - inner[0]);
            inner[0] = before + elapsed;
        }
    }
}
