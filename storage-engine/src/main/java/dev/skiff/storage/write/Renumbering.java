package dev.skiff.storage.write;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Writes a bucket's new records again, with the lowest sequence numbers that put each after its key's stored record. A
 * streaming job counts on from the bucket's highest number and never sees these, so its later rows win as long as none is higher
 * than that.
 */
public final class Renumbering {
    private final TableSchema schema;
    private final MergeEngine engine;
    private final BucketReader reader;
    private final TableHandle store;
    private final TaskContext context;

    public Renumbering(TableState state, TaskContext context) {
        this.schema = state.schema();
        this.engine = MergeEngine.of(schema);
        this.reader = new BucketReader(state, context);
        this.store = state.store();
        this.context = context;
    }

    /** The highest sequence number of the files; -1, as for Paimon's writer, if there are none. */
    public static long highest(List<ManifestEntry> files) {
        return files.stream()
                .mapToLong(entry -> entry.file().maxSequenceNumber())
                .max()
                .orElse(-1);
    }

    /**
     * The files that take the place of the new ones; none if a key already has the bucket's highest number.
     *
     * @param stored all the committed files of the bucket
     * @param added in the order in which they were written
     */
    public Optional<List<ManifestEntry>> below(List<ManifestEntry> stored, List<ManifestEntry> added) {
        long highest = highest(stored);
        List<ManifestEntry> files = new ArrayList<>(stored);
        TableOutput output =
                new TableOutput(store, schema.withBucketCount(added.get(0).totalBuckets()));
        for (ManifestEntry file : added) {
            try (RecordReader source = reader.records(file);
                    RollingWriter target = output.newFiles(file.bucketId(), context)) {
                for (Records records = source.next(); records != null; records = source.next()) {
                    long[] numbers = numbers(records, files, highest);
                    if (Arrays.stream(numbers).anyMatch(number -> number > highest)) {
                        return Optional.empty();
                    }
                    target.write(new Records(
                            records.values(),
                            new LongVector(SimpleType.BIGINT, numbers, null, numbers.length),
                            records.kinds()));
                }
                files.addAll(target.finish());
            }
        }
        return Optional.of(files.subList(stored.size(), files.size()));
    }

    private long[] numbers(Records records, List<ManifestEntry> older, long highest) {
        long[] numbers = new long[records.size()];
        Arrays.fill(numbers, Math.min(0, highest));
        BucketReader.Found found = reader.lookup(older, records.values().project(schema.keyPositions()));
        Records old = found.records();
        for (int i = 0; i < old.size(); i++) {
            int row = found.keyRows()[i];
            // Where the sequence fields differ, they decide alone.
            if (engine.sequenceFields().isEmpty()
                    || engine.compareSequence(records.values(), row, old.values(), i) == 0) {
                numbers[row] = old.sequences().get(i) + 1;
            }
        }
        return numbers;
    }
}
