package dev.skiff.storage.compact;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Rewrites each partition of an append table in order, so that filters on the ordering columns skip more of it. */
final class SortingCompactor implements Compactor {
    private static final int SAMPLE_ROWS = 16_384;

    private final TableState state;
    private final RowType columns;
    private final List<Integer> orderBy;
    private final boolean zOrder;
    private final BucketReader reader;
    private final TableOutput output;
    private final TaskContext context;

    SortingCompactor(TableState state, CompactionRequest request, TaskContext context) {
        if (state.schema().bucketMode() != BucketMode.UNAWARE) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot sort " + state.store().name() + ": the order of its rows is fixed by its "
                            + (state.schema().hasPrimaryKey() ? "primary key" : "option 'bucket'")
                            + ". Only append tables without buckets can be sorted");
        }
        this.state = state;
        this.context = context;
        columns = RowTracking.rewrittenType(state.schema());
        orderBy = request.orderBy().stream().map(this::positionOf).toList();
        zOrder = request.strategy() == CompactionRequest.Strategy.ZORDER;
        if (orderBy.isEmpty() || (zOrder && orderBy.size() > ZOrder.MOST_COLUMNS)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "order_by must name at least one column, and for zorder at most " + ZOrder.MOST_COLUMNS);
        }
        reader = new BucketReader(state, context);
        output = new TableOutput(state.store(), state.schema());
    }

    /** Partitions go one at a time, so that each has the whole memory budget. */
    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        // The rows are read, written, and for a curve first sampled.
        context.tally().planRows((zOrder ? 3 : 2) * Section.storedRows(files));
        List<FileChanges> changes =
                FileScan.byBucket(files).values().stream().map(this::sort).toList();
        return AppendCompactor.withoutVectors(state, FileChanges.union(changes));
    }

    private int positionOf(String name) {
        int exact = columns.indexOf(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, columns.size())
                        .filter(column -> columns.field(column).name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "Cannot order by '" + name + "': the columns of "
                                        + state.store().name() + " are " + columns.names()));
    }

    private FileChanges sort(List<ManifestEntry> files) {
        ZOrder curve = zOrder ? new ZOrder(sample(files), context) : null;
        try (ExternalSort sort = new ExternalSort(zOrder ? List.of(columns.size()) : orderBy, context)) {
            AppendCompactor.forEachBatch(reader, files, rows -> {
                List<Vector> vectors = new ArrayList<>(rows.columns());
                if (curve != null) {
                    vectors.add(curve.positions(rows.project(orderBy)));
                }
                sort.add(new Batch(vectors, rows.size()));
            });
            try (BatchReader sorted = sort.sorted();
                    RollingWriter writer = output.rewrittenFiles(files.get(0), 0, context)) {
                for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
                    writer.write(new Batch(rows.columns().subList(0, columns.size()), rows.size()));
                    context.tally().countRows(rows.size());
                }
                return FileChanges.ofData(writer.finish(), files);
            }
        }
    }

    /** Rows at random distances, since a fixed stride could keep step with a pattern in the data. */
    private Batch sample(List<ManifestEntry> files) {
        double share = (double) SAMPLE_ROWS / Math.max(1, Section.storedRows(files));
        SplittableRandom random = new SplittableRandom(0);
        List<Batch> parts = new ArrayList<>();
        AppendCompactor.forEachBatch(
                reader,
                files,
                rows -> parts.add(rows.project(orderBy)
                        .where(row -> random.nextDouble() < share)
                        .flatten()));
        return Batch.concat(columns.project(orderBy).types(), parts);
    }
}
