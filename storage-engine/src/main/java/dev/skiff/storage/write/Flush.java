package dev.skiff.storage.write;

import dev.skiff.storage.bucket.BucketFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.row.RowHasher;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import dev.skiff.storage.write.route.BucketCounts;
import dev.skiff.storage.write.route.CrossPartitionRouter;
import dev.skiff.storage.write.route.HashIndex;
import dev.skiff.storage.write.route.KeySpellings;
import dev.skiff.storage.write.route.Routing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes buffered rows as level-0 files on top of a state of their table, the buckets in parallel. */
public final class Flush {
    private static final int ROWS_PER_STEP = 16_384;

    private final TableState state;
    private final TableSchema schema;
    private final TableOutput output;
    private final TaskContext context;

    /** Where buckets are postponed, the number that each partition has. */
    private final Map<BinaryRow, Integer> bucketCounts = new HashMap<>();

    /** The state's schema holds the hints that apply. */
    public Flush(TableState state, TaskContext context) {
        this.state = state;
        this.schema = state.schema();
        this.output = new TableOutput(state.store(), schema);
        this.context = context;
    }

    /**
     * Writes the rows, which in a primary-key table end with their {@link BufferedKinds}.
     *
     * @param gap how many sequence numbers to leave free in each bucket, for writers that commit sooner
     */
    public FileChanges write(Batch buffered, long gap) {
        if (schema.postponesWrites()) {
            return new PendingWriter(state, context).write(buffered);
        }
        Routing routing = KeySpellings.route(state, buffered, context, this::route);
        Map<BucketId, Long> nextSequences = nextSequences(routing.buckets().keySet());
        KeyedRows keyed = schema.hasPrimaryKey() ? new KeyedRows(schema, routing.rows(), context) : null;
        Map<Integer, TableOutput> outputs = new HashMap<>();
        for (int count : bucketCounts.values()) {
            outputs.computeIfAbsent(count, key -> new TableOutput(state.store(), schema.withBucketCount(count)));
        }
        List<FileChanges> changes =
                new ArrayList<>(context.map(List.copyOf(routing.buckets().entrySet()), bucket -> {
                    long first = nextSequences.getOrDefault(bucket.getKey(), 0L) + gap;
                    return keyed == null
                            ? append(bucket.getKey(), routing.rows(), bucket.getValue(), first)
                            : keyed.write(
                                    outputs.getOrDefault(
                                            bucketCounts.get(bucket.getKey().partition()), output),
                                    bucket.getKey(),
                                    bucket.getValue(),
                                    first);
                }));
        changes.add(routing.index());
        return FileChanges.union(changes);
    }

    Routing route(Batch rows) {
        if (schema.bucketMode() == BucketMode.CROSS_PARTITION) {
            return CrossPartitionRouter.route(state, rows, context);
        }
        Map<BinaryRow, int[]> partitions = NamedPartitions.group(schema, rows, context);
        Map<BucketId, int[]> buckets = new LinkedHashMap<>();
        List<FileChanges> index = new ArrayList<>();
        if (schema.bucketMode() == BucketMode.DYNAMIC) {
            int[] hashes = RowHasher.hash(rows.project(schema.keyPositions()).columns(), rows.size());
            HashIndex hashIndex = new HashIndex(state);
            for (Routing part : context.map(
                    List.copyOf(partitions.entrySet()),
                    partition -> hashIndex.route(rows, hashes, partition.getKey(), partition.getValue()))) {
                buckets.putAll(part.buckets());
                index.add(part.index());
            }
        } else if (schema.bucketMode() == BucketMode.POSTPONE) {
            bucketCounts.putAll(BucketCounts.choose(state, rows, partitions, context));
            Batch bucketKeys = rows.project(schema.bucketKeyPositions());
            partitions.forEach((partition, members) -> buckets.putAll(Routing.distribute(
                    partition,
                    members,
                    BucketFunction.of(schema)
                            .buckets(
                                    bucketKeys.gather(members, members.length).columns(),
                                    members.length,
                                    Objects.requireNonNull(bucketCounts.get(partition))))));
        } else if (schema.bucketCount() > 1) {
            int[] bucketOfRow = BucketFunction.of(schema)
                    .buckets(rows.project(schema.bucketKeyPositions()).columns(), rows.size(), schema.bucketCount());
            partitions.forEach((partition, members) -> buckets.putAll(Routing.distribute(
                    partition,
                    members,
                    members.length == rows.size()
                            ? bucketOfRow
                            : Arrays.stream(members)
                                    .map(row -> bucketOfRow[row])
                                    .toArray())));
        } else {
            partitions.forEach((partition, members) -> buckets.put(new BucketId(partition, 0), members));
        }
        return new Routing(rows, buckets, FileChanges.union(index));
    }

    Map<BucketId, Long> nextSequences(Set<BucketId> buckets) {
        Map<BucketId, Long> next = new HashMap<>();
        if (schema.bucketMode() == BucketMode.UNAWARE) {
            return next;
        }
        int bucketCount = schema.bucketCount();
        List<ManifestEntry> stored = NamedPartitions.holding(schema, buckets).liveFiles(state, context);
        if (schema.bucketMode() == BucketMode.POSTPONE) {
            // Keys that kept their stored spelling kept their buckets too, and so have not been routed.
            bucketCounts.putAll(BucketCounts.shownBy(stored));
        }
        for (ManifestEntry entry : PendingFiles.without(stored)) {
            if (bucketCount > 0 && entry.totalBuckets() != bucketCount) {
                throw otherBucketCount(entry);
            }
            next.merge(entry.bucketId(), entry.file().maxSequenceNumber() + 1, Math::max);
        }
        return next;
    }

    private SkiffException otherBucketCount(ManifestEntry entry) {
        String where = schema.partitionKeys().isEmpty()
                ? "The table "
                : "The partition " + state.store().paths().data(schema).partitionName(entry.partition()) + " of ";
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                where + state.store().name() + " was written with " + entry.totalBuckets()
                        + " buckets, and the option 'bucket' is now " + schema.bucketCount()
                        + ". Rescale it with sys.rescale or INSERT OVERWRITE, or set the option to "
                        + entry.totalBuckets());
    }

    private FileChanges append(BucketId bucket, Batch rows, int[] arrivals, long firstSequence) {
        Clustering clustering = Clustering.ofWrites(schema).orElse(null);
        int[] members = clustering == null ? arrivals : clustering.sort(rows, arrivals, context);
        try (RollingWriter files = output.newFiles(bucket, context).numberedFrom(firstSequence)) {
            for (int from = 0; from < members.length; from += ROWS_PER_STEP) {
                int count = Math.min(ROWS_PER_STEP, members.length - from);
                boolean adjacent = clustering == null && members[from + count - 1] - members[from] == count - 1;
                files.write(
                        adjacent
                                ? rows.slice(members[from], count)
                                : rows.gather(Arrays.copyOfRange(members, from, from + count), count));
            }
            return FileChanges.ofData(files.finish(), List.of());
        }
    }
}
