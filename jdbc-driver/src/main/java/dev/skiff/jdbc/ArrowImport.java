package dev.skiff.jdbc;

import java.io.InputStream;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Inserts Apache Arrow data into a table: {@code connection.unwrap(ArrowImport.class)}. A load is one statement of the
 * connection's transaction. Columns are matched by name, and the table is named as in SQL, such as {@code sales.orders}.
 */
public interface ArrowImport {
    /** Inserts the rows of an Arrow IPC stream or file and returns their number. The input stays open. */
    long loadIpc(String table, InputStream in) throws SQLException;

    /**
     * Inserts the reader's batches and returns the number of rows. This needs the plain Maven artifact: the
     * self-contained jar has its own copy of Arrow under other names.
     */
    long load(String table, ArrowReader batches) throws SQLException;
}
