package dev.skiff.storage.write.route;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.BufferedKinds;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Routes the rows of a table whose primary key lacks a partition column. Such a table has no index, so each key is looked
 * up in all of it. When a key comes with another partition, deduplication moves it, and the other engines leave it
 * where it is.
 */
public final class CrossPartitionRouter {
    private final TableSchema schema;
    private final MergeEngine engine;

    private final StoredKeys keys;
    private final int[] kinds;
    private final List<Vector> partitionColumns;
    private final List<FlatVector> flatPartitionColumns;
    private final Map<BinaryRow, BucketLoads> loads = new HashMap<>();

    private final IntStream.Builder valueRows = IntStream.builder();
    private final IntStream.Builder partitionRows = IntStream.builder();
    private final IntStream.Builder routedKinds = IntStream.builder();
    private final Map<BucketId, IntStream.Builder> buckets = new LinkedHashMap<>();
    private int routed;

    /** Where a key is, with a row that has that partition's values, and the key's newest row. */
    private record Home(BucketId bucket, int partitionRow, int newestRow, boolean deleted) {}

    private CrossPartitionRouter(TableState state, Batch buffered, TaskContext context) {
        schema = state.schema();
        engine = MergeEngine.of(schema);

        keys = StoredKeys.find(state, BufferedKinds.values(buffered), context);
        kinds = BufferedKinds.of(buffered);
        partitionColumns = keys.rows().project(schema.partitionPositions()).columns();
        flatPartitionColumns = partitionColumns.stream().map(Vector::flatten).toList();
        for (ManifestEntry entry : state.liveFiles(context)) {
            loadsOf(entry.partition()).add(entry.bucket(), entry.file().rowCount());
        }
    }

    public static Routing route(TableState state, Batch buffered, TaskContext context) {
        CrossPartitionRouter router = new CrossPartitionRouter(state, buffered, context);
        SortedRows byKey = router.keys.byKey();
        Home home = null;
        for (int position = 0; position < byKey.size(); position++) {
            int row = byKey.order()[position];
            home = router.keys.isStored(row)
                    ? new Home(router.keys.homes().get(row), row, row, false)
                    : router.place(row, byKey.startsGroup(position) ? null : home);
        }
        return router.result();
    }

    private @Nullable Home place(int row, @Nullable Home home) {
        int kind = kinds[row - keys.homes().size()];
        boolean logOnly = (kind & BufferedKinds.LOG_ONLY) != 0;
        boolean deduplicates = engine.kind() == MergeEngine.Kind.DEDUPLICATE;
        boolean retracts = Records.retracts(kind);
        if (home == null) {
            Home first = new Home(newBucket(row), row, row, retracts);
            emit(row, first, kind);
            return first;
        }

        boolean stays = RowSorter.compare(flatPartitionColumns, row, flatPartitionColumns, home.partitionRow()) == 0;
        if (logOnly) {
            emit(row, home, kind);
            return home;
        }
        if (stays || retracts || !(deduplicates || home.deleted())) {
            emit(row, home, kind);
            boolean deleted = retracts
                    && (deduplicates || ((kind & BufferedKinds.CODE) == Records.DELETE && engine.deletesRows()));
            return new Home(home.bucket(), home.partitionRow(), row, deleted);
        }
        if (engine.ignoresDeletes() && !home.deleted()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "A key cannot move to another partition of a table with 'ignore-delete', which would keep its old row");
        }
        if (!home.deleted()) {
            emit(home.newestRow(), home, Records.DELETE);
        }
        Home moved = new Home(newBucket(row), row, row, false);
        emit(row, moved, kind);
        return moved;
    }

    private BucketId newBucket(int row) {
        BinaryRow partition = BinaryRow.of(partitionColumns, row);
        return new BucketId(partition, loadsOf(partition).assign());
    }

    private BucketLoads loadsOf(BinaryRow partition) {
        return loads.computeIfAbsent(partition, key -> new BucketLoads(schema.options()));
    }

    private void emit(int row, Home home, int kind) {
        valueRows.add(row);
        partitionRows.add(home.partitionRow());
        routedKinds.add(kind);
        buckets.computeIfAbsent(home.bucket(), key -> IntStream.builder()).add(routed++);
    }

    private Routing result() {
        int[] values = valueRows.build().toArray();
        int[] partitions = partitionRows.build().toArray();
        List<Integer> partitionPositions = schema.partitionPositions();
        List<Vector> columns = new ArrayList<>();
        for (Vector column : keys.rows().columns()) {
            columns.add(column.gather(partitionPositions.contains(columns.size()) ? partitions : values, routed));
        }
        Map<BucketId, int[]> members = new LinkedHashMap<>();
        buckets.forEach((bucket, rows) -> members.put(bucket, rows.build().toArray()));
        Batch rows = BufferedKinds.attach(
                new Batch(columns, routed),
                BufferedKinds.vector(routedKinds.build().toArray()));
        return new Routing(rows, members, FileChanges.NONE);
    }
}
