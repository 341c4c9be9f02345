package dev.skiff.jdbc;

import java.io.OutputStream;
import java.sql.SQLException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** The rows that a result set has not yet returned, as Apache Arrow: {@code resultSet.unwrap(ArrowExport.class)}. */
public interface ArrowExport {
    /** Writes the rows as an Arrow IPC stream and returns their number. The output stays open. */
    long writeIpc(OutputStream out) throws SQLException;

    /**
     * The rows as batches in the caller's allocator. This needs the plain Maven artifact: the self-contained jar has its
     * own copy of Arrow under other names.
     */
    ArrowReader batches(BufferAllocator allocator) throws SQLException;
}
