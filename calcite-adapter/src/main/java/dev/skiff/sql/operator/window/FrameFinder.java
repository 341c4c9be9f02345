package dev.skiff.sql.operator.window;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.Environment;
import dev.skiff.sql.function.TypeRules;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Frame;
import dev.skiff.sql.operator.Frame.Edge;
import dev.skiff.sql.operator.Frame.Position;
import dev.skiff.sql.operator.sort.Cutoff;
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
import java.time.Duration;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;

/** Finds the frames of a section's rows. */
final class FrameFinder {
    private interface RowEdge {
        int of(Places places, int i);
    }

    private final Frame frame;
    private final Batch rows;
    private final List<SortKey> orderBy;
    private final Environment environment;
    private final Function<Places, int[]> starts;
    private final Function<Places, int[]> ends;

    FrameFinder(Frame frame, Batch rows, List<SortKey> orderBy, Environment environment) {
        this.frame = frame;
        this.rows = rows;
        this.orderBy = orderBy;
        this.environment = environment;
        starts = edge(frame.start(), 0);
        ends = edge(frame.end(), 1);
    }

    static boolean readsOrderColumn(Frame frame) {
        return frame.unit() == Frame.Unit.RANGE
                && (frame.start().offset() != null || frame.end().offset() != null);
    }

    Frames find(Places places) {
        int[] from = starts.apply(places);
        int[] to = ends.apply(places);
        Frame.Exclusion exclusion = frame.exclusion();
        Frames frames = new Frames(places.count(), exclusion == Frame.Exclusion.NO_OTHERS ? 1 : 3);
        for (int i = 0; i < from.length; i++) {
            if (exclusion == Frame.Exclusion.NO_OTHERS) {
                frames.set(i, 0, from[i], to[i]);
                continue;
            }
            int row = places.row(i);
            boolean onlyRow = exclusion == Frame.Exclusion.CURRENT_ROW;
            frames.set(i, 0, from[i], Math.min(to[i], onlyRow ? row : places.peerStart(i)));
            if (exclusion == Frame.Exclusion.TIES && from[i] <= row && row < to[i]) {
                frames.set(i, 1, row, row + 1);
            }
            frames.set(i, 2, Math.max(from[i], onlyRow ? row + 1 : places.peerEnd(i)), to[i]);
        }
        return frames;
    }

    /** The shift is 0 for a start, and 1 for an end, which lies after the row or group that it names. */
    private Function<Places, int[]> edge(Edge edge, int shift) {
        if (edge.position() == Position.UNBOUNDED_PRECEDING) {
            return forEachRow(Places::partitionStart);
        }
        if (edge.position() == Position.UNBOUNDED_FOLLOWING) {
            return forEachRow(Places::partitionEnd);
        }
        Expression offset = edge.offset();
        if (offset != null && frame.unit() == Frame.Unit.RANGE) {
            return byValue(offset, edge.position() == Position.FOLLOWING, shift);
        }
        long steps = offset == null ? 0 : steps(offset);
        long distance = (edge.position() == Position.PRECEDING ? -steps : steps) + shift;
        return frame.unit() == Frame.Unit.ROWS
                ? forEachRow((places, i) -> places.rowAt(i, distance))
                : forEachRow((places, i) -> places.groupStartAt(i, distance));
    }

    private static Function<Places, int[]> forEachRow(RowEdge edge) {
        return places -> {
            int[] edges = new int[places.count()];
            Arrays.setAll(edges, i -> edge.of(places, i));
            return edges;
        };
    }

    private long steps(Expression offset) {
        Object steps = checkedValue(Expressions.cast(offset, SimpleType.BIGINT));
        return Math.min((Long) steps, Integer.MAX_VALUE);
    }

    private Object checkedValue(Expression offset) {
        Object value = Evaluator.constant(offset, environment).getObject(0);
        if (value == null
                || (value instanceof Number number && !(number.doubleValue() >= 0))
                || (value instanceof Duration duration && duration.isNegative())
                || (value instanceof Period period && period.toTotalMonths() < 0)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The offset of a window frame must not be negative or NULL, but it is "
                            + Objects.toString(value, "NULL"));
        }
        return value;
    }

    private Function<Places, int[]> byValue(Expression offset, boolean following, int shift) {
        if (orderBy.size() != 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT, "RANGE with an offset needs exactly one expression in ORDER BY");
        }
        SortKey order = orderBy.get(0);
        Batch column = Batch.of(timeAsTimestamp(rows.column(order.column())));
        DataType keyType = column.column(0).type();
        Expression key = Expressions.cast(Expressions.column(0, keyType), roomyType(keyType));
        Expression distance = Expressions.literal(offset.type(), checkedValue(offset));
        Expression moved = Expressions.call(following != order.descending() ? "+" : "-", key, distance);
        DataType common = Objects.requireNonNullElse(TypeRules.commonType(key.type(), moved.type()), moved.type());

        FlatVector keys = Evaluator.of(Expressions.cast(key, common), environment)
                .evaluate(column)
                .flatten();
        Evaluator targets = Evaluator.of(Expressions.cast(moved, common), environment);
        return places -> {
            FlatVector values = targets.evaluate(column.slice(places.row(0), places.count()))
                    .flatten();
            IntBinaryOperator compare = (row, i) -> Cutoff.compare(keys, row, values, i, order);
            int[] edges = new int[places.count()];
            Arrays.setAll(edges, i -> firstRowPast(places, i, compare, shift));
            return edges;
        };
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

    /** A time plus an interval wraps around midnight; a frame must not. */
    private static Vector timeAsTimestamp(Vector column) {
        if (column.type().kind() != TypeKind.TIME) {
            return column;
        }
        LongVector times = (LongVector) column.flatten();
        long[] words = new long[2 * times.size()];
        for (int row = 0; row < times.size(); row++) {
            words[2 * row] = times.isNull(row) ? 0 : times.get(row);
        }
        return new Int128Vector(
                new TimestampType(TimestampType.MAX_PRECISION, false), words, times.validity(), times.size());
    }

    /** The first row of the partition that does not sort before the target, or with a shift, that sorts after it. */
    private static int firstRowPast(Places places, int i, IntBinaryOperator compare, int shift) {
        int low = places.partitionStart(i);
        int high = places.partitionEnd(i);
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare.applyAsInt(middle, i) < shift) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
