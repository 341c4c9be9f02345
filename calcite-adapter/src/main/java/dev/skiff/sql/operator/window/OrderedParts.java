package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A flow's rows, divided by the hash of some columns on all threads. Each part has its rows in the flow's order. */
final class OrderedParts implements Resource {
    /** One thread divides morsels one after the other until they are so many batches, so that the pieces are not tiny. */
    private static final int BATCHES_PER_JOB = 32;

    private final BatchStore store;
    private final List<Integer> keys;
    private final TaskContext context;

    /** The parts of each stretch of the flow. */
    private final List<HashPartitions> stretches = new ArrayList<>();

    OrderedParts(List<Integer> keys, Workspace workspace) {
        this.keys = keys;
        store = BatchStore.memoryFirst(workspace);
        context = workspace.context();
    }

    void addAll(Flow input) {
        for (List<Morsel> wave = input.nextWave(); wave != null; wave = input.nextWave()) {
            List<List<Morsel>> jobs = jobs(wave);
            int first = stretches.size();
            jobs.forEach(job -> stretches.add(HashPartitions.fine(store, keys)));
            context.workers()
                    .forEach(
                            jobs.size(),
                            Morsel.parallelism(wave, context),
                            i -> divide(jobs.get(i), stretches.get(first + i)));
        }
    }

    private List<List<Morsel>> jobs(List<Morsel> wave) {
        List<List<Morsel>> jobs = new ArrayList<>();
        double rows = 0;
        int start = 0;
        for (int i = 0; i < wave.size(); i++) {
            rows += (double) wave.get(i).estimatedRows();
            if (rows >= (double) BATCHES_PER_JOB * context.batchSize() || i == wave.size() - 1) {
                jobs.add(wave.subList(start, i + 1));
                start = i + 1;
                rows = 0;
            }
        }
        return jobs;
    }

    private void divide(List<Morsel> morsels, HashPartitions target) {
        HashPartitions.Writer writer = target.newWriter();
        try (BatchReader rows = Flow.of(morsels).readSerially()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                context.checkCancelled();
                writer.add(batch);
            }
        }
        writer.flush();
    }

    /** A morsel for each part that has rows, which hands them to the operator once. */
    List<Morsel> morsels(UnaryOperator<BatchReader> operator) {
        List<Morsel> morsels = new ArrayList<>();
        for (int part : OutputColumns.range(
                0, stretches.isEmpty() ? 0 : stretches.get(0).count())) {
            long rows = stretches.stream()
                    .mapToLong(stretch -> stretch.part(part).rows())
                    .sum();
            if (rows > 0) {
                morsels.add(new Morsel(rows, () -> operator.apply(take(part))));
            }
        }
        return morsels;
    }

    private BatchReader take(int part) {
        List<Morsel> pieces = new ArrayList<>();
        for (HashPartitions stretch : stretches) {
            BatchReader rows = stretch.part(part).read();
            stretch.part(part).clear();
            pieces.add(new Morsel(0, () -> rows));
        }
        return Flow.of(pieces).readSerially();
    }

    @Override
    public void close() {
        store.close();
    }
}
