package dev.skiff.storage.read;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.CharPredicates;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.merge.UnsortedMerge;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.SortedRuns;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads given files of one bucket, for those who rewrite or compare them. Rows have the state's current columns, and
 * the state's deletion vectors are applied. The files need not be live in it.
 */
public final class BucketReader {
    private final TableFiles table;
    private final TaskContext context;
    private final int width;

    /**
     * The keys of a lookup that have a record, in key order.
     *
     * @param keyRows for each record, the row of its key among those that were asked for
     * @param files for each record, the name of its file; that of the newest one if several were folded
     * @param positions for each record, its row number in that file
     */
    public record Found(int[] keyRows, Records records, Vector files, LongVector positions) {}

    public BucketReader(TableState state, TaskContext context) {
        this.table = new TableFiles(state);
        this.context = context;
        width = state.schema().rowType().size();
    }

    /** One record for each key, in key order. */
    public RecordReader merged(List<ManifestEntry> files, boolean keepsRetractions) {
        List<Integer> columns = RecordColumns.all(width, RecordColumns.SEQUENCE, RecordColumns.KIND);
        return asRecords(merge(
                files, new ReadSpec(table, columns, table.filter(Predicate.always()), List.of(), keepsRetractions)));
    }

    /** Each key that the files have a record of, retractions included, in key order. */
    public BatchReader keys(List<ManifestEntry> files) {
        return merge(
                files, new ReadSpec(table, table.keyPositions(), table.filter(Predicate.always()), List.of(), true));
    }

    /** The records of one file of a primary-key table, as they are. */
    public RecordReader records(ManifestEntry file) {
        return asRecords(raw(file, RecordColumns.all(width, RecordColumns.SEQUENCE, RecordColumns.KIND)));
    }

    /** See {@link DataFileReader#writerZones}. */
    public List<String> writerZones(ManifestEntry file) {
        try (DataFileReader reader = table.open(file, context)) {
            return reader.writerZones();
        }
    }

    /** The rows of one file as another is to have them: see {@link RecordColumns#rewritten}. */
    public BatchReader rows(ManifestEntry file) {
        return raw(file, RecordColumns.rewritten(table.schema()));
    }

    /** Some {@link RecordColumns} of one file's records, among them all that match the predicate. */
    public BatchReader columns(ManifestEntry file, List<Integer> columns, Predicate predicate) {
        FileFilter pruning = table.filter(predicate);
        return Match.of(predicate, field -> pruning.bounds(file, field)) == Match.NONE
                ? BatchReader.of(List.of())
                : new RawReader(
                        new ReadSpec(table, columns, pruning, List.of(), true), List.of(FilePart.whole(file)), context);
    }

    /**
     * The merged record of each key that has one, which may be a retraction. Only pages that may hold a key are read,
     * and values are decoded only for keys that are there.
     *
     * @param keys the key's columns, ascending, with no key twice
     */
    public Found lookup(List<ManifestEntry> files, Batch keys) {
        KeyProbe probe = new KeyProbe(table, keys);
        FileFilter pruning = table.filter(probe.predicate());
        List<Integer> columns = RecordColumns.all(
                width, RecordColumns.SEQUENCE, RecordColumns.KIND, RecordColumns.FILE, RecordColumns.POSITION);
        List<DataType> types = new ArrayList<>(table.schema().rowType().types());
        types.addAll(List.of(SimpleType.BIGINT, SimpleType.TINYINT, StringType.STRING, SimpleType.BIGINT));
        ReadSpec spec = new ReadSpec(table, columns, pruning, List.<RowFilter>of(probe), true);
        Batch found = Batch.concat(
                types,
                merge(files.stream().filter(pruning::mayMatchKeys).toList(), spec, List.of(probe.inAnyOrder()))
                        .readAll());
        return new Found(
                probe.matchedRows(), asRecords(found), found.column(width + 2), (LongVector) found.column(width + 3));
    }

    /**
     * As {@link #lookup}, but a CHAR matches with any trailing spaces, so a key may have several records.
     *
     * @param keys without trailing spaces
     */
    public Records lookupSpellings(List<ManifestEntry> files, Batch keys) {
        KeyProbe probe = new KeyProbe(table, keys);
        FileFilter pruning = table.filter(probe.predicate().rewrite(CharPredicates::onStored));
        List<Integer> columns = RecordColumns.all(width, RecordColumns.SEQUENCE, RecordColumns.KIND);
        ReadSpec spec = new ReadSpec(table, columns, pruning, List.of(probe.inAnySpelling()), true);
        List<Batch> found =
                merge(files.stream().filter(pruning::mayMatch).toList(), spec).readAll();
        return Records.concat(
                table.schema().rowType().types(),
                found.stream().map(this::asRecords).toList());
    }

    private BatchReader merge(List<ManifestEntry> files, ReadSpec spec) {
        return merge(files, spec, List.of());
    }

    /** The filters on keys save sorting the other records of {@link UnsortedFiles}. */
    private BatchReader merge(List<ManifestEntry> files, ReadSpec spec, List<RowFilter> keyFilters) {
        if (UnsortedFiles.anyIn(table.schema(), files)) {
            return new UnsortedMerge(spec, files, keyFilters, context);
        }
        List<ReadUnit> units = new ArrayList<>();
        for (Section section : SortedRuns.sections(files, table.keyType().types())) {
            units.add(ReadUnit.of(context.allows(FastPath.RAW_READ) ? section : new Section(section.runs(), true)));
        }
        return ReadUnit.openAll(units, spec, context);
    }

    private BatchReader raw(ManifestEntry file, List<Integer> columns) {
        ReadSpec spec = new ReadSpec(table, columns, table.filter(Predicate.always()), List.of(), true);
        return new RawReader(spec, List.of(FilePart.whole(file)), context);
    }

    private Records asRecords(Batch batch) {
        return new Records(
                new Batch(batch.columns().subList(0, width), batch.size()),
                (LongVector) batch.column(width).flatten(),
                (IntVector) batch.column(width + 1).flatten());
    }

    private RecordReader asRecords(BatchReader batches) {
        return new RecordReader() {
            @Override
            public @Nullable Records next() {
                Batch batch = batches.next();
                return batch == null ? null : asRecords(batch);
            }

            @Override
            public void close() {
                batches.close();
            }
        };
    }
}
