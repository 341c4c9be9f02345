package dev.skiff.storage.read.file;

import dev.skiff.storage.merge.Records;
import org.jspecify.annotations.Nullable;

/** A stream of records with all the table's columns, used by one thread at a time. */
public interface RecordReader extends AutoCloseable {
    /** The next records, which are never none, or null at the end. */
    @Nullable
    Records next();

    @Override
    default void close() {}
}
