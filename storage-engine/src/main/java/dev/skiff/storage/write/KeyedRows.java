package dev.skiff.storage.write;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The routed rows of a primary-key table. Several threads may each write another bucket's share of them. */
final class KeyedRows {
    private static final int ROWS_PER_STEP = 16_384;

    private final TaskContext context;
    private final MergeEngine engine;
    private final boolean logsInput;
    private final Batch values;
    private final Batch keys;
    /** Null if all rows are inserts, which saves a cache miss for each. */
    private final int @Nullable [] bufferedKinds;

    KeyedRows(TableSchema schema, Batch buffered, TaskContext context) {
        this.context = context;
        engine = MergeEngine.of(schema);
        logsInput = ChangelogProducer.of(schema) == ChangelogProducer.INPUT;
        values = BufferedKinds.values(buffered);
        keys = values.project(schema.keyPositions());
        int[] kinds = BufferedKinds.of(buffered);
        bufferedKinds = allInserts(kinds, buffered.size()) ? null : kinds;
    }

    private static boolean allInserts(int[] kinds, int size) {
        int others = 0;
        for (int row = 0; row < size; row++) {
            others |= kinds[row] ^ Records.INSERT;
        }
        return others == 0;
    }

    /** Writes the bucket's rows into files of their own. */
    FileChanges write(TableOutput output, BucketId bucket, int[] members, long firstSequence) {
        try (RollingWriter data = output.newFiles(bucket, context);
                RollingWriter log = logsInput
                        ? output.changelogFiles(bucket, output.schema().bucketCount(), context)
                        : null) {
            inKeyOrder(members, firstSequence, ROWS_PER_STEP, data::write, log);
            return FileChanges.ofData(data.finish(), List.of()).withChangelog(log == null ? List.of() : log.finish());
        }
    }

    /** For rows of one bucket, whose keys all come after those in the files. */
    void writeAll(long firstSequence, RollingWriter files) {
        inKeyOrder(IntStream.range(0, keys.size()).toArray(), firstSequence, ROWS_PER_STEP, files::write, null);
    }

    /** Numbers a bucket's rows in the order of their arrival, sorts them by key, and hands on one record for each key. */
    void inKeyOrder(
            int[] members, long firstSequence, int rowsPerStep, Consumer<Records> data, @Nullable RollingWriter log) {
        Batch ownKeys = members.length == keys.size() ? keys : keys.gather(members, members.length);
        SortedRows sorted = RowSorter.sort(ownKeys.columns(), members.length, context);
        for (int from = 0; from < sorted.size(); ) {
            context.checkCancelled();
            int to = sorted.groupEnd(Math.min(from + rowsPerStep, sorted.size()) - 1);
            int[] arrivals = Arrays.copyOfRange(sorted.order(), from, to);
            if (log != null) {
                log.write(records(members, arrivals, firstSequence, BufferedKinds.STORE_ONLY));
            }
            if (engine.highestSequenceWins() && !logsInput) {
                data.accept(records(members, lastOfEachKey(sorted, from, to), firstSequence, BufferedKinds.LOG_ONLY));
            } else {
                data.accept(engine.fold(records(members, arrivals, firstSequence, BufferedKinds.LOG_ONLY)));
            }
            from = to;
        }
    }

    /** Where the last record wins, the sort has found the winners, and the others need not be copied. */
    private static int[] lastOfEachKey(SortedRows sorted, int from, int to) {
        int[] winners = new int[to - from];
        int count = 0;
        for (int position = from; position < to; position++) {
            winners[count] = sorted.order()[position];
            count += position + 1 == to || sorted.startsGroup(position + 1) ? 1 : 0;
        }
        return Arrays.copyOf(winners, count);
    }

    private Records records(int[] members, int[] arrivals, long firstSequence, int skippedFlag) {
        int[] rows = new int[arrivals.length];
        long[] sequences = new long[arrivals.length];
        int[] kinds = new int[arrivals.length];
        for (int i = 0; i < arrivals.length; i++) {
            rows[i] = members[arrivals[i]];
            sequences[i] = firstSequence + arrivals[i];
        }
        int count = bufferedKinds == null ? arrivals.length : 0;
        for (int i = 0; bufferedKinds != null && i < arrivals.length; i++) {
            int kind = bufferedKinds[rows[i]];
            rows[count] = rows[i];
            sequences[count] = sequences[i];
            kinds[count] = kind & BufferedKinds.CODE;
            count += (kind & skippedFlag) == 0 ? 1 : 0;
        }
        return new Records(
                values.gather(rows, count),
                new LongVector(SimpleType.BIGINT, sequences, null, count),
                new IntVector(SimpleType.TINYINT, kinds, null, count));
    }
}
