package dev.skiff.sql.adapter;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.runtime.FlatLists;
import org.jspecify.annotations.Nullable;

/** A scan's batches as Calcite's rows. The scan is open from the first row to the last, a failure or {@link #close}. */
final class ScanRows implements Enumerator<@Nullable Object> {
    /** One value of each row. */
    interface Column {
        @Nullable
        Object get(Batch batch, int row);
    }

    private static final Batch NO_ROWS = new Batch(List.of(), 0);

    private final Supplier<BatchReader> scan;
    private final List<Column> columns;
    private final @Nullable AtomicBoolean cancelled;
    private final AtomicReference<@Nullable BatchReader> open = new AtomicReference<>();
    private volatile boolean ended;
    private Batch batch = NO_ROWS;
    private int next;
    private @Nullable Object current;

    ScanRows(Supplier<BatchReader> scan, List<Column> columns, @Nullable AtomicBoolean cancelled) {
        this.scan = scan;
        this.columns = columns;
        this.cancelled = cancelled;
    }

    @Override
    public boolean moveNext() {
        boolean moved = false;
        try {
            moved = advance();
            return moved;
        } finally {
            if (!moved) {
                close();
            }
        }
    }

    private boolean advance() {
        // Calcite may spend long on each row, so the scan's own look at every batch is not enough.
        if (cancelled != null && cancelled.get()) {
            throw new SkiffException(ErrorCode.CANCELLED, "The statement was cancelled");
        }
        while (!ended && next == batch.size()) {
            Batch more = reader().next();
            if (more == null) {
                return false;
            }
            batch = more;
            next = 0;
        }
        if (ended) {
            return false;
        }
        current = row(next++);
        return true;
    }

    private BatchReader reader() {
        BatchReader reader = open.get();
        if (reader == null) {
            reader = scan.get();
            open.set(reader);
        }
        return reader;
    }

    private @Nullable Object row(int row) {
        if (columns.size() <= 1) {
            return columns.isEmpty() ? FlatLists.of() : columns.get(0).get(batch, row);
        }
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = columns.get(i).get(batch, row);
        }
        return values;
    }

    @Override
    public @Nullable Object current() {
        return current;
    }

    @Override
    public void reset() {
        close();
        ended = false;
        batch = NO_ROWS;
        next = 0;
    }

    @Override
    public void close() {
        ended = true;
        BatchReader reader = open.getAndSet(null);
        if (reader != null) {
            reader.close();
        }
    }
}
