package dev.skiff.storage.write.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.index.file.FileIndexBuilder;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.FileStats;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.FileIndexRules;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A data or changelog file that is being written, and what its manifest entry will say. */
final class OpenFile implements FileSink {
    /** Fewer values are counted sooner than another thread starts. */
    private static final long MIN_PARALLEL_VALUES = 1 << 16;

    private final DataPaths.NewFile file;
    private final Placement placement;
    private final TableSchema schema;
    private final FileSettings settings;
    private final List<Integer> keyPositions;
    private final boolean copiesKeys;
    private final boolean checksOrder;
    private final List<ColumnStatistics> keyStatistics;
    private final List<ColumnStatistics> valueStatistics;
    private final DataFileWriter writer;
    private final TaskContext context;

    private final FileIo io;
    private @Nullable FileIndexBuilder indexes;
    private @Nullable PackedBlobs blobs;
    private long rowCount;
    private long retractions;
    private long minSequence = Long.MAX_VALUE;
    private long maxSequence = Long.MIN_VALUE;
    private BinaryRow minKey = BinaryRow.EMPTY;
    private List<Vector> lastKeys = List.of();

    OpenFile(
            FileIo io,
            DataPaths.NewFile file,
            Placement placement,
            TableSchema schema,
            FileSettings settings,
            Supplier<List<String>> tableZones,
            TaskContext context) {
        this.io = io;
        this.file = file;
        this.context = context;
        this.placement = placement;
        this.schema = schema;
        this.settings = settings;
        RowType stored = schema.storedType();
        keyPositions = schema.keyPositions();
        copiesKeys = stored.size() > schema.rowType().size() + 2;
        checksOrder = settings.isOrc()
                && placement.level() > 0
                && schema.keyType().types().stream().anyMatch(Chars::isChar);
        keyStatistics = keyPositions.stream()
                .map(key -> new ColumnStatistics(StatsMode.KEYS))
                .toList();
        valueStatistics =
                settings.statsModes().stream().map(ColumnStatistics::new).toList();
        writer = settings.format().create(io, file.location(), stored, settings.compression(), tableZones, context);
        int firstValue = stored.size() - schema.rowType().size();
        for (int key = 0; copiesKeys && context.allows(FastPath.SHARED_KEY_PAGES) && key < keyPositions.size(); key++) {
            writer.noteCopy(key, firstValue + keyPositions.get(key));
        }
    }

    /** Makes the file, which has no rows yet, get the indexes that the options ask for. */
    OpenFile indexed() {
        indexes = FileIndexRules.asksForAny(schema.options())
                ? new FileIndexBuilder(schema, schema.rowType(), context)
                : null;
        return this;
    }

    /** Makes the file, whose schema has descriptors for BLOBs, take records that have the BLOBs themselves. */
    OpenFile with(PackedBlobs packs) {
        blobs = packs;
        return this;
    }

    @Override
    public void write(Batch rows, long firstSequence) {
        minSequence = Math.min(minSequence, firstSequence);
        maxSequence = firstSequence + rows.size() - 1;
        count(asRead(rows));
        writer.write(rows);
    }

