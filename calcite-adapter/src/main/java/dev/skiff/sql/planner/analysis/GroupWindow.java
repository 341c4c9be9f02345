package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Flink's older form of the {@link TimeWindows}: {@code GROUP BY TUMBLE(time, size)}, with {@code TUMBLE_START} and the like. The
 * rows that pass WHERE get their windows' bounds, which become keys.
 *
 * @param bounds the columns for each of {@link #BOUNDS}
 */
record GroupWindow(SqlCall call, FromResolver.From from, List<Column> bounds) {
    private static final List<String> BOUNDS = List.of("start", "end", "rowtime");
    private static final Pattern FUNCTION = Pattern.compile("(tumble|hop|session)(?:_(start|end|rowtime))?");

    /** Adds the SELECT's FROM and WHERE to the block. Null, and nothing is added, unless it groups by a window. */
    static @Nullable GroupWindow resolve(Analysis analysis, Block block, SqlSelect select, Scope outer) {
        List<SqlNode> keys = select.getGroup() == null ? List.of() : select.getGroup();
        List<SqlNode> windows = keys.stream().filter(GroupWindow::isWindow).toList();
        if (windows.isEmpty() || select.getFrom() == null) {
            return null;
        }
        SqlCall call = (SqlCall) windows.get(0);
        if (windows.size() > 1) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, windows.get(1), "GROUP BY can have only one window");
        }
        TimeWindows.Shape shape =
                TimeWindows.Shape.find(call.getOperator().getName()).orElseThrow();
        List<SqlNode> others = keys.stream().filter(key -> !isWindow(key)).toList();
        if (shape == TimeWindows.Shape.SESSION && others.stream().anyMatch(SqlNumericLiteral.class::isInstance)) {
            throw new QueryError(ErrorCode.UNSUPPORTED, call, "Beside SESSION, name each key in place of its position");
        }
        FromResolver.Planned rows = FromResolver.plan(analysis, select.getFrom(), select.getWhere(), outer, outer);
        PlannedQuery windowed = new TimeWindows(analysis, outer, shape, call).forGroups(rows, others);
        List<Column> columns = windowed.columns();
        return new GroupWindow(
                call,
                FromResolver.through(block, windowed, rows.query().columns(), rows.ranges(), rows.columns()),
                columns.subList(columns.size() - BOUNDS.size(), columns.size()));
    }

    static boolean isWindow(SqlNode node) {
        Matcher name = node instanceof SqlCall call ? parts(call) : null;
        return name != null && name.group(2) == null;
    }

    /** Whether this is a window, or a bound of one. */
    static boolean isCalled(SqlCall call) {
        return parts(call) != null;
    }

    /** The value of a call that {@link #isCalled} accepts, anywhere but as a key. */
    static Term bound(SqlCall call, Block block) {
        Matcher name = Objects.requireNonNull(parts(call));
        String shape = name.group(1).toUpperCase(Locale.ROOT);
        if (name.group(2) == null) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    call,
                    shape + " must be in FROM, or a key of its own in GROUP BY; " + shape + "_START gives its start");
        }
        GroupWindow window = block.groupWindow;
        if (window == null
                || !window.call.getOperator().getName().equalsIgnoreCase(shape)
                || !SqlNode.equalDeep(window.call.getOperandList(), call.getOperandList(), Litmus.IGNORE)) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    call,
                    name.group().toUpperCase(Locale.ROOT) + " needs GROUP BY " + shape + ", with the same arguments");
        }
        return block.term(window.bounds.get(BOUNDS.indexOf(name.group(2))), call);
    }

    /** What the window stands for in GROUP BY. */
    List<Term> keys(Block block) {
        return Plans.each(bounds, bound -> block.term(bound, call));
    }

    private static @Nullable Matcher parts(SqlCall call) {
        Matcher name = FUNCTION.matcher(call.getOperator().getName().toLowerCase(Locale.ROOT));
        return name.matches() ? name : null;
    }
}
