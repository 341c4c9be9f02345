package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** A chunk's dictionary. Batches without a NULL get it without one, so that their consumers need not look for any. */
public final class Dictionary {
    private final FlatVector entries;
    private @Nullable FlatVector entriesAndNull;

    public Dictionary(FlatVector entries) {
        this.entries = entries;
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

    public FlatVector entriesAndNull() {
        if (entriesAndNull == null) {
            VectorBuilder builder = VectorBuilder.of(entries.type(), entries.size() + 1);
            builder.append(entries);
            builder.appendNull();
            entriesAndNull = builder.build();
        }
        return entriesAndNull;
    }
}
