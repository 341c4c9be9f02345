package dev.skiff.storage.write.file;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.blob.BlobColumns;
import dev.skiff.storage.format.blob.BlobDescriptor;
import dev.skiff.storage.manifest.DataFileBuilder;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.RowIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files that hold some columns of one range of tracked rows: an ordinary one, one for the vectors that are kept apart, and some
 * for each column of BLOBs. They leave their sequence number to the commit.
 */
public final class ColumnFiles implements FileSink {
    private final TableOutput output;
    private final RowType columns;
    private final @Nullable Long firstRowId;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, BlobFiles> blobs = new TreeMap<>();
    private long rowCount;

    /** A file in one of the usual formats, with some of the columns. */
    private record Part(List<Integer> positions, OpenFile file) {}

    /** @param firstRowId null for new rows */
    ColumnFiles(
            TableOutput output, Placement placement, RowType columns, @Nullable Long firstRowId, TaskContext context) {
        this.output = output;
        this.columns = columns;
        this.firstRowId = firstRowId;
        TableSchema schema = output.schema();
        List<Integer> ordinary = new ArrayList<>();
        List<Integer> vectors = new ArrayList<>();
        for (int position = 0; position < columns.size(); position++) {
            Field column = columns.field(position);
            if (DedicatedColumns.isInBlobFiles(column, schema)) {
                blobs.put(position, new BlobFiles(output, placement, column, context));
            } else {
                (DedicatedColumns.isInVectorFiles(column, schema) ? vectors : ordinary).add(position);
            }
        }
        try {
            if (!ordinary.isEmpty()) {
                parts.add(new Part(ordinary, output.open(placement, columns.project(ordinary), context)));
            }
            if (!vectors.isEmpty()) {
                parts.add(new Part(vectors, output.openVectors(placement, columns.project(vectors), context)));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * Adds the next rows, which have the given columns.
     *
     * @param older the same rows as files that stay have them, so that BLOBs which do not change need no copy
     */
    public void write(Batch rows, @Nullable Batch older) {
        for (Part part : parts) {
            List<Vector> stored = new ArrayList<>();
            part.positions().forEach(position -> stored.add(asStored(rows.column(position), columns.field(position))));
            part.file().write(new Batch(stored, rows.size()), 0);
        }
        blobs.forEach(
                (position, files) -> files.write(rows.column(position), older == null ? null : older.column(position)));
        rowCount += rows.size();
    }

    @Override
    public void write(Batch rows, long firstSequence) {
        write(rows, null);
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public long estimatedSize() {
        return parts.stream()
                .mapToLong(part -> part.file().estimatedSize())
                .max()
                .orElse(0);
    }

    @Override
    public List<ManifestEntry> finishAll() {
        List<ManifestEntry> files = new ArrayList<>();
        for (Part part : parts) {
            ManifestEntry entry = part.file().finish();
            DataFileBuilder file = entry.file().toBuilder()
                    .sequences(RowIds.PENDING_SEQUENCE, RowIds.PENDING_SEQUENCE)
                    .firstRowId(firstRowId);
            if (part.positions().size() < output.schema().rowType().size()) {
                file.writeColumns(columns.project(part.positions()).names());
            }
            files.add(entry.withFile(file.build()));
        }
        for (BlobFiles column : blobs.values()) {
            long before = 0;
            for (ManifestEntry entry : column.finish()) {
                files.add(entry.withFile(entry.file().toBuilder()
                        .firstRowId(firstRowId == null ? null : firstRowId + before)
                        .build()));
                before += entry.file().rowCount();
            }
        }
        return files;
    }

    @Override
    public void close() {
        parts.forEach(part -> part.file().close());
        blobs.values().forEach(BlobFiles::close);
    }

    /** In an ordinary file a BLOB is a descriptor, which must be given as the value's bytes. */
    private static Vector asStored(Vector values, Field column) {
        if (column.type().kind() != TypeKind.BLOB) {
            return values;
        }
        return BlobColumns.convert(values, BinaryType.BYTES, value -> {
            if (value instanceof BlobValue.Inline inline
                    && BlobDescriptor.parse(inline.content().array()) != null) {
                return inline.content();
            }
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The column '" + column.name()
                            + "' is in 'blob-descriptor-field', so it takes only descriptors, such as a"
                            + " query gives with the hint 'blob-as-descriptor' = 'true'");
        });
    }
}
