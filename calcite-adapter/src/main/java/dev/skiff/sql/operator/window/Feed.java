package dev.skiff.sql.operator.window;

import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;

/** Hands ranges of some rows, each for a group, to an accumulator in batches. */
final class Feed {
    /** It must not keep the array. */
    interface Target {
        void accept(int[] groups, Batch rows);
    }

    private final PagedRows source;
    private final Target target;
    private final TaskContext context;
    private final int[] groups;
    private final int[] rows;
    private int count;

    Feed(PagedRows source, Target target, TaskContext context) {
        this.source = source;
        this.target = target;
        this.context = context;
        groups = new int[context.batchSize()];
        rows = new int[context.batchSize()];
    }

    void add(int group, int from, int to) {
        for (int row = from; row < to; row++) {
            groups[count] = group;
            rows[count++] = row;
            if (count == rows.length) {
                flush();
            }
        }
    }

    void flush() {
        context.checkCancelled();
        if (count > 0) {
            target.accept(groups, source.gather(rows, count));
            count = 0;
        }
    }
}
