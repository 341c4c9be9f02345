package dev.skiff.storage.read.file;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The batches of several readers, of which one is open at a time. */
public final class ChainedReader<T> implements BatchReader {
    private final Function<T, BatchReader> opener;
    private Iterator<T> rest;
    private BatchReader current = () -> null;

    private ChainedReader(List<T> sources, Function<T, BatchReader> opener) {
        this.rest = sources.iterator();
        this.opener = opener;
    }

    public static <T> BatchReader of(List<T> sources, Function<T, BatchReader> opener) {
        return new ChainedReader<>(sources, opener);
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && rest.hasNext()) {
            current.close();
            current = opener.apply(rest.next());
            batch = current.next();
        }
        return batch;
    }

    @Override
    public void close() {
        rest = Collections.emptyIterator();
        current.close();
        current = () -> null;
    }
}
