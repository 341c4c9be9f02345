package dev.skiff.storage.iceberg;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The files of a state that Iceberg's readers are to see. They cannot merge, so of a table with a primary key they get the
 * top level alone or, with deletion vectors that they can read, every level above 0.
 */
final class PublishedFiles {
    private static final int DATA = 0;
    private static final int POSITION_DELETES = 1;

    private final TableState state;
    private final Spelling spelling;
    private final DataPaths paths;

    /**
     * A data file or a deletion vector.
     *
     * @param description the fields of its {@code data_file}, which are worked out only if a manifest needs them
     */
    record Item(BinaryRow partition, long rows, long bytes, Supplier<List<?>> description) {}

    PublishedFiles(TableState state, Spelling spelling) {
        this.state = state;
        this.spelling = spelling;
        paths = state.store().paths().data(state.schema());
    }

    Map<Entry.Key, Item> live(TaskContext context) {
        TableSchema schema = state.schema();
        boolean vectors = IcebergRules.publishesDeletionVectors(schema);
        int lowest = !schema.hasPrimaryKey() ? 0 : vectors ? 1 : schema.levelCount() - 1;
        Map<Entry.Key, Item> items = new LinkedHashMap<>();
        Map<String, String> pathsByName = new HashMap<>();
        for (ManifestEntry entry : state.liveFiles(context)) {
            if (entry.file().level() >= lowest) {
                pathsByName.put(entry.file().fileName(), add(entry, items));
            }
        }
        for (IndexEntry index : vectors ? state.indexEntries() : List.<IndexEntry>of()) {
            for (IndexEntry.VectorRange range : index.vectors()) {
                String dataFile = pathsByName.get(range.dataFileName());
                if (dataFile != null) {
                    add(index, range, dataFile, items);
                }
            }
        }
        return items;
    }

    /** The data files that the state's snapshot took away. */
    Map<Entry.Key, Item> removed() {
        ManifestStore manifests = state.store().manifests();
        Map<Entry.Key, Item> items = new HashMap<>();
        manifests.read(Objects.requireNonNull(state.snapshot()).deltaManifestList()).stream()
                .flatMap(manifest -> manifests.read(manifest).stream())
                .filter(entry -> !entry.isAdd())
                .forEach(entry -> add(entry, items));
        return items;
    }

    private String add(ManifestEntry entry, Map<Entry.Key, Item> items) {
        DataFile file = entry.file();
        String path = Objects.requireNonNullElseGet(file.externalPath(), () -> spelling.of(entry.location(paths)));
        items.put(
                new Entry.Key(path, null),
                new Item(entry.partition(), file.rowCount(), file.fileSize(), () -> describe(entry, path)));
        return path;
    }

    /** Paimon's files of 64-bit vectors have the bytes of Puffin's blobs, which is all of them that a reader looks at. */
    private void add(IndexEntry index, IndexEntry.VectorRange range, String dataFile, Map<Entry.Key, Item> items) {
        String path = Objects.requireNonNullElseGet(index.externalPath(), () -> spelling.of(index.location(paths)));
        Long rows = range.cardinality();
        if (rows == null) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The deletion vectors in " + path + " are too old for Iceberg; call sys.compact");
        }
        Supplier<List<?>> description = () -> Arrays.asList(
                POSITION_DELETES,
                path,
                "puffin",
                partition(index.partition()),
                rows,
                index.fileSize(),
                null,
                null,
                null,
                dataFile,
                (long) range.offset(),
                (long) range.length());
        items.put(new Entry.Key(dataFile, path), new Item(index.partition(), rows, range.length(), description));
    }

    private List<?> describe(ManifestEntry entry, String path) {
        DataFile file = entry.file();
        TableSchema written = state.schemaOf(entry);
        List<List<?>> nulls = new ArrayList<>();
        List<List<?>> lower = new ArrayList<>();
        List<List<?>> upper = new ArrayList<>();
        for (Field column : state.schema().rowType().fields()) {
            if (column.type().kind().isNested()) {
                continue;
            }
            Long nullCount = file.valueNullCount(written, column);
            if (nullCount != null) {
                nulls.add(List.of(column.id(), nullCount));
            }
            ColumnBounds bounds = file.valueBounds(written, column);
            Object min = bounds.min();
            Object max = bounds.max();
            if (min != null && max != null && !IcebergTypes.isNaN(max)) {
                lower.add(List.of(column.id(), IcebergTypes.bound(min)));
                upper.add(List.of(column.id(), IcebergTypes.bound(max)));
            }
        }
        return Arrays.asList(
                DATA,
                path,
                FileFormats.extension(file.fileName()),
                partition(entry.partition()),
                file.rowCount(),
                file.fileSize(),
                nulls,
                lower,
                upper,
                null,
                null,
                null);
    }

    private List<?> partition(BinaryRow partition) {
        return partition.values(state.schema().partitionType().types()).stream()
                .map(IcebergTypes::forAvro)
                .toList();
    }
}
