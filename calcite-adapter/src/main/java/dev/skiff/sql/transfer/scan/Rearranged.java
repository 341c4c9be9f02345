package dev.skiff.sql.transfer.scan;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The same rows with other columns. */
record Rearranged(BatchReader rows, Function<Batch, List<Vector>> columns) implements BatchReader {
    @Override
    public @Nullable Batch next() {
        Batch batch = rows.next();
        return batch == null ? null : new Batch(columns.apply(batch), batch.size());
    }

    @Override
    public void close() {
        rows.close();
    }
}
