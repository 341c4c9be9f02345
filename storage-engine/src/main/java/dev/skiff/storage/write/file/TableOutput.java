package dev.skiff.storage.write.file;

import dev.skiff.storage.format.blob.BlobColumns;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Starts the new files of a table under one schema. Several threads may use it. */
public final class TableOutput {
    private static final int FILES_ASKED_FOR_A_ZONE = 8;

    private final TableHandle store;
    private final TableSchema schema;
    private final DataPaths paths;
    private final long nextSnapshotId;
    private final Map<Integer, FileSettings> levels = new ConcurrentHashMap<>();
    private @Nullable List<String> zones;

    /** For rows that are new, or all committed. */
    public TableOutput(TableHandle store, TableSchema schema) {
        this(store, schema, Long.MAX_VALUE);
    }

    /** For the rows of a state, which may be a transaction's. */
    public TableOutput(TableState state) {
        this(state.store(), state.schema(), state.nextSnapshotId());
    }

    private TableOutput(TableHandle store, TableSchema schema, long nextSnapshotId) {
        this.nextSnapshotId = nextSnapshotId;
        this.store = store;
        this.schema = schema;
        this.paths = store.paths().data(schema);
    }

    public TableSchema schema() {
        return schema;
    }

    public long targetFileSize() {
        return settings(0).targetSize();
    }

    long targetBlobFileSize() {
        return schema.options().bytes("blob.target-file-size", targetFileSize());
    }

    /** Whether the file is in the format that the options ask of the level. */
    public boolean suitsLevel(DataFile file, int level) {
        return file.fileName().endsWith("." + settings(level).extension());
    }

    /** Files for the rows of a write. */
    public RollingWriter newFiles(BucketId bucket, TaskContext context) {
        return dataFiles(new Placement(bucket, schema.bucketCount(), 0, DataFile.Source.APPEND), context);
    }

    /** Files for new versions of tracked rows, in the columns of {@link RowTracking#rewrittenType}. */
    public RollingWriter movedRows(BucketId bucket, TaskContext context) {
        return dataFiles(new Placement(bucket, schema.bucketCount(), 0, DataFile.Source.COMPACT), context);
    }

    /** Under data evolution, files for new values of some columns in all the rows of a source. */
    public ColumnFiles changedColumns(RowSource source, List<Integer> columns, TaskContext context) {
        return columnFiles(source.anchor(), DataFile.Source.APPEND, columns, context);
    }

    /** Under data evolution, a file for some columns of a source and of those that follow it. */
    public ColumnFiles joinedColumns(RowSource first, List<Integer> columns, TaskContext context) {
        return columnFiles(first.anchor(), DataFile.Source.COMPACT, columns, context);
    }

    /**
     * Files for the rows of older files of the same bucket as the given one. Those of an append table come in the columns of
     * {@link RowTracking#rewrittenType}.
     */
    public RollingWriter rewrittenFiles(ManifestEntry original, int level, TaskContext context) {
        return dataFiles(
                new Placement(original.bucketId(), original.totalBuckets(), level, DataFile.Source.COMPACT), context);
    }

    public RollingWriter changelogFiles(BucketId bucket, int totalBuckets, TaskContext context) {
        FileSettings settings = FileSettings.forChangelog(schema);
        Placement placement = new Placement(bucket, totalBuckets, 0, DataFile.Source.APPEND);
        return new RollingWriter(settings.targetSize(), schema.keyType().types(), context, () -> {
            DataPaths.NewFile file = paths.newChangelogFile(bucket.partition(), bucket.bucket(), settings.extension());
            return new OpenFile(store.io(), file, placement, schema, settings, () -> zones(context), context);
        });
    }

    private RollingWriter dataFiles(Placement placement, TaskContext context) {
        if (placement.source() == DataFile.Source.COMPACT && RowTracking.spreadsRows(schema)) {
            throw Features.refusal("reorder the rows of", "the option '" + RowTracking.EVOLUTION + "' = 'true'");
        }
        return new RollingWriter(
                settings(placement.level()).targetSize(),
                schema.keyType().types(),
                context,
                () -> sink(placement, context));
    }

