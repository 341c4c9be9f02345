package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value of a join's build rows, as longs that have its order, and the means to place probe values among them. */
final class RangeAxis {
    /** The build values in order, if their type has no longs of its own. A value's long is then its rank. */
    private final @Nullable BytesVector sorted;

    RangeAxis(FlatVector values, TaskContext context) {
        Layout layout = values.type().layout();
        if (layout == Layout.INT || layout == Layout.LONG || layout == Layout.DOUBLE) {
            sorted = null;
        } else {
            BytesVector encoded = encode(values);
            sorted = (BytesVector) encoded.gather(RowSorter.order(Batch.of(encoded), context), encoded.size());
        }
    }

    /** A long for each row, which the caller must not change. That of a NULL means nothing. */
    long[] words(FlatVector values, TaskContext context) {
        if (sorted == null) {
            return NormalizedKeys.orderedWords(values);
        }
        BytesVector encoded = encode(values);
        long[] words = new long[values.size()];
        for (int row = 0; row < words.length; row++) {
            context.checkCancelled();
            int low = 0;
            int high = sorted.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (sorted.compare(middle, encoded, row) < 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            // The even numbers are for what lies between two build values.
            words[row] = 2L * low + (low < sorted.size() && sorted.compare(low, encoded, row) == 0 ? 1 : 0);
        }
        return words;
    }

    long retainedBytes() {
        return sorted == null ? 0 : sorted.retainedBytes();
    }

    private static BytesVector encode(FlatVector values) {
        return NormalizedKeys.encode(Batch.of(values), List.of(SortKey.ascending(0)));
    }
}
