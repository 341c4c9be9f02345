package dev.skiff.storage.read.merge;

import dev.skiff.storage.bucket.BucketFunction;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.merge.Versions;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.ReadUnit;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.read.file.LazyRows;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.BatchMerger;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges files of one partition of which some are {@link UnsortedFiles}. Those are sorted first, through temporary files if need
 * be. Pending records get their buckets, and numbers after all others, as a compaction would give them. The result comes
 * by bucket, and in each by key.
 */
public final class UnsortedMerge implements BatchReader {

    private final ReadSpec spec;
    private final TableFiles table;
    private final List<ManifestEntry> files;
    private final TaskContext context;

    /** What is read of each file: whole records, the sequence number and kind last. In the merge the bucket follows. */
    private final ReadSpec records;

    private final int sequenceColumn;
    private final List<Integer> sortColumns = new ArrayList<>();
    private final ExternalSort sort;

    /** Records whose last key may go on in the next batch. */
    private final List<Batch> held = new ArrayList<>();

    private BatchReader inKeyOrder = BatchReader.of(List.of());
    private @Nullable BatchReader merged;

    /** The filters on keys only save work: they take rows in any order, and go below the sort. */
    public UnsortedMerge(ReadSpec spec, List<ManifestEntry> files, List<RowFilter> keyFilters, TaskContext context) {
        this.spec = spec;
        this.files = files;
        this.context = context;
        table = spec.table();
        List<Integer> columns = RecordColumns.all(table.schema().rowType().size());
        Stream.of(RecordColumns.FILE, RecordColumns.POSITION)
                .filter(spec.usedColumns()::contains)
                .forEach(columns::add);
        sequenceColumn = columns.size();
        columns.addAll(List.of(RecordColumns.SEQUENCE, RecordColumns.KIND));

        Predicate keys = table.onKeys(spec.pruning().within(files.get(0).partition()));
        List<RowFilter> filters = new ArrayList<>(keyFilters);
        if (!keys.equals(Predicate.always())) {
            filters.add(new KeyMatcher(keys, table.keyType()).inAnyOrder(table.keyPositions()));
        }
        records = new ReadSpec(table, columns, table.filter(keys), filters, true);

        sortColumns.add(columns.size());
        sortColumns.addAll(table.keyPositions());
        sortColumns.add(sequenceColumn);
        sort = new ExternalSort(sortColumns, context);
    }

    @Override
    public @Nullable Batch next() {
        for (Batch whole = nextWholeKeys(); whole != null; whole = nextWholeKeys()) {
            context.checkCancelled();
            Batch batch = spec.select(fold(whole), context);
            if (batch.size() > 0) {
                return batch;
            }
        }
        close();
        return null;
    }

    @Override
    public void close() {
        merged = BatchReader.of(List.of());
        held.clear();
        inKeyOrder.close();
        sort.close();
    }

    private BatchReader open() {
        List<ManifestEntry> real = PendingFiles.without(files);
        Map<Boolean, List<ManifestEntry>> byDisorder = real.stream()
                .collect(Collectors.partitioningBy(entry -> UnsortedFiles.isUnsorted(table.schema(), entry)));
        for (ManifestEntry file : byDisorder.getOrDefault(true, List.of())) {
            forEachBatch(file, rows -> sort.add(inBucket(rows, file.bucket())));
        }
        sortPending(real);
        List<Section> sections = FileScan.byBucket(byDisorder.getOrDefault(false, List.of())).values().stream()
                .sorted(Comparator.comparingInt(bucket -> bucket.get(0).bucket()))
                .flatMap(bucket -> SortedRuns.sections(bucket, table.keyType().types()).stream())
                .toList();
        inKeyOrder = ChainedReader.of(sections, this::read);
        return new BatchMerger(List.of(inKeyOrder, sort.sorted()), rows -> rows.project(sortColumns), context);
    }

