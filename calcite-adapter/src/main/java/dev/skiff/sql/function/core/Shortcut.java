package dev.skiff.sql.function.core;

import dev.skiff.storage.vector.VectorBuilder;

/** Computes the usual rows of one batch without making objects, for a function that is written a {@link Row} at a time. */
@FunctionalInterface
public interface Shortcut {
    /** Leaves every row to the function. */
    Shortcut NONE = (row, results) -> false;

    /**
     * Appends just what the function gives for the row, in which no argument is NULL. At any doubt it appends nothing and
     * returns false, so errors are the function's alone.
     */
    boolean append(int row, VectorBuilder results);
}
