package dev.skiff.storage.vector;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A stream of batches, used by one thread at a time. */
public interface BatchReader extends AutoCloseable {
    static BatchReader of(List<Batch> batches) {
        Iterator<Batch> rest =
                batches.stream().filter(batch -> batch.size() > 0).iterator();
        return () -> rest.hasNext() ? rest.next() : null;
    }

    /** Gets each batch when its turn comes, such as from a temporary file. None may be empty. */
    static BatchReader fetching(List<Supplier<Batch>> batches) {
        Iterator<Supplier<Batch>> rest = batches.iterator();
        return () -> rest.hasNext() ? rest.next().get() : null;
    }

    /** The next batch, which is never empty, or null at the end. */
    @Nullable
    Batch next();

    /** Stops the work and frees what it holds. It may come before the end, and more than once. */
    @Override
    default void close() {}

    /** Each batch as the step changes it, which must leave it some rows. Closing the result closes this reader. */
    default BatchReader map(UnaryOperator<Batch> step) {
        BatchReader rows = this;
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                Batch batch = rows.next();
                return batch == null ? null : step.apply(batch);
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    /** Reads what is left, and closes. */
    default List<Batch> readAll() {
        try (BatchReader reader = this) {
            List<Batch> batches = new ArrayList<>();
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                batches.add(batch);
            }
            return batches;
        }
    }
}
