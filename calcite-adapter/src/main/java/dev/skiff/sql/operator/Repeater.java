package dev.skiff.sql.operator;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Returns each row, without its last column, as often as that BIGINT column says. */
public final class Repeater implements BatchReader {
    private final BatchReader input;
    private final TaskContext context;
    private Batch batch = new Batch(List.of(), 0);
    private long[] times = {};
    private int row;
    private long done;

    public Repeater(BatchReader input, TaskContext context) {
        this.input = input;
        this.context = context;
    }

    @Override
    public @Nullable Batch next() {
        int[] rows = new int[context.batchSize()];
        int count = 0;
        while (count == 0) {
            context.checkCancelled();
            if (row == batch.size()) {
                Batch next = input.next();
                if (next == null) {
                    return null;
                }
                times = OutputColumns.longs(next.column(next.columnCount() - 1));
                batch = next.project(OutputColumns.range(0, next.columnCount() - 1));
                row = 0;
            }
            while (row < batch.size() && count < rows.length) {
                if (done++ < times[row]) {
                    rows[count++] = row;
                } else {
                    row++;
                    done = 0;
                }
            }
        }
        return OutputColumns.pick(batch, rows, count);
    }
}
