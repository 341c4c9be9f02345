package dev.skiff.sql.pipeline;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import org.jspecify.annotations.Nullable;

/** OFFSET and LIMIT. It stops its input as soon as it has the last row, not only when it is asked for more. */
final class LimitReader implements BatchReader {
    private final BatchReader input;
    private final RunScope inputScope;
    private long skip;
    private long take;

    LimitReader(BatchReader input, long skip, long take, RunScope inputScope) {
        this.input = input;
        this.skip = skip;
        this.take = take;
        this.inputScope = inputScope;
    }

    @Override
    public @Nullable Batch next() {
        for (Batch batch = take == 0 ? null : input.next(); batch != null; batch = input.next()) {
            int from = (int) Math.min(skip, batch.size());
            int count = (int) Math.min(take, batch.size() - from);
            skip -= from;
            take -= count;
            if (take == 0) {
                close();
            }
            if (count > 0) {
                return batch.slice(from, count);
            }
        }
        return null;
    }

    @Override
    public void close() {
        inputScope.close();
    }
}
