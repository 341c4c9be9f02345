package dev.skiff.sql.operator;

import dev.skiff.sql.expression.Expression;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees for each row. */
public record WindowFrame(Unit unit, Edge start, Edge end, Exclusion exclusion) {
    /** SQL's default; without ORDER BY all rows are peers, so it is the whole partition. */
    public static final WindowFrame DEFAULT =
            new WindowFrame(Unit.RANGE, Edge.FIRST, Edge.CURRENT, Exclusion.NO_OTHERS);

    /** What an offset counts. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** Where an edge lies. */
    public enum Position {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /** The rows that EXCLUDE takes out. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /**
     * One end of a frame.
     *
     * @param offset for PRECEDING and FOLLOWING, an expression without columns: a number, or for RANGE whatever can be
     *     added to the one column of ORDER BY
     */
    public record Edge(Position position, @Nullable Expression offset) {
        public static final Edge FIRST = new Edge(Position.UNBOUNDED_PRECEDING, null);
        public static final Edge CURRENT = new Edge(Position.CURRENT_ROW, null);
        public static final Edge LAST = new Edge(Position.UNBOUNDED_FOLLOWING, null);

        @Override
        public String toString() {
            return (offset == null ? "" : offset + " ") + position.name().replace('_', ' ');
        }
    }

    @Override
    public String toString() {
        return unit + " BETWEEN " + start + " AND " + end
                + (exclusion == Exclusion.NO_OTHERS
                        ? ""
                        : " EXCLUDE " + exclusion.name().replace('_', ' '));
    }
}
