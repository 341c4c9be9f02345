package dev.skiff.storage.write.route;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.NamedPartitions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The number of buckets that each partition of a table with postponed buckets has, or is to get. */
public final class BucketCounts {

    private BucketCounts() {}

    /** The counts that some files show. A partition that has only pending files has none yet. */
    public static Map<BinaryRow, Integer> shownBy(List<ManifestEntry> files) {
        Map<BinaryRow, Integer> counts = new HashMap<>();
        PendingFiles.without(files).forEach(entry -> counts.put(entry.partition(), entry.totalBuckets()));
        return counts;
    }

    /**
     * The count for each partition that is about to get rows. One that is being overwritten keeps the count that it had.
     *
     * @param partitions the row numbers of each
     */
    public static Map<BinaryRow, Integer> choose(
            TableState state, Batch rows, Map<BinaryRow, int[]> partitions, TaskContext context) {
        TableSchema schema = state.schema();
        NamedPartitions written = NamedPartitions.of(schema, partitions.keySet());
        List<ManifestEntry> files = written.liveFiles(state, context);
        Map<BinaryRow, Integer> counts = shownBy(files);
        if (state.hasChanges() && !counts.keySet().containsAll(partitions.keySet())) {
            shownBy(written.liveFiles(new TableState(state.store(), schema, state.snapshot()), context))
                    .forEach(counts::putIfAbsent);
        }
        Map<BinaryRow, List<ManifestEntry>> pending =
                PendingFiles.in(files).stream().collect(Collectors.groupingBy(ManifestEntry::partition));
        long rowBytes = rows.retainedBytes() / Math.max(1, rows.size());
        partitions.forEach((partition, members) -> counts.computeIfAbsent(partition, key -> {
            List<ManifestEntry> waiting = pending.getOrDefault(partition, List.of());
            long waitingBytes =
                    waiting.stream().mapToLong(entry -> entry.file().fileSize()).sum();
            return estimate(
                    schema.options(),
                    Math.max(members.length, Section.storedRows(waiting)),
                    Math.max(members.length * rowBytes, waitingBytes));
        }));
        return counts;
    }

    private static int estimate(TableOptions options, long rows, long bytes) {
        String byRows = "postpone.target-row-num-per-bucket";
        String fixed = "postpone.default-bucket-num";
        if (options.has(fixed) && !options.has(byRows)) {
            return options.positive(fixed, 1);
        }
        double share = options.has(byRows)
                ? (double) rows / Math.max(1, options.longInteger(byRows, 1))
                : (double) bytes / Math.max(1, options.bytes("postpone.target-size-per-bucket", 1L << 30));
        int most = options.positive("postpone.batch-write-fixed-bucket.max-parallelism", 2048);
        return (int) Math.max(1, Math.min(most, Math.ceil(share)));
    }
}
