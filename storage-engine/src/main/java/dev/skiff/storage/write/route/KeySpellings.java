package dev.skiff.storage.write.route;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.TrustedBounds;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.BufferedKinds;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import dev.skiff.storage.write.file.ColumnStatistics;
import dev.skiff.storage.write.file.FileSettings;
import dev.skiff.storage.write.file.StatsMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Routes the rows whose key can be stored in several spellings. Paimon hashes and merges keys by their bytes, so a CHAR
 * in a key or partition with other trailing spaces would become a second row. A new key is padded, as Flink pads it. A stored key
 * keeps its spelling and its bucket, which only a lookup can tell: an ORC file does not even keep the spelling.
 *
 * <p>A {@link TrustedBounds#isJulian Julian} timestamp in a key is looked up too, as it was hashed as another than is read.
 */
public final class KeySpellings {
    private final TableState state;
    private final TableSchema schema;
    private final TaskContext context;
    private final List<Integer> identity;
    private final boolean writesOrc;

    /** The stored records of the keys, and then the buffered rows. */
    private final Batch rows;

    private final int[] kinds;
    private final List<BucketId> homes = new ArrayList<>();
    private final List<FlatVector> spelled;
    private final List<FlatVector> trimmed;
    private final List<FlatVector> padded;
    private final Picks known = new Picks();
    private final Picks fresh = new Picks();

    private KeySpellings(TableState state, Batch buffered, TaskContext context) {
        this.state = state;
        this.schema = state.schema();
        this.context = context;
        identity = StoredKeys.identityPositions(schema);
        writesOrc = FileSettings.forLevel(schema, 0).isOrc();
        List<Batch> parts = new ArrayList<>(storedRecords(buffered));
        parts.add(buffered);
        rows = Batch.concat(buffered.types(), parts);
        kinds = BufferedKinds.of(rows);
        spelled = identityOf(rows);
        trimmed = identityOf(respell(rows, identity, Chars::trim));
        padded = identityOf(respell(rows, identity, Chars::pad));
        SortedRows byKey = RowSorter.sort(List.copyOf(trimmed), rows.size(), context);
        for (int from = 0; from < byKey.size(); from = byKey.groupEnd(from)) {
            placeKey(Arrays.copyOfRange(byKey.order(), from, byKey.groupEnd(from)));
        }
    }

    /** Whether some rows of the table can be routed only by a look at its files. */
    public static boolean mayBeNeeded(TableSchema schema) {
        return schema.rowType().project(StoredKeys.identityPositions(schema)).types().stream()
                        .anyMatch(Chars::isChar)
                || hasOrcTimestampKey(schema);
    }

    /** Routes the rows of any table. The given router gets those that no stored key ties to a bucket. */
    public static Routing route(
            TableState state, Batch buffered, TaskContext context, Function<Batch, Routing> router) {
        if (!hasOtherSpellings(state.schema(), buffered)) {
            return router.apply(buffered);
        }
        KeySpellings keys = new KeySpellings(state, buffered, context);
        return state.schema().bucketMode() == BucketMode.CROSS_PARTITION
                ? router.apply(keys.allRows())
                : keys.routing(router);
    }

    /** The buffered rows, in some order of keys, with their keys as the table's files have them or will. */
    public static Batch asStored(TableState state, Batch buffered, TaskContext context) {
        return hasOtherSpellings(state.schema(), buffered)
                ? new KeySpellings(state, buffered, context).allRows()
                : buffered;
    }

    /** The new rows of an update, with the old row's spelling wherever the given columns differ only in that. */
    public static Batch keepSpelling(Batch oldRows, Batch newRows, List<Integer> columns) {
        List<Vector> kept = new ArrayList<>(newRows.columns());
        int size = newRows.size();
        for (int column : columns) {
            DataType type = newRows.column(column).type();
            if (Chars.isChar(type)) {
                FlatVector both = Vector.concat(type, List.of(oldRows.column(column), newRows.column(column)));
                FlatVector bare = Chars.trim(both).flatten();
                int[] picks = new int[size];
                Arrays.setAll(picks, row -> bare.compareNullsLast(row, bare, size + row) == 0 ? row : size + row);
                kept.set(column, both.gather(picks, size));
            }
        }
        return new Batch(kept, size);
    }

    private static boolean hasOtherSpellings(TableSchema schema, Batch rows) {
        return schema.hasPrimaryKey()
                && (keysMayDiffer(schema, rows) || hasShortValues(rows, schema.partitionPositions()));
    }

    private static boolean keysMayDiffer(TableSchema schema, Batch rows) {
        return hasShortValues(rows, schema.keyPositions())
                || (hasOrcTimestampKey(schema)
                        && rows.project(schema.keyPositions()).columns().stream()
                                .anyMatch(KeySpellings::hasJulianValues));
    }

    private static boolean hasOrcTimestampKey(TableSchema schema) {
        return schema.keyType().types().stream().anyMatch(TimestampType.class::isInstance)
                && FileSettings.forLevel(schema, 0).isOrc();
    }

    private static boolean hasJulianValues(Vector column) {
        ColumnStatistics statistics = new ColumnStatistics(StatsMode.KEYS);
        statistics.add(column);
        return Stream.ofNullable(statistics.min()).anyMatch(TrustedBounds::isJulian);
    }

    private boolean isPadded(BinaryRow partition) {
        List<DataType> types = schema.partitionType().types();
        return Batch.ofRows(types, List.of(partition.values(types))).columns().stream()
                .allMatch(column -> Chars.pad(column) == column);
    }

    /** A value that fills its CHAR has only one spelling. */
    private static boolean hasShortValues(Batch rows, List<Integer> columns) {
        return rows.project(columns).columns().stream()
                .filter(column -> Chars.isChar(column.type()))
                .map(column -> Chars.pad(column).flatten())
                .anyMatch(column -> Chars.trim(column) != column);
    }

    /** As buffered rows, with their buckets in {@link #homes}. */
    private List<Batch> storedRecords(Batch buffered) {
        NamedPartitions searched = schema.bucketMode() == BucketMode.CROSS_PARTITION
                ? NamedPartitions.all(schema)
                : NamedPartitions.of(
                        schema, NamedPartitions.group(schema, buffered, context).keySet());
        List<List<ManifestEntry>> buckets =
                List.copyOf(FileScan.byBucket(PendingFiles.without(searched.liveFiles(state, context)))
                        .values());
        if (!keysMayDiffer(schema, buffered)
                && buckets.stream().allMatch(files -> isPadded(files.get(0).partition()))) {
            return List.of();
        }
        Batch sought =
                StoredKeys.distinct(respell(buffered, identity, Chars::trim).project(schema.keyPositions()), context);
        BucketReader reader = new BucketReader(state, context);
        List<Batch> found =
                context.map(buckets, files -> BufferedKinds.attach(reader.lookupSpellings(files, sought), 0));
        for (int i = 0; i < found.size(); i++) {
            homes.addAll(Collections.nCopies(
                    found.get(i).size(), buckets.get(i).get(0).bucketId()));
        }
        return found;
    }

    /** Places the buffered rows of one key, which come after its stored records. */
    private void placeKey(int[] group) {
        List<Integer> stored = new ArrayList<>();
        for (int row : group) {
            if (row < homes.size()) {
                stored.add(row);
            }
        }
        // The padded spelling comes first. A deleted key keeps its place too, as its record may outrank the new row.
        stored.sort((one, other) -> RowSorter.compare(spelled, other, spelled, one));
        List<Integer> places = new ArrayList<>(stored);
        places.removeIf(record -> Records.retracts(kinds[record]));
        if (places.isEmpty() && !stored.isEmpty()) {
            places.add(stored.get(0));
        }
        for (int i = stored.size(); i < group.length; i++) {
            int row = group[i];
            if (places.isEmpty()) {
                fresh.add(row, row, kinds[row]);
            } else if (places.size() > 1) {
                placeAmongTwins(row, places);
            } else if (!deletesLostTwin(row, places.get(0))) {
                place(row, places.get(0), kinds[row]);
            }
        }
    }

    /** The key is stored several times. A change of one of those rows goes to it, and an upsert replaces them all. */
    private void placeAmongTwins(int row, List<Integer> twins) {
        int kind = kinds[row] & BufferedKinds.CODE;
        if (kind == Records.INSERT) {
            MergeEngine engine = MergeEngine.of(schema);
            if (!engine.highestSequenceWins()
                    || engine.ignoresDeletes()
                    || twins.stream().anyMatch(twin -> spelledLike(twin, twins).size() > 1)) {
                throw storedTwice(row);
            }
            while (twins.size() > 1) {
                int twin = twins.remove(1);
                place(twin, twin, Records.DELETE);
            }
            place(row, twins.get(0), kinds[row]);
            return;
        }
        List<Integer> meant = spelledLike(row, twins);
        if (meant.size() > 1) {
            Batch values = BufferedKinds.values(rows);
            meant = meant.stream()
                    .filter(twin -> Records.retracts(kind) && values.row(twin).equals(values.row(row)))
                    .toList();
        }
        if (meant.isEmpty()) {
            throw storedTwice(row);
        }
        place(row, meant.get(0), kinds[row]);
        if (kind == Records.DELETE && (kinds[row] & BufferedKinds.LOG_ONLY) == 0) {
            twins.remove(meant.get(0));
        }
    }

    /** Input is padded, so a bare retraction was made for a stored twin. If that is gone, it must not hit the other. */
    private boolean deletesLostTwin(int row, int record) {
        return Records.retracts(kinds[row] & BufferedKinds.CODE)
                && !writesOrc
                && RowSorter.compare(spelled, row, padded, row) != 0
                && RowSorter.compare(spelled, row, spelled, record) != 0;
    }

    private List<Integer> spelledLike(int row, List<Integer> records) {
        return records.stream()
                .filter(record -> RowSorter.compare(spelled, row, spelled, record) == 0)
                .toList();
    }

    private void place(int row, int record, int kind) {
        for (int i = 0; writesOrc && i < identity.size(); i++) {
            if (schema.keyPositions().contains(identity.get(i))
                    && spelled.get(i).compare(record, trimmed.get(i), record) != 0) {
                throw refusal(
                        row,
                        "is stored with trailing spaces, which the table's new ORC files cannot hold. "
                                + "Rewrite the older files as ORC with CALL sys.compact");
            }
        }
        known.add(row, record, kind);
    }

    private Routing routing(Function<Batch, Routing> router) {
        Batch knownRows = known.rows(spelled);
        Batch freshRows = fresh.rows(padded);
        Routing routed =
                freshRows.size() == 0 ? new Routing(freshRows, Map.of(), FileChanges.NONE) : router.apply(freshRows);
        Map<BucketId, IntStream.Builder> members = new LinkedHashMap<>();
        routed.buckets()
                .forEach((bucket, own) ->
                        Arrays.stream(own).forEach(members.computeIfAbsent(bucket, key -> IntStream.builder())));
        int[] records = known.spellingRows();
        for (int i = 0; i < records.length; i++) {
            members.computeIfAbsent(homes.get(records[i]), key -> IntStream.builder())
                    .add(freshRows.size() + i);
        }
        Map<BucketId, int[]> buckets = new LinkedHashMap<>();
        members.forEach((bucket, own) -> buckets.put(bucket, own.build().toArray()));
        return new Routing(asRead(routed.rows(), knownRows), buckets, routed.index());
    }

    private Batch allRows() {
        return asRead(fresh.rows(padded), known.rows(spelled));
    }

    /** Keys must be sorted and folded as they will be read. */
    private Batch asRead(Batch freshRows, Batch knownRows) {
        Batch all = Batch.concat(rows.types(), List.of(freshRows, knownRows));
        return writesOrc ? respell(all, schema.keyPositions(), Chars::trim) : all;
    }

    private List<FlatVector> identityOf(Batch batch) {
        return batch.project(identity).columns().stream().map(Vector::flatten).toList();
    }

    private static Batch respell(Batch batch, List<Integer> positions, UnaryOperator<Vector> change) {
        List<Vector> columns = new ArrayList<>(batch.columns());
        positions.forEach(position -> columns.set(position, change.apply(columns.get(position))));
        return new Batch(columns, batch.size());
    }

    private SkiffException storedTwice(int row) {
        return refusal(
                row,
                "is stored more than once, by writers that padded its CHAR differently. "
                        + "DELETE the row that is out of date, or rewrite the table with INSERT OVERWRITE");
    }

    private SkiffException refusal(int row, String problem) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "The key "
                        + trimmed.stream().map(column -> column.getObject(row)).toList() + " of "
                        + state.store().name() + " " + problem);
    }

    /** Rows to write: for each, the row with its values, the row with its key's spelling, and its kind. */
    private final class Picks {
        private int[] triples = new int[48];
        private int size;

        void add(int valueRow, int spellingRow, int kind) {
            if (3 * size == triples.length) {
                triples = Arrays.copyOf(triples, 2 * triples.length);
            }
            triples[3 * size] = valueRow;
            triples[3 * size + 1] = spellingRow;
            triples[3 * size + 2] = kind;
            size++;
        }

        int[] spellingRows() {
            return part(1);
        }

        Batch rows(List<FlatVector> spellings) {
            List<Vector> columns = new ArrayList<>(
                    BufferedKinds.values(rows).gather(part(0), size).columns());
            for (int i = 0; i < identity.size(); i++) {
                columns.set(identity.get(i), spellings.get(i).gather(spellingRows(), size));
            }
            return BufferedKinds.attach(new Batch(columns, size), BufferedKinds.vector(part(2)));
        }

        private int[] part(int offset) {
            return IntStream.range(0, size).map(i -> triples[3 * i + offset]).toArray();
        }
    }
}
