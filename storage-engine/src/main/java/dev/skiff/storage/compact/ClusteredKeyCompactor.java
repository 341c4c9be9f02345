package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.read.merge.ExternalSort;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.RowPositions;
import dev.skiff.storage.write.WriteBuffer;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compacts a primary-key table with {@code pk-clustering-override}. Level 0 is in the order of the keys, as in any table. Its
 * records go to level 1 in the order of {@code clustering.columns}, where no two live ones may have the same key: the older is
 * masked by a deletion vector or, under {@code first-row}, the newer is dropped.
 */
final class ClusteredKeyCompactor implements Compactor {

    private static final int LEVEL = 1;

    private final TableState state;
    private final TableSchema schema;
    private final Effort effort;
    private final TaskContext context;
    private final BucketReader reader;
    private final TableOutput output;
    private final DeletionVectorEditor vectors;
    private final List<Integer> clustering;
    private final boolean keepsFirst;

    ClusteredKeyCompactor(TableState state, Effort effort, TaskContext context) {
        this.state = state;
        this.effort = effort;
        this.context = context;
        schema = state.schema();
        reader = new BucketReader(state, context);
        output = new TableOutput(state.store(), schema);
        vectors = new DeletionVectorEditor(state);
        clustering = schema.clusteringPositions();
        keepsFirst = MergeEngine.of(schema).kind() == MergeEngine.Kind.FIRST_ROW;
    }

