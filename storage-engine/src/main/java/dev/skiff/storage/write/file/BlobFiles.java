package dev.skiff.storage.write.file;

import dev.skiff.storage.format.blob.BlobFileWriter;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.FileStats;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.RowIds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code .blob} files of one column for a range of rows. The next starts when one has the target size. */
final class BlobFiles implements AutoCloseable {
    private final TableOutput output;
    private final Placement placement;
    private final Field column;
    private final TaskContext context;
    private final long targetSize;
    private final List<ManifestEntry> finished = new ArrayList<>();
    private @Nullable Current current;

    private record Current(DataPaths.NewFile file, BlobFileWriter writer) {}

    BlobFiles(TableOutput output, Placement placement, Field column, TaskContext context) {
        this.output = output;
        this.placement = placement;
        this.column = column;
        this.context = context;
        targetSize = output.targetBlobFileSize();
    }

    /** @param older the rows' values in older files, of which those that stay are not copied */
    void write(Vector values, @Nullable Vector older) {
        FlatVector rows = values.flatten();
        FlatVector before = older == null ? null : older.flatten();
        for (int row = 0; row < rows.size(); row++) {
            if (current == null) {
                DataPaths.NewFile file = output.newFile(placement, "blob");
                current = new Current(file, new BlobFileWriter(output.io(), file.location(), context));
            }
            if (before != null && !rows.isNull(row) && rows.compareNullsLast(row, before, row) == 0) {
                current.writer().writeUnchanged();
            } else {
                current.writer().write(rows, row);
            }
            if (current.writer().size() >= targetSize) {
                endFile();
            }
        }
    }

    List<ManifestEntry> finish() {
        endFile();
        return finished;
    }

    @Override
    public void close() {
        if (current != null) {
            current.writer().close();
        }
    }

    private void endFile() {
        if (current == null) {
            return;
        }
        DataFile file = new DataFile(
                current.file().name(),
                current.writer().finish(),
                current.writer().rowCount(),
                BinaryRow.EMPTY,
                BinaryRow.EMPTY,
                FileStats.EMPTY,
                FileStats.EMPTY,
                RowIds.PENDING_SEQUENCE,
                RowIds.PENDING_SEQUENCE,
                output.schema().id(),
                placement.level(),
                List.of(),
                DataFile.now(),
                0L,
                null,
                placement.source(),
                List.of(),
                current.file().externalPath(),
                null,
                List.of(column.name()));
        finished.add(ManifestEntry.add(placement.bucket(), placement.totalBuckets(), file));
        current = null;
    }
}
