package dev.skiff.sql.operator.window;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.sort.Cutoff;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.Objects;

/** An edge of a RANGE frame that has an offset. It is found by walking from where it was for the row before. */
final class RangeEdge implements FrameFinder.EdgeFinder {
    /** A time plus an interval wraps around midnight; a frame must not. */
    private static final DataType TIME_AS_TIMESTAMP = new TimestampType(TimestampType.MAX_PRECISION, false);

    private final SortKey order;
    private final int shift;
    private final Evaluator toKeys;
    private final Evaluator toTargets;
    private final PagedRows keys;
    private int edge;

    /** With the shift 0 the edge is the first row that does not sort before the target; with 1, that sorts after it. */
    RangeEdge(
            SortKey order,
            DataType type,
            Expression distance,
            boolean following,
            int shift,
            WindowSection section,
            Environment environment) {
        this.order = order;
        this.shift = shift;
        DataType keyType = type.kind() == TypeKind.TIME ? TIME_AS_TIMESTAMP : type;
        Expression key = Expressions.cast(Expressions.column(0, keyType), roomyType(keyType));
        Expression moved = Expressions.call(following != order.descending() ? "+" : "-", key, distance);
        DataType common = Objects.requireNonNullElse(TypeRules.commonType(key.type(), moved.type()), moved.type());
        toKeys = Evaluator.of(Expressions.cast(key, common), environment);
        toTargets = Evaluator.of(Expressions.cast(moved, common), environment);
        keys = section.newRows(List.of(common));
    }

    @Override
    public void add(Batch rows) {
        keys.add(Batch.of(toKeys.evaluate(orderColumn(rows))));
    }

    @Override
    public int[] find(Places places) {
        FlatVector targets = toTargets.evaluate(orderColumn(places.rows())).flatten();
        int[] edges = new int[places.count()];
        for (int i = 0; i < edges.length; i++) {
            edge = Math.max(places.partitionStart(i), Math.min(places.partitionEnd(i), edge));
            // Adding months can move a later row's target back, at the end of a short month.
            while (edge > places.partitionStart(i) && !liesBefore(edge - 1, targets, i)) {
                edge--;
            }
            while (edge < places.partitionEnd(i) && liesBefore(edge, targets, i)) {
                edge++;
            }
            edges[i] = edge;
        }
        return edges;
    }

    private boolean liesBefore(int row, FlatVector targets, int i) {
        return Cutoff.compare(keys.pageOf(row).column(0).flatten(), keys.placeInPage(row), targets, i, order) < shift;
    }

    private Batch orderColumn(Batch rows) {
        Vector column = rows.column(order.column());
        if (column.type().kind() != TypeKind.TIME) {
            return Batch.of(column);
        }
        LongVector times = (LongVector) column.flatten();
        long[] words = new long[2 * times.size()];
        for (int row = 0; row < times.size(); row++) {
            words[2 * row] = times.isNull(row) ? 0 : times.get(row);
        }
        return Batch.of(new Int128Vector(TIME_AS_TIMESTAMP, words, times.validity(), times.size()));
    }

    /** Integers are widened, so that an offset may reach past the ends of their type. */
    private static DataType roomyType(DataType key) {
        TypeKind kind = key.kind();
        if (!kind.isNumeric() && !kind.isTimestamp() && !kind.isInterval() && kind != TypeKind.DATE) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    "RANGE with an offset needs an ORDER BY of numbers, dates or times, not of " + key);
        }
        if (kind == TypeKind.BIGINT) {
            return new DecimalType(19, 0);
        }
        return kind.isInteger() ? SimpleType.BIGINT : key;
    }
}
