package dev.skiff.storage.write;

import dev.skiff.storage.fs.SpillFile;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.BatchMerger;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import dev.skiff.storage.write.route.KeySpellings;
import dev.skiff.storage.write.route.Routing;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Inserts that outgrow the buffer of a primary-key table. Each full buffer waits as sorted runs in a temporary file, and a bucket's
 * runs are merged into its files at the end. A {@link Flush} of each would leave overlapping files, for a compaction to write again.
 */
public final class SortedLoad implements AutoCloseable {
    /** A bucket's merge holds a piece of each run. */
    private static final int MOST_RUNS = 64;

    private static final long LEAST_PIECE_BYTES = 16 << 10;
    /** A merge holds the pieces, their rows end to end, and those in order. */
    private static final int COPIES_IN_MERGE = 3;
    /** The disk may be the warehouse's too, and is others' in any case. */
    private static final int FREE_SPACE_DIVISOR = 4;

    /** A run is a list of pieces. */
    private record Bucket(long firstSequence, List<List<Supplier<Batch>>> runs) {}

    private final TableSchema schema;
    private final TableOutput output;
    private final TaskContext context;
    private final SpillFile file;
    private final Map<BucketId, Bucket> buckets = new LinkedHashMap<>();
    private long roomOnDisk;
    private int runCount;
    private long pieceBytes = LEAST_PIECE_BYTES;

    /** The state's schema holds the hints that apply. */
    public SortedLoad(TableState state, TaskContext context) {
        this.schema = state.schema();
        this.output = new TableOutput(state.store(), schema);
        this.context = context;
        roomOnDisk = roomOnDisk(schema, context);
        file = new SpillFile(context);
    }

    /** Whether the table can be loaded so, and at least two such buffers could wait. */
    public static boolean suits(TableSchema schema, WriteBuffer buffer, TaskContext context) {
        return schema.hasPrimaryKey()
                && (schema.bucketMode() == BucketMode.FIXED || schema.bucketMode() == BucketMode.DYNAMIC)
                && ChangelogProducer.of(schema) != ChangelogProducer.INPUT
                && !schema.options().has("rowkind.field")
                && !KeySpellings.mayBeNeeded(schema)
                && schema.options().flag("write-buffer-spillable", true)
                && context.allows(FastPath.SORTED_LOADS)
                && 2 * buffer.bytes() <= roomOnDisk(schema, context);
    }

    private static long roomOnDisk(TableSchema schema, TaskContext context) {
        return Math.min(
                schema.options().bytes("write-buffer-spill.max-disk-size", Long.MAX_VALUE),
                context.settings().tempDirectory().toFile().getUsableSpace() / FREE_SPACE_DIVISOR);
    }

    public boolean hasRoomFor(WriteBuffer buffer) {
        return runCount < MOST_RUNS && buffer.bytes() <= roomOnDisk;
    }

    /**
     * Takes a copy of the rows, or none of them if it fails.
     *
     * @param state the same each time, but for the changes that this has returned and partitions that had no rows here
     * @return the changes to the hash index
     */
    public FileChanges take(WriteBuffer buffer, TableState state) {
        Batch rows = buffer.rows(context);
        Flush flush = new Flush(state, context);
        Routing routing = flush.route(rows);
        List<BucketId> routed = List.copyOf(routing.buckets().keySet());
        Map<BucketId, Long> nextSequences =
                flush.nextSequences(routing.buckets().keySet());
        pieceBytes = Math.max(pieceBytes, buffer.bytes() / MOST_RUNS / context.threads());
        int pieceRows = (int) Math.max(1, pieceBytes * rows.size() / buffer.bytes());
        KeyedRows keyed = new KeyedRows(schema, rows, context);
        Iterator<List<Supplier<Batch>>> runs = context.map(
                        List.copyOf(routing.buckets().values()), members -> {
                            List<Supplier<Batch>> run = new ArrayList<>();
                            keyed.inKeyOrder(
                                    members, 0, pieceRows, records -> run.add(file.append(records.values())), null);
                            return run;
                        })
                .iterator();
        for (BucketId id : routed) {
            buckets.computeIfAbsent(id, key -> new Bucket(nextSequences.getOrDefault(key, 0L), new ArrayList<>()))
                    .runs()
                    .add(runs.next());
        }
        roomOnDisk -= buffer.bytes();
        runCount++;
        return routing.index();
    }

    /** Writes the level-0 files. It reads nothing of the table, so the state may have expired. */
    public FileChanges finish() {
        try (MemoryPool.Reservation memory = context.memory().newReservation()) {
            memory.resize(COPIES_IN_MERGE * pieceBytes * runCount * Math.min(context.threads(), buckets.size()));
            return FileChanges.union(
                    context.map(List.copyOf(buckets.entrySet()), bucket -> write(bucket.getKey(), bucket.getValue())));
        }
    }

    @Override
    public void close() {
        file.close();
    }

    /** Only the order within a key counts, so the rows are numbered as they come out of the merge. */
    private FileChanges write(BucketId id, Bucket bucket) {
        BatchMerger merger = new BatchMerger(
                bucket.runs().stream().map(BatchReader::fetching).toList(),
                rows -> rows.project(schema.keyPositions()),
                context);
        long sequence = bucket.firstSequence();
        try (RollingWriter files = output.newFiles(id, context)) {
            for (Batch rows = merger.nextRange(); rows != null; rows = merger.nextRange()) {
                new KeyedRows(schema, BufferedKinds.attach(rows, Records.INSERT), context).writeAll(sequence, files);
                sequence += rows.size();
            }
            return FileChanges.ofData(files.finish(), List.of());
        }
    }
}
