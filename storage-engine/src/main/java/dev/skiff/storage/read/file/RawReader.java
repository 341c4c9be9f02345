package dev.skiff.storage.read.file;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads parts of files one after another, without merging: deletion vectors first, then retractions, then filters. */
public final class RawReader implements BatchReader {
    private static final int MAX_COUNTED_BATCH = 1 << 16;

    private final ReadSpec spec;
    private final Iterator<FilePart> parts;
    private final TaskContext context;
    private ReadSpec partSpec;
    private @Nullable FileCursor cursor;
    private boolean isUnderWay;

    /** Rows of which no column is wanted, and that the metadata has counted. */
    private long counted;

    public RawReader(ReadSpec spec, List<FilePart> parts, TaskContext context) {
        this.spec = spec;
        this.partSpec = spec;
        this.parts = parts.iterator();
        this.context = context;
    }

    /** Some {@link RecordColumns} of all the rows of a source, as other files of the table are to have them. */
    public static BatchReader of(TableState state, RowSource source, List<Integer> columns, TaskContext context) {
        return of(TableFiles.forRewriting(state), source, columns, context);
    }

    private static BatchReader of(TableFiles table, RowSource source, List<Integer> columns, TaskContext context) {
        ReadSpec spec = new ReadSpec(table, columns, table.filter(Predicate.always()), List.of(), true);
        return new RawReader(spec, List.of(FilePart.whole(source)), context);
    }

    /** The table's columns in the rows of some files of an append table. */
    public static BatchReader rowsOf(TableState state, List<ManifestEntry> files, TaskContext context) {
        List<Integer> columns = RecordColumns.all(state.schema().rowType().size());
        TableFiles table = new TableFiles(state);
        return ChainedReader.of(table.sources(files), source -> of(table, source, columns, context));
    }

    /** As {@link #of}, with the deleted rows too, so that each row comes at its position. */
    public static BatchReader withDeletedRows(
            TableState state, RowSource source, List<Integer> columns, TaskContext context) {
        return of(new TableState(state.store(), state.schema(), null), source, columns, context);
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            context.checkCancelled();
            FileCursor current = cursor;
            if (counted > 0) {
                int size = (int) Math.min(counted, MAX_COUNTED_BATCH);
                counted -= size;
                return new Batch(List.of(), size);
            } else if (current != null && current.hasNext()) {
                Batch batch = readSpan(current);
                if (batch.size() > 0) {
                    return batch;
                }
            } else if (parts.hasNext()) {
                close();
                start(parts.next());
            } else {
                close();
                return null;
            }
        }
    }

    private Batch readSpan(FileCursor file) {
        FileCursor.Span span = file.next(
                isUnderWay
                        ? BatchSizes.longRowsOf(file.rowBytes(), context)
                        : BatchSizes.rowsOf(file.rowBytes(), context));
        isUnderWay = true;
        LazyRows.Source source = (column, rows, count) -> file.read(column, span.firstRow(), rows, count);
        return partSpec.select(new LazyRows(source, span.offsets(), span.size()), context);
    }

    private void start(FilePart part) {
        ManifestEntry entry = part.source().anchor();
        partSpec = spec.within(column -> spec.pruning().bounds(part.source(), column), context);
        if (!spec.keepsRetractions() && spec.table().mayHaveRetractions(entry)) {
            List<RowFilter> filters = new ArrayList<>(partSpec.filters());
            filters.add(0, Kinds.NOT_RETRACTED);
            partSpec = partSpec.withFilters(filters);
        }
        List<Integer> columns = partSpec.usedColumns();
        if (columns.isEmpty()
                && partSpec.filters().isEmpty()
                && part.isWhole()
                && context.allows(FastPath.METADATA_ANSWERS)) {
            counted = entry.file().rowCount() - spec.table().state().deletedRows(entry);
        } else {
            cursor = new FileCursor(spec.table(), part, spec.pruning().within(entry.partition()), columns, context);
        }
    }

    @Override
    public void close() {
        FileCursor open = cursor;
        cursor = null;
        if (open != null) {
            open.close();
        }
    }
}
