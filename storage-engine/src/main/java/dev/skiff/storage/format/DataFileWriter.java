package dev.skiff.storage.format;

import dev.skiff.storage.vector.Batch;

/** Writes one data file. It is called by one thread, and may encode on several. */
public interface DataFileWriter extends AutoCloseable {
    /** Adds rows, in vectors of any shape. */
    void write(Batch batch);

    /** Promises, before the first rows, that one column always has the values of another, so that they need one encoding. */
    default void noteCopy(int copy, int original) {}

    /** Adds a text to the footer, in a format that has one. */
    default void setProperty(String key, String value) {
        throw new UnsupportedOperationException("The file has no footer for '" + key + "'");
    }

    /** About the size that the file would have if it ended now. */
    long estimatedSize();

    /** Completes and closes the file, and returns its exact size. */
    long finish();

    /** Frees what the writer holds. Before {@link #finish} it leaves a broken file, which the caller deletes. */
    @Override
    void close();
}
