package dev.skiff.storage.read.file;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.cast.StoredCasts;
import dev.skiff.storage.read.cast.StoredPredicates;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Goes once through part of a {@link RowSource}, and shows it as the table is now: without its deleted rows, with the current
 * columns and types. The file is opened only when something must be decoded, and again if it is used after a close.
 */
public final class FileCursor implements AutoCloseable {
    /**
     * Rows that are neither deleted nor ruled out by statistics.
     *
     * @param offsets their distances from {@code firstRow}, or null if they are consecutive
     */
    public record Span(long firstRow, int @Nullable [] offsets, int size) {}

    private final TableFiles table;
    private final FilePart part;
    private final Predicate predicate;
    private final List<Integer> expectedColumns;
    private final TaskContext context;
    private final SourceFiles files;
    private final Map<Integer, ColumnReader> readers = new HashMap<>();
    private final Map<Integer, ConstantVector> constants = new HashMap<>();
    private final MemoryPool.Reservation deletions;
    private Function<List<Field>, List<ColumnReader>> opener = this::openFields;
    private @Nullable List<RowRange> ranges;
    private DeletionVector deleted = DeletionVector.EMPTY;
    private int range;
    private long position;
    private long rowBytes;

    /** The expected columns are opened together, so that a format can fetch them together; others may be read too. */
    public FileCursor(
            TableFiles table, FilePart part, Predicate predicate, List<Integer> expectedColumns, TaskContext context) {
        this.table = table;
        this.part = part;
        this.predicate = predicate;
        this.expectedColumns = expectedColumns;
        this.context = context;
        deletions = context.memory().newReservation();
        files = new SourceFiles(table, part, context);
    }

    /** For those who know their rows and only {@link #read} them, from stored values that the function has at hand. */
    public FileCursor(
            TableFiles table,
            ManifestEntry entry,
            List<Integer> expectedColumns,
            Function<List<Field>, List<ColumnReader>> opener,
            TaskContext context) {
        this(table, FilePart.whole(entry), Predicate.always(), expectedColumns, context);
        this.opener = opener;
    }

    /** The expected columns that come from the file, as it has them. */
    public List<Field> expectedFields() {
        return expectedColumns.stream()
                .map(this::storedField)
                .filter(Objects::nonNull)
                .toList();
    }

    public ManifestEntry entry() {
        return part.source().anchor();
    }

    public boolean hasNext() {
        return range < ranges().size();
    }

    /** About the bytes of a decoded row. Only the file can tell of rows that compress far better than most. */
    public long rowBytes() {
        if (rowBytes == 0) {
            rowBytes = Math.max(BatchSizes.guessRowBytes(entry()), files.rowBytes(expectedFields()));
        }
        return rowBytes;
    }

    /** Moves on by at most so many stored rows. The span may be empty. */
    public Span next(int maxRows) {
        RowRange current = ranges().get(range);
        long first = Math.max(position, current.start());
        int count = (int) Math.min(maxRows, current.end() - first);
        position = first + count;
        context.tally().countRows(count);
        range += position == current.end() ? 1 : 0;
        if (deleted.isEmpty() || deleted.countBetween(first, position) == 0) {
            return new Span(first, null, count);
        }
        int[] survivors = new int[count];
        return new Span(first, survivors, deleted.survivors(first, count, survivors));
    }

    /** What the deletion vector takes. It is reserved until the first close, and kept after it. */
    public long deletedBytes() {
        return deleted.isEmpty() ? 0 : deleted.heapBytes();
    }

    public void skipRest() {
        range = ranges().size();
    }

    /** One of the {@link RecordColumns}, for rows after those that it was last read for. */
    public Vector read(int column, long firstRow, int @Nullable [] offsets, int count) {
        if (column == RecordColumns.POSITION) {
            long[] positions = new long[count];
            for (int i = 0; i < count; i++) {
                positions[i] = firstRow + (offsets == null ? i : offsets[i]);
            }
            return new LongVector(SimpleType.BIGINT, positions, null, count);
        }
        Vector values = readStored(column, firstRow, offsets, count);
        return isLineage(column) ? RowLineage.complete(values, part.source(), column, firstRow, offsets) : values;
    }

