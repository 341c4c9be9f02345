package dev.skiff.storage.merge;

import dev.skiff.storage.vector.Vector;

/** Folds one column. */
interface ColumnFold {
    /** One value for each key. A key starts as NULL, and takes the {@link Step} of each of its versions in turn. */
    Vector fold(Vector column, Versions versions, byte[] steps);
}