    private void sortPending(List<ManifestEntry> real) {
        TableSchema schema = table.schema();
        int totalBuckets = real.isEmpty() ? 1 : real.get(0).totalBuckets();
        long highest = real.stream()
                .mapToLong(entry -> entry.file().maxSequenceNumber())
                .max()
                .orElse(-1);
        AtomicLong next = new AtomicLong(highest + 1);
        for (ManifestEntry file : PendingFiles.in(files)) {
            forEachBatch(file, rows -> {
                int size = rows.size();
                long first = next.getAndAdd(size);
                long[] numbers = LongStream.range(first, first + size).toArray();
                int[] buckets = BucketFunction.of(schema)
                        .buckets(rows.project(schema.bucketKeyPositions()).columns(), size, totalBuckets);
                List<Vector> columns = new ArrayList<>(rows.columns());
                columns.set(sequenceColumn, new LongVector(SimpleType.BIGINT, numbers, null, size));
                columns.add(new IntVector(SimpleType.INT, buckets, null, size));
                sort.add(new Batch(columns, size));
            });
        }
    }

    private void forEachBatch(ManifestEntry file, Consumer<Batch> action) {
        try (BatchReader batches = ReadUnit.of(Section.raw(List.of(file))).open(records, context)) {
            for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                action.accept(rows);
            }
        }
    }

    private BatchReader read(Section section) {
        int bucket = section.files().get(0).bucket();
        return ReadUnit.of(section).open(records, context).map(batch -> inBucket(batch, bucket));
    }

    private static Batch inBucket(Batch rows, int bucket) {
        List<Vector> columns = new ArrayList<>(rows.columns());
        columns.add(ConstantVector.of(SimpleType.INT, bucket, rows.size()));
        return new Batch(columns, rows.size());
    }

    /** All the records of some keys; null at the end. */
    private @Nullable Batch nextWholeKeys() {
        if (merged == null) {
            merged = open();
        }
        for (Batch batch = merged.next(); batch != null; batch = merged.next()) {
            int cut = startOfLastKey(batch);
            if (cut > 0) {
                held.add(batch.slice(0, cut));
                Batch whole = takeHeld();
                held.add(batch.slice(cut, batch.size() - cut));
                return whole;
            }
            held.add(batch);
        }
        return held.isEmpty() ? null : takeHeld();
    }

    private int startOfLastKey(Batch batch) {
        List<FlatVector> keys = batch.project(table.keyPositions()).flatColumns();
        int start = batch.size() - 1;
        while (start > 0 && RowSorter.compare(keys, start - 1, keys, start) == 0) {
            start--;
        }
        return start;
    }

    private Batch takeHeld() {
        Batch all = Batch.concat(held.get(0).types(), held);
        held.clear();
        return all;
    }

    private LazyRows fold(Batch whole) {
        int size = whole.size();
        List<FlatVector> keys = whole.project(table.keyPositions()).flatColumns();
        // Keys do not ascend from one bucket to the next, so the engine cannot find their starts itself.
        int[] starts = IntStream.rangeClosed(0, size)
                .filter(row -> row == 0 || row == size || RowSorter.compare(keys, row - 1, keys, row) != 0)
                .toArray();
        Records folded = table.engine()
                .fold(
                        new Records(
                                new Batch(whole.columns().subList(0, sequenceColumn), size),
                                (LongVector) whole.column(sequenceColumn).flatten(),
                                (IntVector) whole.column(sequenceColumn + 1).flatten()),
                        new Versions(IntStream.range(0, size).toArray(), starts, starts.length - 1));
        Records shown = spec.keepsRetractions() ? folded : folded.withoutRetractions();
        List<Vector> columns = new ArrayList<>(shown.values().columns());
        columns.addAll(List.of(shown.sequences(), shown.kinds()));
        LazyRows.Source source = (column, rows, count) -> {
            Vector values = columns.get(records.columns().indexOf(column));
            return rows == null ? values : values.gather(rows, count);
        };
        return new LazyRows(source, null, shown.size());
    }
}
