package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.arrow.ArrowExportReader;
import dev.skiff.storage.format.arrow.ArrowIpcWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Hands a result set's batches to Arrow whole, without stepping through their rows. */
record ResultAsArrow(MovingResultSet result) implements ArrowExport {
    @Override
    public long writeIpc(OutputStream out) throws SQLException {
        result.cursor().checkOpen();
        return SqlErrors.guard(() -> {
            try {
                return ArrowIpcWriter.writeStream(columns(), this::nextBatch, out);
            } catch (IOException e) {
                throw SqlErrors.of(ErrorCode.IO_ERROR, "Cannot write the Arrow stream: " + e.getMessage(), e);
            }
        });
    }

    @Override
    public ArrowReader batches(BufferAllocator allocator) throws SQLException {
        result.cursor().checkOpen();
        return new ArrowExportReader(columns(), this::nextBatch, allocator);
    }

    private RowType columns() {
        return new RowType(result.columns().stream()
                .map(column -> new Field(column.label(), column.type()))
                .toList());
    }

    private @Nullable Batch nextBatch() {
        try {
            return result.cursor().takeBatch();
        } catch (SQLException e) {
            throw e.getCause() instanceof SkiffException original
                    ? original
                    : new SkiffException(ErrorCode.IO_ERROR, String.valueOf(e.getMessage()), e);
        }
    }
}
