package dev.skiff.jdbc;

import dev.skiff.sql.transfer.convert.TypedConversion;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.format.arrow.ArrowImportReader;
import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Hands Arrow's batches to a table's writer whole, without stepping through their rows. */
record ArrowLoader(SkiffConnection connection) implements ArrowImport {
    @Override
    public long loadIpc(String table, InputStream in) throws SQLException {
        ArrowIpcReader rows = SqlErrors.guard(() -> new ArrowIpcReader(in, "the stream"));
        return insert(table, rows, rows.rowType());
    }

    @Override
    public long load(String table, ArrowReader batches) throws SQLException {
        return SqlErrors.guard(() -> {
            try {
                ArrowImportReader rows = new ArrowImportReader(batches);
                return insert(table, rows, rows.rowType());
            } catch (IOException e) {
                throw SqlErrors.of(ErrorCode.IO_ERROR, "Cannot read the Arrow batches: " + e.getMessage(), e);
            }
        });
    }

    private long insert(String table, BatchReader rows, RowType columns) throws SQLException {
        return connection.inSession(context -> {
            Headroom.beforeWrite(connection.session().settings());
            return connection
                    .session()
                    .load(
                            table,
                            target -> new TypedConversion(rows, columns, "The Arrow data", target, context),
                            context);
        });
    }
}
