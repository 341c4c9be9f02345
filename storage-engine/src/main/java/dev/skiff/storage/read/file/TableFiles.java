package dev.skiff.storage.read.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.TableFileReader;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.source.ColumnPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the readers of one table state share, worked out once. */
public final class TableFiles {
    private final TableState state;
    private final DataPaths paths;
    private final boolean remote;
    private final boolean tracksRows;
    private final List<Integer> keyPositions;
    private final List<Integer> partitionPositions;
    private final RowType keyType;
    private final @Nullable MergeEngine engine;
    private final List<ColumnPath> parts;
    private final @Nullable BlobAccess blobs;

    public TableFiles(TableState state) {
        this(state, List.of(), false);
    }

    /** For rows that go to other files of the same table. */
    static TableFiles forRewriting(TableState state) {
        return new TableFiles(state, List.of(), true);
    }

    private TableFiles(TableState state, List<ColumnPath> parts, boolean rewrites) {
        this.parts = parts;
        TableSchema schema = state.schema();
        Features.checkReadable(schema);
        this.state = state;
        paths = state.store().paths().data(schema);
        remote = paths.dataRoot().isRemote();
        tracksRows = RowTracking.isOn(schema);
        blobs = schema.rowType().contains(TypeKind.BLOB) ? new BlobAccess(state, rewrites) : null;
        keyPositions = schema.keyPositions();
        partitionPositions = schema.partitionPositions();
        keyType = schema.keyType();
        engine = schema.hasPrimaryKey() ? MergeEngine.of(schema) : null;
    }

    /** For readers that may leave the other fields of these columns NULL. A merge that folds values needs them whole. */
    public TableFiles readingOnly(List<ColumnPath> wanted) {
        return wanted.isEmpty() || !keepsRecordsWhole() ? this : new TableFiles(state, wanted, false);
    }

    /** What is to be decoded of a file's column. */
    Field toDecode(Field stored) {
        return parts.isEmpty() ? stored : ColumnPath.narrow(stored, parts);
    }

    public TableState state() {
        return state;
    }

    public TableSchema schema() {
        return state.schema();
    }

    boolean hasBlobs() {
        return blobs != null;
    }

    BlobAccess blobs() {
        return Objects.requireNonNull(blobs, "The table has no BLOB");
    }

    boolean tracksRows() {
        return tracksRows;
    }

    public List<RowSource> sources(List<ManifestEntry> files) {
        return RowSource.allOf(schema(), files);
    }

    public List<Integer> keyPositions() {
        return keyPositions;
    }

    public List<Integer> partitionPositions() {
        return partitionPositions;
    }

    public RowType keyType() {
        return keyType;
    }

    public MergeEngine engine() {
        return Objects.requireNonNull(engine, "An append table has no merge engine");
    }

    public boolean keepsRecordsWhole() {
        return engine == null || engine.keepsRecordsWhole();
    }

    public boolean mayHaveRetractions(ManifestEntry entry) {
        return engine != null && entry.file().mayHaveRetractions();
    }

    public FileFilter filter(Predicate predicate) {
        return new FileFilter(state, predicate);
    }

    /** The part of a predicate that may go below a merge. As keys -0.0 and 0.0 differ, so such columns stay above. */
    public Predicate onKeys(Predicate predicate) {
        return predicate.onlyOn(field ->
                keyType.indexOfId(field.id()) >= 0 && !field.type().kind().isApproximate());
    }

    /** Whether opening a file takes as long as reading many rows. */
    public boolean isRemote() {
        return remote;
    }

    public Location location(ManifestEntry entry) {
        return entry.location(paths);
    }

    public DataFileReader open(ManifestEntry entry, TaskContext context) {
        DataFile file = entry.file();
        TableSchema written = state.schemaOf(entry);
        Location location = location(entry);
        DataFileReader reader = FileFormats.ofFile(
                        file.fileName(), written.options().asMap())
                .withColumns(written::storedType)
                .open(
                        state.store().io(),
                        location,
                        file.fileSize(),
                        name -> recordedBounds(file, written, name),
                        context);
        long rows = reader.rowCount();
        if (rows != file.rowCount()) {
            reader.close();
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The data file " + location + " has " + rows + " rows, but its manifest says " + file.rowCount());
        }
        return new TableFileReader(reader, location, schema().options().flag("case-sensitive", true));
    }

    private static ColumnBounds recordedBounds(DataFile file, TableSchema written, String column) {
        RowType keys = written.keyType();
        int key = keys.indexOf(column);
        if (key >= 0) {
            return file.keyStats().bounds(key, keys.field(key).type(), file.rowCount());
        }
        int position = written.rowType().indexOf(column);
        return position < 0 || !file.holds(column) ? ColumnBounds.UNKNOWN : file.recordedBounds(written, position);
    }

    /** Whether a reader can start in the middle of the file without decoding what comes before. */
    public static boolean isSeekable(ManifestEntry entry) {
        return !FileFormats.isSequential(entry.file().fileName());
    }
}
