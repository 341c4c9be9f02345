package dev.skiff.sql.pipeline;

import dev.skiff.sql.hash.KeySet;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of one key of a join's build side. A probe row with another value, or with NULL, has no match. */
final class BuildKeys implements DynamicFilter.Test {
    private static final int MAX_LISTED = 1024;

    /** A filter that drops less than one row in so many rests for a while. */
    private static final int WORTHWHILE_SHARE = 5;

    private static final int RESTING_BATCHES = 32;

    private final FlatVector keys;
    private final int restingBatches;
    private @Nullable KeySet set;

    BuildKeys(FlatVector keys) {
        this(keys, RESTING_BATCHES);
    }

    private BuildKeys(FlatVector keys, int restingBatches) {
        this.keys = keys;
        this.restingBatches = restingBatches;
    }

    BuildKeys withoutRest() {
        return new BuildKeys(keys, 0);
    }

    @Override
    public Predicate predicate(Field field) {
        // Statistics of floating-point numbers tell -0.0 from 0.0, and may leave out NaN. A CHAR may be stored padded.
        if (field.type().kind().isNested()
                || Chars.isChar(field.type())
                || field.type().kind().isApproximate()) {
            return Predicate.always();
        }
        if (keys.size() <= MAX_LISTED) {
            List<Object> values = new ArrayList<>();
            for (Object key : keys.toList()) {
                if (key != null) {
                    values.add(asValueOf(field, key));
                }
            }
            return values.isEmpty() ? Predicate.never() : new Predicate.In(field, values);
        }
        int min = -1;
        int max = -1;
        for (int row = 0; row < keys.size(); row++) {
            if (!keys.isNull(row)) {
                max = max < 0 || keys.compare(row, keys, max) > 0 ? row : max;
                min = min < 0 || (max != row && keys.compare(row, keys, min) < 0) ? row : min;
            }
        }
        return min < 0
                ? Predicate.never()
                : Predicate.and(
                        compare(field, Predicate.Operator.GREATER_OR_EQUAL, min),
                        compare(field, Predicate.Operator.LESS_OR_EQUAL, max));
    }

    private Predicate compare(Field field, Predicate.Operator operator, int row) {
        return new Predicate.Comparison(field, operator, asValueOf(field, Objects.requireNonNull(keys.getObject(row))));
    }

    /** The field may be an integer that was widened for the join. A key out of its range then stands at the edge. */
    private static Object asValueOf(Field field, Object key) {
        TypeKind kind = field.type().kind();
        if (!kind.isInteger() || field.type().layout() == Layout.LONG) {
            return key;
        }
        long max =
                kind == TypeKind.INT ? Integer.MAX_VALUE : kind == TypeKind.SMALLINT ? Short.MAX_VALUE : Byte.MAX_VALUE;
        return (int) Math.max(-max - 1, Math.min(max, ((Number) key).longValue()));
    }

    @Override
    public RowFilter rowFilter(int position, TaskContext context) {
        return new RowFilter() {
            private @Nullable KeySelector selector;
            private int resting;

            @Override
            public List<Integer> columns() {
                return List.of(position);
            }

            @Override
            public int select(Batch batch, int[] passed) {
                int size = batch.size();
                if (resting > 0) {
                    resting--;
                    for (int row = 0; row < size; row++) {
                        passed[row] = row;
                    }
                    return size;
                }
                if (selector == null) {
                    selector = new KeySelector(set(), context);
                }
                int count = selector.select(batch.column(0), passed);
                resting = size - count < size / WORTHWHILE_SHARE ? restingBatches : 0;
                return count;
            }
        };
    }

    private synchronized KeySet set() {
        if (set == null) {
            set = KeySet.of(keys);
        }
        return set;
    }

    @Override
    public String toString() {
        return "among " + keys.size() + " join keys";
    }
}
