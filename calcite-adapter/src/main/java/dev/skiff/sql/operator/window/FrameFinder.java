package dev.skiff.sql.operator.window;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFrame.Edge;
import dev.skiff.sql.operator.WindowFrame.Position;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import java.time.Duration;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Finds the frames of a section's rows. */
final class FrameFinder {
    /** Finds one edge of each row's frame. */
    interface EdgeFinder {
        default void add(Batch rows) {}

        int[] find(Places places);
    }

    private interface RowEdge {
        int of(Places places, int i);
    }

    private final WindowFrame frame;
    private final List<DataType> types;
    private final List<SortKey> orderBy;
    private final WindowSection section;
    private final Environment environment;
    private final EdgeFinder starts;
    private final EdgeFinder ends;

    FrameFinder(
            WindowFrame frame,
            List<DataType> types,
            List<SortKey> orderBy,
            WindowSection section,
            Environment environment) {
        this.frame = frame;
        this.types = types;
        this.orderBy = orderBy;
        this.section = section;
        this.environment = environment;
        starts = edge(frame.start(), 0);
        ends = edge(frame.end(), 1);
    }

    /** Sees all the section's rows, in order, before the first frame is asked for. */
    void add(Batch rows) {
        starts.add(rows);
        ends.add(rows);
    }

    Frames find(Places places) {
        int[] from = starts.find(places);
        int[] to = ends.find(places);
        WindowFrame.Exclusion exclusion = frame.exclusion();
        Frames frames = new Frames(places.count(), exclusion == WindowFrame.Exclusion.NO_OTHERS ? 1 : 3);
        for (int i = 0; i < from.length; i++) {
            if (exclusion == WindowFrame.Exclusion.NO_OTHERS) {
                frames.set(i, 0, from[i], to[i]);
                continue;
            }
            int row = places.row(i);
            boolean onlyRow = exclusion == WindowFrame.Exclusion.CURRENT_ROW;
            frames.set(i, 0, from[i], Math.min(to[i], onlyRow ? row : places.peerStart(i)));
            if (exclusion == WindowFrame.Exclusion.TIES && from[i] <= row && row < to[i]) {
                frames.set(i, 1, row, row + 1);
            }
            frames.set(i, 2, Math.max(from[i], onlyRow ? row + 1 : places.peerEnd(i)), to[i]);
        }
        return frames;
    }

    /** The shift is 0 for a start, and 1 for an end, which lies after the row or group that it names. */
    private EdgeFinder edge(Edge edge, int shift) {
        if (edge.position() == Position.UNBOUNDED_PRECEDING) {
            return forEachRow(Places::partitionStart);
        }
        if (edge.position() == Position.UNBOUNDED_FOLLOWING) {
            return forEachRow(Places::partitionEnd);
        }
        Expression offset = edge.offset();
        if (offset != null && frame.unit() == WindowFrame.Unit.RANGE) {
            return byValue(offset, edge.position() == Position.FOLLOWING, shift);
        }
        long steps = offset == null ? 0 : steps(offset);
        long distance = (edge.position() == Position.PRECEDING ? -steps : steps) + shift;
        return frame.unit() == WindowFrame.Unit.ROWS
                ? forEachRow((places, i) -> places.rowAt(i, distance))
                : forEachRow((places, i) -> places.groupStartAt(i, distance));
    }

    private static EdgeFinder forEachRow(RowEdge edge) {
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

    private EdgeFinder byValue(Expression offset, boolean following, int shift) {
        if (orderBy.size() != 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT, "RANGE with an offset needs exactly one expression in ORDER BY");
        }
        SortKey order = orderBy.get(0);
        Expression distance = Expressions.literal(offset.type(), checkedValue(offset));
        return new RangeEdge(order, types.get(order.column()), distance, following, shift, section, environment);
    }
}
