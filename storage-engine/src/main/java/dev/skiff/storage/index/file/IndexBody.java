package dev.skiff.storage.index.file;

import org.jspecify.annotations.Nullable;

/** Collects one index of one column while its data file is written. */
interface IndexBody {
    /** Takes the next row's key, or null. */
    void add(@Nullable Object key);

    /** About the heap that it holds, and needs to finish. */
    long heapBytes();

    /** Null if the file is better off without it. */
    byte @Nullable [] finish();
}
