package dev.skiff.sql.spill;

/** Something that a {@link Workspace} frees. Closing never fails, and may come more than once. */
public interface Resource extends AutoCloseable {
    /** Waits until no thread of this resource is at work. */
    default void stop() {}

    @Override
    void close();
}
