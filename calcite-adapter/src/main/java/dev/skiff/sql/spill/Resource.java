package dev.skiff.sql.spill;

/** Something that a {@link Workspace} frees. Closing never fails, and may come more than once. */
public interface Resource extends AutoCloseable {
    @Override
    void close();
}
