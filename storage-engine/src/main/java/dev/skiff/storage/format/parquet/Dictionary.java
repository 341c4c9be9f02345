package dev.skiff.storage.format.parquet;

import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** A chunk's dictionary. Batches without a NULL get it without one, so that their consumers need not look for any. */
final class Dictionary {
    private final FlatVector entries;
    private @Nullable FlatVector entriesAndNull;

    Dictionary(FlatVector entries) {
        this.entries = entries;
    }

    FlatVector entries() {
        return entries;
    }

    int nullId() {
        return entries.size();
    }

    FlatVector entriesAndNull() {
        if (entriesAndNull == null) {
            VectorBuilder builder = VectorBuilder.of(entries.type(), entries.size() + 1);
            builder.append(entries);
            builder.appendNull();
            entriesAndNull = builder.build();
        }
        return entriesAndNull;
    }
}