    private FileSink sink(Placement placement, TaskContext context) {
        if (!RowTracking.isOn(schema)) {
            return open(placement, schema.rowType(), context);
        }
        if (placement.source() == DataFile.Source.APPEND) {
            return new ColumnFiles(this, placement, schema.rowType(), null, context);
        }
        RowType columns = RowTracking.rewrittenType(schema);
        return new LineageFile(open(placement, columns, context), columns.names(), nextSnapshotId);
    }

    private ColumnFiles columnFiles(
            ManifestEntry anchor, DataFile.Source source, List<Integer> columns, TaskContext context) {
        Placement placement = new Placement(anchor.bucketId(), anchor.totalBuckets(), 0, source);
        return new ColumnFiles(
                this,
                placement,
                schema.rowType().project(columns),
                anchor.file().firstRowId(),
                context);
    }

    /** An ordinary data file, with the table's columns or others. */
    OpenFile open(Placement placement, RowType columns, TaskContext context) {
        boolean usual = columns.equals(schema.rowType()) && !columns.contains(TypeKind.BLOB);
        TableSchema written = usual ? schema : withColumns(columns, Map.of());
        FileSettings settings = usual ? settings(placement.level()) : FileSettings.forLevel(written, placement.level());
        DataPaths.NewFile file = newFile(placement, settings.extension());
        OpenFile open =
                new OpenFile(store.io(), file, placement, written, settings, () -> zones(context), context).indexed();
        return !usual && BlobPacks.areUsedBy(schema)
                ? open.with(new PackedBlobs(this, placement, store.paths().root(), context))
                : open;
    }

    /** A file for the vectors that are kept apart. */
    OpenFile openVectors(Placement placement, RowType columns, TaskContext context) {
        TableSchema written = withColumns(
                columns, Map.of("file.format", schema.options().string(DedicatedColumns.VECTOR_FORMAT, "")));
        FileSettings settings = FileSettings.forLevel(written, placement.level());
        DataPaths.NewFile file = newFile(placement, "vector." + settings.extension());
        return new OpenFile(store.io(), file, placement, written, settings, List::of, context);
    }

    DataPaths.NewFile newFile(Placement placement, String extension) {
        return paths.newDataFile(
                placement.bucket().partition(), placement.bucket().bucket(), extension);
    }

    FileIo io() {
        return store.io();
    }

    /** The schema of a file with these columns. It has a descriptor's bytes for a BLOB, of which statistics would say nothing. */
    private TableSchema withColumns(RowType columns, Map<String, String> options) {
        Map<String, String> overrides = new HashMap<>(options);
        List<Field> stored = new ArrayList<>();
        for (Field column : columns.fields()) {
            boolean isBlob = column.type().contains(TypeKind.BLOB);
            stored.add(
                    isBlob ? column.withType(BlobColumns.asBytes(column.type())).withNullable(true) : column);
            if (isBlob) {
                overrides.put("fields." + column.name() + ".stats-mode", "none");
            }
        }
        return new TableSchema(
                schema.id(),
                new RowType(stored),
                schema.highestFieldId(),
                schema.partitionKeys(),
                schema.primaryKeys(),
                schema.options().with(overrides),
                null,
                0);
    }

    /** The table's other engines shift instants back by their own zone, so new files must keep the shift of the old. */
    private synchronized List<String> zones(TaskContext context) {
        if (zones == null) {
            TableState latest = TableState.latest(store);
            BucketReader reader = new BucketReader(latest, context);
            List<ManifestEntry> files = new ArrayList<>(latest.liveFiles(context));
            Collections.reverse(files);
            zones = files.stream()
                    .filter(entry -> entry.file().isOrc())
                    .limit(FILES_ASKED_FOR_A_ZONE)
                    .map(reader::writerZones)
                    .filter(told -> !told.isEmpty())
                    .findFirst()
                    .orElse(List.of());
        }
        return zones;
    }

    private FileSettings settings(int level) {
        return levels.computeIfAbsent(level, key -> FileSettings.forLevel(schema, level));
    }
}