    void write(Records records) {
        Batch values = asRead(blobs == null ? records.values() : blobs.store(records));
        List<Vector> keys = values.project(keyPositions).columns();
        if (checksOrder) {
            checkAscending(keys);
        }
        lastKeys = keys;
        if (rowCount == 0) {
            minKey = BinaryRow.of(lastKeys, 0);
        }
        for (int key = 0; key < lastKeys.size(); key++) {
            keyStatistics.get(key).add(lastKeys.get(key));
        }
        countSequencesAndKinds(records);
        count(values);
        List<Vector> columns = new ArrayList<>(copiesKeys ? lastKeys : List.of());
        columns.add(records.sequences());
        columns.add(records.kinds());
        columns.addAll(values.columns());
        writer.write(new Batch(columns, records.size()));
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public List<ManifestEntry> finishAll() {
        return List.of(finish());
    }

    @Override
    public long estimatedSize() {
        return writer.estimatedSize();
    }

    ManifestEntry finish() {
        long size = writer.finish();
        List<Integer> described = IntStream.range(0, valueStatistics.size())
                .filter(column -> !settings.denseStats()
                        || settings.statsModes().get(column).hasCounts())
                .boxed()
                .toList();
        RowType describedType = schema.rowType().project(described);
        DataFile meta = new DataFile(
                file.name(),
                size,
                rowCount,
                minKey,
                lastKeys.isEmpty()
                        ? BinaryRow.EMPTY
                        : BinaryRow.of(lastKeys, lastKeys.get(0).size() - 1),
                stats(schema.keyType(), keyStatistics),
                stats(
                        describedType,
                        described.stream().map(valueStatistics::get).toList()),
                minSequence,
                maxSequence,
                schema.id(),
                placement.level(),
                List.of(),
                DataFile.now(),
                retractions,
                null,
                placement.source(),
                described.size() == valueStatistics.size() ? null : describedType.names(),
                file.externalPath(),
                null,
                null);
        return ManifestEntry.add(placement.bucket(), placement.totalBuckets(), withPackList(withIndexes(meta)));
    }

    private DataFile withPackList(DataFile meta) {
        if (blobs == null) {
            return meta;
        }
        List<String> extras = new ArrayList<>(meta.extraFiles());
        extras.add(blobs.finish(file.location()));
        return meta.toBuilder().extraFiles(extras).build();
    }

    private DataFile withIndexes(DataFile meta) {
        byte[] bundle = indexes == null ? null : indexes.finish();
        if (indexes == null || bundle == null) {
            return meta;
        }
        if (indexes.fitsManifest(bundle)) {
            return meta.toBuilder().embeddedIndex(new Bytes(bundle)).build();
        }
        String name = file.name() + DataFile.INDEX_SUFFIX;
        FileIndexBuilder.write(bundle, io, file.location().parent().resolve(name), context);
        return meta.toBuilder().extraFiles(List.of(name)).build();
    }

    @Override
    public void close() {
        try (writer) {
            if (indexes != null) {
                indexes.close();
            }
            if (blobs != null) {
                blobs.close();
            }
        }
    }

    private void countSequencesAndKinds(Records records) {
        for (int row = 0; row < records.size(); row++) {
            minSequence = Math.min(minSequence, records.sequences().get(row));
            maxSequence = Math.max(maxSequence, records.sequences().get(row));
            retractions += records.isRetraction(row) ? 1 : 0;
        }
    }

    /** ORC drops the trailing spaces of a CHAR, and statistics must be of what is read. */
    private Batch asRead(Batch values) {
        return settings.isOrc()
                ? new Batch(values.columns().stream().map(Chars::trim).toList(), values.size())
                : values;
    }

    /** Keys from files of another format can fall together, or change places, when they lose their trailing spaces. */
    private void checkAscending(List<Vector> keys) {
        List<FlatVector> current = keys.stream().map(Vector::flatten).toList();
        List<FlatVector> before = lastKeys.stream().map(Vector::flatten).toList();
        boolean ascends =
                before.isEmpty() || RowSorter.compare(before, before.get(0).size() - 1, current, 0) < 0;
        for (int row = 1; ascends && row < current.get(0).size(); row++) {
            ascends = RowSorter.compare(current, row - 1, current, row) < 0;
        }
        if (!ascends) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The file " + file.location()
                            + " cannot be written: ORC drops the trailing spaces of a CHAR, and without them some keys repeat or are out of order. Rewrite the table with INSERT OVERWRITE");
        }
    }

    private void count(Batch values) {
        rowCount += values.size();
        if (indexes != null) {
            indexes.add(values::column);
        }
        int columns = valueStatistics.size();
        int threads = (long) columns * values.size() < MIN_PARALLEL_VALUES ? 1 : context.threads();
        context.workers()
                .forEach(columns, threads, column -> valueStatistics.get(column).add(values.column(column)));
    }

    private static FileStats stats(RowType type, List<ColumnStatistics> columns) {
        List<@Nullable Object> min = new ArrayList<>();
        List<@Nullable Object> max = new ArrayList<>();
        List<@Nullable Long> nullCounts = new ArrayList<>();
        for (ColumnStatistics column : columns) {
            min.add(column.min());
            max.add(column.max());
            nullCounts.add(column.nullCount());
        }
        return FileStats.of(type.types(), min, max, nullCounts);
    }
}
