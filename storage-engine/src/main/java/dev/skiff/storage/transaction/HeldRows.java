package dev.skiff.storage.transaction;

import dev.skiff.storage.fs.RowSpool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.WriteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Rows that are set aside until the end of a statement, in temporary files if they are many. */
final class HeldRows implements AutoCloseable {
    private final RowType columns;
    private final TaskContext context;

    private final WriteBuffer buffer;
    private final List<RowSpool> spools = new ArrayList<>();

    HeldRows(RowType columns, TaskContext context) {
        this.columns = columns;
        this.context = context;
        this.buffer =
                new WriteBuffer(context.memory(), Math.min(context.memory().limit() / 16, 64 << 20));
    }

    void add(Batch rows) {
        buffer.add(rows);
        if (buffer.isFull()) {
            spools.add(RowSpool.of(BatchReader.of(List.of(buffer.rows(context))), context));
            buffer.close();
        }
    }

    boolean isEmpty() {
        return spools.isEmpty() && buffer.isEmpty();
    }

    /** Gives the rows in batches that are as large as memory allows. */
    void forEach(Consumer<Batch> action) {
        spools.forEach(spool ->
                action.accept(Batch.concat(columns.types(), spool.read().readAll())));
        if (!buffer.isEmpty()) {
            action.accept(buffer.rows(context));
        }
    }

    @Override
    public void close() {
        buffer.close();
        spools.forEach(RowSpool::close);
    }
}
