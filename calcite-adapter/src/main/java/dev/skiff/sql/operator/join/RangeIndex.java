package dev.skiff.sql.operator.join;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows the build rows of a key to those that pass a join's inequalities. The rows are sorted by one value, so that its
 * bounds are two binary searches; a {@link MaxTree} then passes over the rows that fail a bound on a second value, such
 * as the other end of an interval. The join still tests its whole condition on the pairs that are left.
 */
final class RangeIndex {
    /** About what making the index takes. */
    static final int BYTES_PER_ROW = 80;

    /** To test so many rows of a key is as quick as to search them. */
    static final int FEW_ROWS = 32;

    /** On the value that the rows are sorted by. */
    private final List<RangeBound> bounds;

    private final @Nullable RangeBound second;
    private final RangeAxis axis;
    private final RangeAxis secondAxis;
    private final long[] sortedWords;
    private final MaxTree tree;

    private RangeIndex(List<RangeBound> all, Batch rows, int[] starts, int[] byKey, Environment environment) {
        TaskContext context = environment.context();
        RangeBound first = all.stream()
                .max(Comparator.comparingInt(bound -> closeness(bound, all)))
                .orElseThrow();
        bounds = all.stream()
                .filter(bound -> bound.build().equals(first.build()))
                .toList();
        second = all.stream()
                .filter(bound -> !bounds.contains(bound))
                .max(Comparator.comparing(bound -> bound.probe().equals(first.probe())))
                .orElse(null);
        FlatVector values = evaluate(first.build(), rows, environment);
        FlatVector others = second == null ? values : evaluate(second.build(), rows, environment);
        axis = new RangeAxis(values, context);
        secondAxis = second == null ? axis : new RangeAxis(others, context);
        long[] words = axis.words(values, context);
        long[] otherWords = second == null ? words : secondAxis.words(others, context);
        sortLargeKeys(words, starts, byKey, context);
        sortedWords = new long[byKey.length];
        long[] leaves = new long[byKey.length];
        for (int place = 0; place < byKey.length; place++) {
            int row = byKey[place];
            sortedWords[place] = words[row];
            leaves[place] = values.isNull(row) || others.isNull(row) ? MaxTree.NONE : leaf(otherWords[row], false);
        }
        tree = new MaxTree(leaves);
    }

    /** Reorders the rows of each key. Null if the join has no use for an index. */
    static @Nullable RangeIndex of(JoinSpec spec, Batch rows, int[] starts, int[] byKey) {
        boolean large = IntStream.range(1, starts.length).anyMatch(id -> starts[id] - starts[id - 1] > FEW_ROWS);
        List<RangeBound> bounds = large ? spec.rangeBounds() : List.of();
        return bounds.isEmpty()
                ? null
                : unlessInvalid(() -> new RangeIndex(bounds, rows, starts, byKey, spec.environment()));
    }

    /** A bound may fail for a row that another condition keeps from it. Only the test of the pairs may report that. */
    private static <T> @Nullable T unlessInvalid(Supplier<T> work) {
        try {
            return work.get();
        } catch (SkiffException e) {
            if (e.code().blamesValue() || e.code() == ErrorCode.LIMIT_EXCEEDED) {
                return null;
            }
            throw e;
        }
    }

    /** A value between two bounds leaves the fewest rows, and next to that an interval around one value. */
    private static int closeness(RangeBound bound, List<RangeBound> all) {
        return all.stream()
                .filter(other -> other.above() != bound.above())
                .mapToInt(other ->
                        other.build().equals(bound.build()) ? 2 : other.probe().equals(bound.probe()) ? 1 : 0)
                .max()
                .orElse(0);
    }

    private static FlatVector evaluate(Expression value, Batch rows, Environment environment) {
        if (value instanceof Expression.Column column) {
            return rows.column(column.index()).flatten();
        }
        Evaluator evaluator = Evaluator.of(value, environment);
        List<Vector> parts = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += environment.context().batchSize()) {
            environment.context().checkCancelled();
            parts.add(evaluator.evaluate(
                    rows.slice(from, Math.min(environment.context().batchSize(), rows.size() - from))));
        }
        return Vector.concat(value.type(), parts).flatten();
    }

    private static void sortLargeKeys(long[] words, int[] starts, int[] byKey, TaskContext context) {
        int[] places = new int[byKey.length];
        int[] ids = new int[byKey.length];
        long[] values = new long[byKey.length];
        int count = 0;
        for (int id = 0; id + 1 < starts.length; id++) {
            for (int place = starts[id]; starts[id + 1] - starts[id] > FEW_ROWS && place < starts[id + 1]; place++) {
                places[count] = place;
                ids[count] = id;
                values[count++] = words[byKey[place]];
            }
        }
        int[] rows = RowSorter.order(
                Batch.of(OutputColumns.ofInts(ids, count), new LongVector(SimpleType.BIGINT, values, null, count)),
                context);
        for (int i = 0; i < count; i++) {
            rows[i] = byKey[places[rows[i]]];
        }
        for (int i = 0; i < count; i++) {
            byKey[places[i]] = rows[i];
        }
    }

    /** The tree's number for a second value, or the least that passes it as a bound. A greater one is likelier to pass. */
    private long leaf(long word, boolean strict) {
        long directed = second == null ? 0 : second.above() ? word : ~word;
        return Math.max(MaxTree.NONE + 1, strict && directed < Long.MAX_VALUE ? directed + 1 : directed);
    }

    /**
     * Narrows the places {@code from} up to {@code to} of each probe row, which are at first those of its key.
     *
     * @return each row's threshold for the {@link #tree}; null if nothing could be narrowed
     */
    long @Nullable [] narrow(Batch probe, int[] from, int[] to, Environment environment) {
        List<RangeBound> all =
                Stream.concat(bounds.stream(), Stream.ofNullable(second)).toList();
        List<FlatVector> limits = unlessInvalid(() -> all.stream()
                .map(bound -> evaluate(bound.probe(), probe, environment))
                .toList());
        if (limits == null) {
            return null;
        }
        boolean[] sorted = new boolean[from.length];
        for (int row = 0; row < from.length; row++) {
            sorted[row] = to[row] - from[row] > FEW_ROWS;
        }
        long[] least = new long[from.length];
        for (int i = 0; i < all.size(); i++) {
            RangeBound bound = all.get(i);
            FlatVector limit = limits.get(i);
            long[] words = (i < bounds.size() ? axis : secondAxis).words(limit, environment.context());
            for (int row = 0; row < from.length; row++) {
                if (limit.isNull(row)) {
                    to[row] = from[row];
                } else if (i == bounds.size()) {
                    least[row] = leaf(words[row], bound.strict());
                } else if (sorted[row]) {
                    int edge = search(from[row], to[row], words[row], bound.above() == bound.strict());
                    (bound.above() ? from : to)[row] = edge;
                }
            }
        }
        return least;
    }

    /** The first place whose word is not below this one, or the first whose word is above it. */
    private int search(int from, int to, long word, boolean above) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sortedWords[middle] < word || (above && sortedWords[middle] == word)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    MaxTree tree() {
        return tree;
    }

    long retainedBytes() {
        return 17L * sortedWords.length + axis.retainedBytes() + (second == null ? 0 : secondAxis.retainedBytes());
    }
}