    /** Buckets go one at a time, so that each sort has the whole memory budget. */
    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        return FileChanges.union(FileScan.byBucket(PendingFiles.without(files)).values().stream()
                .map(this::compactBucket)
                .toList());
    }

    private FileChanges compactBucket(List<ManifestEntry> files) {
        List<ManifestEntry> fresh =
                files.stream().filter(entry -> entry.file().level() == 0).toList();
        List<ManifestEntry> settled =
                files.stream().filter(entry -> entry.file().level() > 0).toList();
        List<ManifestEntry> joined = toJoin(settled, !fresh.isEmpty());
        List<ManifestEntry> removed =
                Stream.concat(fresh.stream(), joined.stream()).toList();
        if (removed.isEmpty()) {
            return FileChanges.NONE;
        }
        context.tally().planRows(Section.storedRows(removed));
        try (ExternalSort sort = new ExternalSort(sortColumns(), context)) {
            Map<String, DeletionVector> superseded = lift(fresh, settled, sort);
            BucketReader survivors = new BucketReader(state.masking(Map.copyOf(superseded)), context);
            for (ManifestEntry file : joined) {
                try (RecordReader records = survivors.records(file)) {
                    for (Records part = records.next(); part != null; part = records.next()) {
                        sort.add(sortable(part.withoutRetractions()));
                    }
                }
            }
            Set<String> leaving =
                    removed.stream().map(entry -> entry.file().fileName()).collect(Collectors.toSet());
            superseded.keySet().removeAll(leaving);
            return FileChanges.union(List.of(
                    FileChanges.ofData(write(sort.sorted(), files.get(0)), removed),
                    vectors.edit(files.get(0).bucketId(), superseded, leaving)));
        }
    }

    /** The settled files to write again: all for a full compaction, and else small ones once enough have gathered. */
    private List<ManifestEntry> toJoin(List<ManifestEntry> settled, boolean hasFresh) {
        if (effort == Effort.FULL) {
            boolean isDone = !hasFresh
                    && settled.size() == 1
                    && state.deletedRows(settled.get(0)) == 0
                    && !settled.get(0).file().mayHaveRetractions();
            return isDone ? List.of() : settled;
        }
        List<ManifestEntry> due = AppendCompactor.dueTail(settled.stream()
                .filter(entry -> entry.file().fileSize() < KeyedCompactor.LARGE_SHARE * output.targetFileSize())
                .sorted(Comparator.comparingLong(entry -> -entry.file().fileSize()))
                .toList());
        boolean isDue = due.size() + 1 >= Math.max(3, UniversalPolicy.of(schema).trigger());
        return settled.stream()
                .filter(entry -> (isDue && due.contains(entry))
                        || 2 * state.deletedRows(entry) > entry.file().rowCount())
                .toList();
    }

    /** Gives the sort the rows of level 0, and returns the positions of the records that they replace or delete. */
    private Map<String, DeletionVector> lift(
            List<ManifestEntry> fresh, List<ManifestEntry> settled, ExternalSort sort) {
        RowPositions superseded = new RowPositions();
        // Each step reads the keys of the settled files anew, so it is as large as memory allows.
        long stepBytes = context.memory().limit() / 8;
        try (RecordReader merged = reader.merged(fresh, true);
                WriteBuffer step =
                        new WriteBuffer(context.memory(), Math.min(stepBytes, WriteBuffer.limitOf(schema)))) {
            for (Records part = merged.next(); part != null; part = merged.next()) {
                step.add(sortable(part));
                if (step.isFull()) {
                    liftStep(step, settled, superseded, sort);
                }
            }
            if (!step.isEmpty()) {
                liftStep(step, settled, superseded, sort);
            }
        }
        return superseded.byFile();
    }

    private void liftStep(WriteBuffer step, List<ManifestEntry> settled, RowPositions superseded, ExternalSort sort) {
        Batch rows = step.rows(context);
        Records records = asRecords(rows);
        BucketReader.Found old = reader.lookup(settled, rows.project(schema.keyPositions()));
        if (!keepsFirst) {
            superseded.add(old.files(), old.positions());
        }
        Batch kept = rows.where(
                row -> !records.isRetraction(row) && !(keepsFirst && Arrays.binarySearch(old.keyRows(), row) >= 0));
        step.close();
        sort.add(kept);
    }

    /** The values, the number and the kind; and then whether each clustering column has a value, as Paimon puts NULL first. */
    private Batch sortable(Records records) {
        List<Vector> columns = new ArrayList<>(records.values().columns());
        columns.addAll(List.of(records.sequences(), records.kinds()));
        for (int position : clustering) {
            Vector values = records.values().column(position);
            int[] present = new int[records.size()];
            Arrays.setAll(present, row -> values.isNull(row) ? 0 : 1);
            columns.add(new IntVector(SimpleType.TINYINT, present, null, present.length));
        }
        return new Batch(columns, records.size());
    }

    private List<Integer> sortColumns() {
        List<Integer> columns = new ArrayList<>();
        for (int i = 0; i < clustering.size(); i++) {
            columns.addAll(List.of(schema.rowType().size() + 2 + i, clustering.get(i)));
        }
        return columns;
    }

    private Records asRecords(Batch sortable) {
        int width = schema.rowType().size();
        return new Records(
                new Batch(sortable.columns().subList(0, width), sortable.size()),
                (LongVector) sortable.column(width).flatten(),
                (IntVector) sortable.column(width + 1).flatten());
    }

    /** The files are written as for level 0, where the writer does not look at the order of their keys. */
    private List<ManifestEntry> write(BatchReader sorted, ManifestEntry sample) {
        try (sorted;
                RollingWriter writer = output.rewrittenFiles(sample, 0, context)) {
            for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
                writer.write(asRecords(rows));
            }
            return writer.finish().stream().map(this::withClusteringBounds).toList();
        }
    }

    /** In place of its first and last key, such a file's entry has the clustering columns of those rows. */
    private ManifestEntry withClusteringBounds(ManifestEntry file) {
        try (BatchReader batches = reader.columns(file, clustering, Predicate.always())) {
            Batch last = Objects.requireNonNull(batches.next());
            BinaryRow min = BinaryRow.of(last.columns(), 0);
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                last = batch;
            }
            return file.withFile(file.file()
                    .withKeys(min, BinaryRow.of(last.columns(), last.size() - 1))
                    .withLevel(LEVEL));
        }
    }
}
