package dev.skiff.storage.merge;

import dev.skiff.storage.vector.FlatVector;

/** Folds one column. */
interface Aggregator {
    /** One value for each key. A key starts as NULL, and takes the {@link Step} of each of its versions in turn. */
    FlatVector fold(FlatVector column, Versions versions, byte[] steps);
}
