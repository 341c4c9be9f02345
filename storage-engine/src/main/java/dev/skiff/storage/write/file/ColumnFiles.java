package dev.skiff.storage.write.file;

import dev.skiff.storage.manifest.DataFileBuilder;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.RowIds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that hold some columns of one range of tracked rows. They leave their sequence number to the commit. */
public final class ColumnFiles implements FileSink {
    private final RowType columns;
    private final boolean partial;
    private final @Nullable Long firstRowId;
    private final OpenFile ordinary;

    /** @param firstRowId null for new rows */
    ColumnFiles(
            TableOutput output, Placement placement, RowType columns, @Nullable Long firstRowId, TaskContext context) {
        this.columns = columns;
        this.firstRowId = firstRowId;
        partial = columns.size() < output.schema().rowType().size();
        ordinary = output.open(placement, columns, context);
    }

    /** Adds the next rows, which have the given columns. */
    public void write(Batch rows) {
        ordinary.write(rows, 0);
    }

    @Override
    public void write(Batch rows, long firstSequence) {
        write(rows);
    }

    @Override
    public long rowCount() {
        return ordinary.rowCount();
    }

    @Override
    public long estimatedSize() {
        return ordinary.estimatedSize();
    }

    @Override
    public List<ManifestEntry> finishAll() {
        ManifestEntry entry = ordinary.finish();
        DataFileBuilder file = entry.file().toBuilder()
                .sequences(RowIds.PENDING_SEQUENCE, RowIds.PENDING_SEQUENCE)
                .firstRowId(firstRowId);
        return List.of(entry.withFile((partial ? file.writeColumns(columns.names()) : file).build()));
    }

    @Override
    public void close() {
        ordinary.close();
    }
}