    private Vector readStored(int column, long firstRow, int @Nullable [] offsets, int count) {
        ColumnReader reader = readers.get(column);
        if (reader == null) {
            if (constants.containsKey(column) || storedField(column) == null) {
                return constants.computeIfAbsent(column, this::constant).withSize(count);
            }
            reader = openColumn(column);
        }
        Vector values = offsets == null ? reader.read(firstRow, count) : reader.read(firstRow, offsets, count);
        if (column >= 0 && table.hasBlobs()) {
            values = files.withBlobs(values, table.schema().rowType().field(column));
        }
        return column < 0 || (files.isCurrent() && !values.type().kind().isNested())
                ? values
                : StoredCasts.cast(
                        values,
                        table.schema().rowType().field(column),
                        context.settings().zone());
    }

    /** The key of a row after those that were read before. */
    public List<Object> keyAt(long row) {
        return table.keyPositions().stream()
                .map(column -> Objects.requireNonNull(read(column, row, null, 1).getObject(0)))
                .toList();
    }

    /** See {@link DataFileReader#minimums}. */
    public NavigableMap<Long, Object> minimums(int keyColumn) {
        return files.minimums(Objects.requireNonNull(storedField(keyColumn)));
    }

    @Override
    public void close() {
        deletions.close();
        readers.clear();
        files.close();
    }

    private List<RowRange> ranges() {
        if (ranges == null) {
            deleted = table.state().deletionVector(entry());
            deletions.resize(deletedBytes());
            ranges = candidates();
        }
        return ranges;
    }

    private List<RowRange> candidates() {
        Predicate stored = context.allows(FastPath.PAGE_PRUNING)
                ? StoredPredicates.forFile(predicate, files.columns())
                : Predicate.always();
        if (part.rows().length() == 0 || stored.equals(Predicate.never())) {
            return List.of();
        }
        return stored.equals(Predicate.always()) ? List.of(part.rows()) : files.candidateRows(stored);
    }

    private List<ColumnReader> openFields(List<Field> fields) {
        return files.open(fields, ranges());
    }

    private boolean isLineage(int column) {
        return (column == RecordColumns.ROW_ID || column == RecordColumns.SEQUENCE) && table.tracksRows();
    }

    private ColumnReader openColumn(int column) {
        List<Integer> columns = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Integer each : expectedColumns.contains(column) ? expectedColumns : List.of(column)) {
            Field stored = storedField(each);
            if (stored != null && !columns.contains(each)) {
                columns.add(each);
                fields.add(stored);
            }
        }
        List<ColumnReader> opened = opener.apply(fields);
        for (int i = 0; i < columns.size(); i++) {
            readers.put(columns.get(i), opened.get(i));
        }
        return opened.get(columns.indexOf(column));
    }

    /** Null for a column whose value does not come from the file. */
    private @Nullable Field storedField(int column) {
        if (isLineage(column)) {
            return RowLineage.storedField(part.source(), column);
        }
        if (column < 0) {
            if (!table.schema().hasPrimaryKey() || (column != RecordColumns.SEQUENCE && column != RecordColumns.KIND)) {
                return null;
            }
            if (column == RecordColumns.KIND) {
                return SystemFields.VALUE_KIND;
            }
            // Under this option a commit numbers all the records of a new file in its manifest entry.
            boolean numberedByCommit = entry().file().source() == DataFile.Source.APPEND
                    && table.schema().options().flag("sequence.snapshot-ordering");
            return numberedByCommit ? null : SystemFields.SEQUENCE_NUMBER;
        }
        RowType fileColumns = files.columns();
        int stored =
                fileColumns.indexOfId(table.schema().rowType().field(column).id());
        return stored < 0 || table.partitionPositions().contains(column)
                ? null
                : table.toDecode(fileColumns.field(stored));
    }

    private ConstantVector constant(int column) {
        if (isLineage(column)) {
            return ConstantVector.of(SimpleType.BIGINT, null, 1);
        }
        return switch (column) {
            case RecordColumns.FILE ->
                ConstantVector.of(StringType.STRING, entry().file().fileName(), 1);
            case RecordColumns.KIND -> ConstantVector.of(SimpleType.TINYINT, Records.INSERT, 1);
            case RecordColumns.SEQUENCE ->
                ConstantVector.of(SimpleType.BIGINT, entry().file().minSequenceNumber(), 1);
            default -> {
                Field field = table.schema().rowType().field(column);
                int partitionField = table.partitionPositions().indexOf(column);
                yield ConstantVector.of(
                        field.type(),
                        partitionField < 0 ? null : entry().partition().value(partitionField, field.type()),
                        1);
            }
        };
    }
}
