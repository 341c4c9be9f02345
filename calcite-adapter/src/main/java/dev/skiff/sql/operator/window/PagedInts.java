package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.IntVector;
import java.util.Arrays;
import java.util.List;

/** {@link PagedRows} of one number each. */
final class PagedInts {
    private final PagedRows rows;

    /** The page that was read last, and the indexes that it has. */
    private int[] page = {};

    private int pageStart;
    private int pageEnd;

    PagedInts(BatchStore store, TaskContext context) {
        rows = new PagedRows(List.of(SimpleType.INT), store, context);
    }

    void add(int[] values, int count) {
        rows.add(Batch.of(OutputColumns.ofInts(values, count)));
    }

    int size() {
        return rows.size();
    }

    int get(int index) {
        if (index < pageStart || index >= pageEnd) {
            IntVector values = (IntVector) rows.pageOf(index).column(0);
            page = values.values();
            pageStart = index - rows.placeInPage(index);
            pageEnd = pageStart + values.size();
        }
        return page[index - pageStart];
    }

    int[] range(int from, int count) {
        int[] values = new int[count];
        Arrays.setAll(values, i -> get(from + i));
        return values;
    }
}
