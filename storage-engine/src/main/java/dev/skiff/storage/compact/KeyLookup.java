package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.ChangeRule;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.Renumbering;
import dev.skiff.storage.write.RowPositions;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks the keys of a bucket's fresh files up in its settled ones, to learn what each key was and what it becomes. */
final class KeyLookup {
    private static final int KEYS_PER_STEP = 65_536;

    private final BucketReader reader;
    private final TableOutput output;
    private final TableSchema schema;
    private final MergeEngine engine;
    private final Tasks tasks;
    private final TaskContext context;
    private final RowPositions superseded = new RowPositions();

    /**
     * What is wanted of the lookup.
     *
     * @param log write the changelog
     * @param locate find the positions of the old records
     * @param complete write the new records merged with the old ones
     */
    record Tasks(boolean log, boolean locate, boolean complete) {
        boolean any() {
            return log || locate || complete;
        }
    }

    record Result(
            List<ManifestEntry> changelog, Map<String, DeletionVector> superseded, List<ManifestEntry> completed) {
        static final Result NONE = new Result(List.of(), Map.of(), List.of());
    }

    KeyLookup(BucketReader reader, TableOutput output, MergeEngine engine, Tasks tasks, TaskContext context) {
        this.reader = reader;
        this.output = output;
        this.schema = output.schema();
        this.engine = engine;
        this.tasks = tasks;
        this.context = context;
    }

    Result run(List<ManifestEntry> fresh, List<ManifestEntry> settled, int level) {
        ManifestEntry sample = fresh.get(0);
        List<ManifestEntry> all =
                Stream.concat(settled.stream(), fresh.stream()).toList();
        // A record that was written beside a job can reach level 0 with a lower number than the job's later one.
        long highestSettled = Renumbering.highest(settled);
        boolean mayBeOutranked = fresh.stream().anyMatch(entry -> entry.file().minSequenceNumber() < highestSettled);
        try (RecordReader merged = reader.merged(fresh, true);
                RollingWriter changelog = output.changelogFiles(sample.bucketId(), sample.totalBuckets(), context);
                RollingWriter completed = output.rewrittenFiles(sample, level, context);
                MemoryPool.Reservation memory = context.memory().newReservation()) {
            for (Records step = nextStep(merged, memory); step != null; step = nextStep(merged, memory)) {
                Batch keys = step.values().project(schema.keyPositions());
                BucketReader.Found old = reader.lookup(settled, keys);
                Records before = old.records().withoutRetractions();
                Records after = step;
                if (engine.kind() == MergeEngine.Kind.FIRST_ROW) {
                    after = without(step, old.keyRows());
                    before = before.slice(0, 0);
                } else if ((!engine.highestSequenceWins() || mayBeOutranked)
                        && old.records().size() > 0) {
                    after = reader.lookup(all, keys).records();
                }
                if (tasks.locate() && engine.kind() != MergeEngine.Kind.FIRST_ROW) {
                    superseded.add(old.files(), old.positions());
                }
                if (tasks.log()) {
                    changelog.write(
                            ChangeRule.of(schema).changes(before, after.withoutRetractions(), schema.keyPositions()));
                }
                if (tasks.complete()) {
                    completed.write(after);
                }
            }
            return new Result(changelog.finish(), superseded.byFile(), completed.finish());
        }
    }

    private @Nullable Records nextStep(RecordReader merged, MemoryPool.Reservation memory) {
        List<Records> parts = new ArrayList<>();
        long room = context.memory().limit() / 8 / context.threads();
        memory.resize(0);
        for (int keys = 0; keys < KEYS_PER_STEP && room >= 0; ) {
            Records part = merged.next();
            if (part == null) {
                break;
            }
            parts.add(part);
            keys += part.size();
            long bytes = part.values().retainedBytes();
            // Each record is also held as it was and as it becomes.
            long held = memory.bytes() + 3 * bytes;
            room = memory.tryResize(held) ? room - bytes : -1;
            memory.resize(held);
        }
        return parts.isEmpty() ? null : Records.concat(schema.rowType().types(), parts);
    }

    private static Records without(Records records, int[] ascendingRows) {
        int[] kept = IntStream.range(0, records.size())
                .filter(row -> Arrays.binarySearch(ascendingRows, row) < 0)
                .toArray();
        return records.gather(kept, kept.length);
    }
}
