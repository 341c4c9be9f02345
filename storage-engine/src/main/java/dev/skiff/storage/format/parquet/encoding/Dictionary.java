package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** A chunk's dictionary. Batches without a NULL get it without one, so that their consumers need not look for any. */
public final class Dictionary {
    private final FlatVector entries;
    private final Object scan;
    private volatile @Nullable FlatVector entriesAndNull;

    /** @param scan equal for all the readers that may share it, on any threads */
    public Dictionary(FlatVector entries, Object scan) {
        this.entries = entries;
        this.scan = scan;
    }

    public boolean isFor(Object other) {
        return scan.equals(other);
    }

    public FlatVector entries() {
        return entries;
    }

    public long retainedBytes() {
        return entries.retainedBytes() * (entriesAndNull == null ? 1 : 2);
    }

    public int nullId() {
        return entries.size();
    }

    public synchronized FlatVector entriesAndNull() {
        if (entriesAndNull == null) {
            VectorBuilder builder = VectorBuilder.of(entries.type(), entries.size() + 1);
            builder.append(entries);
            builder.appendNull();
            entriesAndNull = builder.build();
        }
        return entriesAndNull;
    }
}
