package dev.skiff.storage.compact;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.merge.ExternalSort;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.sort.Curve;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.Clustering;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Rewrites each partition of an append table in order, so that filters on the ordering columns skip more of it. */
final class SortingCompactor implements Compactor {

    private final TableState state;
    private final RowType columns;
    private final Clustering order;
    private final BucketReader reader;
    private final TableOutput output;
    private final TaskContext context;

    SortingCompactor(TableState state, Clustering order, TaskContext context) {
        this.state = state;
        this.order = order;
        this.context = context;
        columns = RowTracking.rewrittenType(state.schema());
        reader = new BucketReader(state, context);
        output = new TableOutput(state.store(), state.schema());
    }

    static SortingCompactor of(TableState state, CompactionRequest request, TaskContext context) {
        if (state.schema().bucketMode() != BucketMode.UNAWARE) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot sort " + state.store().name() + ": the order of its rows is fixed by its "
                            + (state.schema().hasPrimaryKey() ? "primary key" : "option 'bucket'")
                            + ". Only append tables without buckets can be sorted");
        }
        Clustering order = new Clustering(
                request.orderBy().stream().map(name -> positionOf(name, state)).toList(),
                Clustering.Strategy.valueOf(request.strategy().name()));
        if (order.columns().isEmpty() || (order.isCurve() && order.columns().size() > Curve.MOST_COLUMNS)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "order_by must name at least one column, and for zorder or hilbert at most " + Curve.MOST_COLUMNS);
        }
        return new SortingCompactor(state, order, context);
    }

    /** Partitions go one at a time, so that each has the whole memory budget. */
    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        plan(files);
        List<FileChanges> changes = FileScan.byBucket(files).values().stream()
                .map(bucket -> rewrite(bucket, 0))
                .toList();
        return DeletionVectorEditor.dropWithFiles(state, FileChanges.union(changes));
    }

    /** Makes some files of one bucket a run on the level. Their deletion vectors are left to the caller. */
    FileChanges sort(List<ManifestEntry> files, int level) {
        plan(files);
        return rewrite(files, level);
    }

    /** The rows are read, written, and for a curve first sampled. */
    private void plan(List<ManifestEntry> files) {
        context.tally().planRows((order.isCurve() ? 3 : 2) * Section.storedRows(files));
    }

    private static int positionOf(String name, TableState state) {
        RowType columns = state.schema().rowType();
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

    private FileChanges rewrite(List<ManifestEntry> files, int level) {
        Curve curve = order.isCurve() ? order.curve(sample(files), context) : null;
        try (ExternalSort sort = new ExternalSort(curve == null ? order.columns() : List.of(columns.size()), context)) {
            AppendCompactor.forEachBatch(reader, files, rows -> {
                List<Vector> vectors = new ArrayList<>(rows.columns());
                if (curve != null) {
                    vectors.add(curve.positions(rows.project(order.columns())));
                }
                sort.add(new Batch(vectors, rows.size()));
            });
            try (BatchReader sorted = sort.sorted();
                    RollingWriter writer = output.rewrittenFiles(files.get(0), level, context)) {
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
        double share = (double) Curve.SAMPLE_ROWS / Math.max(1, Section.storedRows(files));
        SplittableRandom random = new SplittableRandom(0);
        List<Batch> parts = new ArrayList<>();
        AppendCompactor.forEachBatch(
                reader,
                files,
                rows -> parts.add(rows.project(order.columns())
                        .where(row -> random.nextDouble() < share)
                        .flatten()));
        return Batch.concat(columns.project(order.columns()).types(), parts);
    }
}
