package dev.skiff.storage.read.file;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowPruner;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.index.file.FileIndexPruner;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.Collectors;

/**
 * Reads a {@link RowSource} as if it were one file: each column from the file that holds it, under the name and type that it
 * has there. A file is opened when it is first needed, and again if it is needed after a close.
 */
final class SourceFiles implements RowPruner, AutoCloseable {
    private final TableFiles table;
    private final RowSource source;
    private final RowRange wanted;
    private final TaskContext context;
    private final RowType columns;

    /** By field id. What is not here comes from the anchor. */
    private final Map<Integer, List<ManifestEntry>> holders = new HashMap<>();

    private final Map<String, DataFileReader> open = new HashMap<>();

    private final List<DedicatedColumn> dedicated = new ArrayList<>();

    SourceFiles(TableFiles table, FilePart part, TaskContext context) {
        this.table = table;
        this.source = part.source();
        this.wanted = part.rows();
        this.context = context;
        RowType stored = table.tracksRows()
                ? trackedColumns()
                : table.state().schemaOf(source.anchor()).rowType();
        columns = !table.hasBlobs()
                ? stored
                : new RowType(stored.fields().stream()
                        .map(field -> isDedicated(field) ? field : BlobAccess.asStored(field))
                        .toList());
    }

    /** The stored columns, which are to be found by their ids. */
    RowType columns() {
        return columns;
    }

    /** Whether all was written under the table's present schema. */
    boolean isCurrent() {
        for (ManifestEntry entry : source.files()) {
            if (entry.file().schemaId() != table.schema().id()) {
                return false;
            }
        }
        return true;
    }

    /** See {@link DataFileReader#rowBytes}. */
    long rowBytes(List<Field> fields) {
        long bytes = 0;
        for (List<Field> together : byFile(fields)) {
            ManifestEntry holder = holdersOf(together.get(0)).get(0);
            if (!holder.file().isBlobs()) {
                bytes += holder.file().isDedicated()
                        ? BatchSizes.guessRowBytes(holder)
                        : file(holder).rowBytes();
            }
        }
        return bytes;
    }

    /** The part's rows that no column's file rules out. What other files know of a column is out of date. */
    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        List<RowRange> rows = List.of(wanted);
        Predicate stored = predicate;
        if (table.tracksRows() && RowLineage.storedField(source, RecordColumns.ROW_ID) == null) {
            rows = RowRanges.intersection(
                    rows, RowLineage.idPruner(source).candidateRows(predicate.onlyOn(RowLineage::isRowId)));
            stored = predicate.onlyOn(field -> !RowLineage.isRowId(field));
        }
        for (ManifestEntry entry : source.files()) {
            Predicate own = source.files().size() == 1
                    ? stored
                    : stored.onlyOn(field -> isSameFile(holdersOf(field).get(0), entry));
            if (!entry.file().isDedicated() && !own.equals(Predicate.always())) {
                for (RowPruner pruner : prunersOf(entry)) {
                    rows = rows.isEmpty() ? rows : RowRanges.intersection(rows, pruner.candidateRows(own));
                }
            }
        }
        return rows;
    }

    /** Indexes come first, since they may save opening the file. */
    private List<RowPruner> prunersOf(ManifestEntry entry) {
        RowPruner statistics = predicate -> file(entry).candidateRows(predicate);
        boolean indexed = entry.file().hasIndexes()
                && context.allows(FastPath.FILE_INDEXES)
                && table.schema().options().flag("file-index.read.enabled", true)
                && source.rowCount() < Integer.MAX_VALUE;
        return indexed
                ? List.of(
                        new FileIndexPruner(
                                table.state().store(), entry.file(), table.location(entry), wanted, context),
                        statistics)
                : List.of(statistics);
    }

    /** See {@link DataFileReader#columns}. */
    List<ColumnReader> open(List<Field> fields, List<RowRange> rows) {
        List<ColumnReader> readers = new ArrayList<>(Collections.nCopies(fields.size(), null));
        for (List<Field> together : byFile(fields)) {
            List<ColumnReader> opened = isDedicated(together.get(0))
                    ? together.stream().map(this::openDedicated).toList()
                    : file(holdersOf(together.get(0)).get(0)).columns(together, rows);
            if (together.size() == fields.size()) {
                return opened;
            }
            for (int i = 0; i < together.size(); i++) {
                readers.set(fields.indexOf(together.get(i)), opened.get(i));
            }
        }
        return readers;
    }

    /** A column's stored values, with BLOBs where its file has descriptors. */
    Vector withBlobs(Vector stored, Field column) {
        return column.type().contains(TypeKind.BLOB) && !isDedicated(column)
                ? table.blobs()
                        .behind(
                                stored,
                                column.type(),
                                table.location(holdersOf(column).get(0)),
                                context)
                : stored;
    }

    /** See {@link DataFileReader#minimums}. */
    NavigableMap<Long, Object> minimums(Field column) {
        return file(holdersOf(column).get(0)).minimums(column);
    }

    @Override
    public void close() {
        List<DataFileReader> files = List.copyOf(open.values());
        open.clear();
        files.forEach(DataFileReader::close);
        dedicated.forEach(DedicatedColumn::close);
        dedicated.clear();
    }

    private boolean isDedicated(Field field) {
        return holdersOf(field).get(0).file().isDedicated();
    }

    private ColumnReader openDedicated(Field field) {
        DedicatedColumn column = new DedicatedColumn(table, source, field, holdersOf(field), context);
        dedicated.add(column);
        return column;
    }

    private RowType trackedColumns() {
        List<Field> fields = new ArrayList<>(List.of(SystemFields.ROW_ID));
        for (Field column : table.schema().rowType().fields()) {
            List<ManifestEntry> files = source.holders(column, table.state());
            if (!files.isEmpty()) {
                holders.put(column.id(), files);
                fields.add(asStoredIn(files.get(0), column));
            }
        }
        return new RowType(fields);
    }

    private Field asStoredIn(ManifestEntry entry, Field column) {
        RowType stored = table.state().schemaOf(entry).rowType();
        return stored.field(stored.indexOfId(column.id()));
    }

    private List<ManifestEntry> holdersOf(Field field) {
        List<ManifestEntry> files = holders.get(field.id());
        return files == null ? List.of(source.anchor()) : files;
    }

    private Collection<List<Field>> byFile(List<Field> fields) {
        if (source.files().size() == 1) {
            return fields.isEmpty() ? List.of() : List.of(fields);
        }
        return fields.stream()
                .collect(Collectors.groupingBy(
                        field -> holdersOf(field).get(0).file().fileName()))
                .values();
    }

    private static boolean isSameFile(ManifestEntry one, ManifestEntry other) {
        return one.file().fileName().equals(other.file().fileName());
    }

    private DataFileReader file(ManifestEntry entry) {
        return open.computeIfAbsent(entry.file().fileName(), name -> table.open(entry, context));
    }
}
