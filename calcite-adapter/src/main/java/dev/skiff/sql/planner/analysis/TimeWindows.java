package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Plans Flink's table functions that put rows into windows of time. As there, windows are counted in milliseconds of
 * the wall clock since 1970, and a row without a time is in none.
 */
final class TimeWindows {
    /** The functions. */
    enum Shape {
        TUMBLE("data timecol size offset"),
        HOP("data timecol slide size offset"),
        CUMULATE("data timecol step size offset"),
        SESSION("data timecol gap");

        private final String parameters;

        Shape(String parameters) {
            this.parameters = parameters;
        }

        static Optional<Shape> find(String name) {
            return Stream.of(values())
                    .filter(shape -> shape.name().equalsIgnoreCase(name))
                    .findFirst();
        }
    }

    /** More than a week in steps of a second. */
    private static final long MAX_WINDOWS_PER_ROW = 1_000_000;

    private static final TimestampType WALL_CLOCK = new TimestampType(3, false);
    private static final WindowFrame FROM_HERE = new WindowFrame(
            WindowFrame.Unit.RANGE, WindowFrame.Edge.CURRENT, WindowFrame.Edge.LAST, WindowFrame.Exclusion.NO_OTHERS);

    /** A window's first millisecond, and the one after its last. */
    private record Bounds(Expression start, Expression end) {}

    private final Analysis analysis;
    private final Scope outer;
    private final Shape shape;
    private final SqlCall call;
    private final Map<String, SqlNode> arguments = new HashMap<>();
    private Plan plan = Plan.oneRow();
    private List<String> parameters;

    TimeWindows(Analysis analysis, Scope outer, Shape shape, SqlCall call) {
        this.analysis = analysis;
        this.outer = outer;
        this.shape = shape;
        this.call = call;
        parameters = List.of(shape.parameters.split(" ", -1));
    }

    PlannedQuery resolve() {
        nameArguments();
        SqlNode data = required("data");
        List<SqlNode> keys = List.of();
        if (data.getKind() == SqlKind.SET_SEMANTICS_TABLE && data instanceof SqlCall partitioned) {
            if (shape != Shape.SESSION || !partitioned.<SqlNodeList>operand(2).isEmpty()) {
                throw misuse(data, "Only SESSION takes PARTITION BY, and none takes ORDER BY");
            }
            keys = partitioned.<SqlNodeList>operand(1);
            data = partitioned.operand(0);
        }
        if (!data.isA(SqlKind.QUERY)) {
            throw misuse(data, "Write the data as TABLE name, or as a query in parentheses");
        }
        PlannedQuery rows = analysis.queries.resolve(data, outer, List.of());
        List<Named> columns = named(rows);
        return withBounds(
                rows, outer.enter(List.of(new Scope.Range(null, null, columns)), columns), timeColumn(), keys);
    }

    /** For a {@link GroupWindow}, whose call has no data, and any expression as its time. */
    PlannedQuery forGroups(FromResolver.Planned rows, List<SqlNode> keys) {
        parameters = parameters.subList(1, parameters.size());
        nameArguments();
        return withBounds(rows.query(), outer.enter(rows.ranges(), rows.columns()), required("timecol"), keys);
    }

    private static List<Named> named(PlannedQuery rows) {
        List<Named> columns = new ArrayList<>();
        rows.columns().forEach(column -> columns.add(new Named(rows.labels().get(columns.size()), column, false)));
        return columns;
    }

    private PlannedQuery withBounds(PlannedQuery rows, Scope scope, SqlNode timeColumn, List<SqlNode> keys) {
        List<Named> columns = named(rows);
        ExpressionResolver names = new ExpressionResolver(analysis, scope);
        Expression time = names.known(timeColumn, "The time");
        if (!(time.type() instanceof TimestampType type)) {
            throw misuse(timeColumn, "The time must be a timestamp, not " + time.type());
        }
        plan = Plans.filter(rows.plan(), List.of(Expressions.isNotNull(time)));
        Column millis = compute(Expressions.call("epoch_ms", Expressions.cast(time, WALL_CLOCK)));
        Bounds bounds = switch (shape) {
            case TUMBLE -> tumble(millis);
            case HOP -> hop(millis);
            case CUMULATE -> cumulate(millis);
            case SESSION -> session(millis, Plans.each(keys, key -> names.known(key, "A key")));
        };
        Expression last = timestamp(Expressions.call("-", bounds.end(), number(1)));
        columns.add(new Named("window_start", timestamp(bounds.start()), false));
        columns.add(new Named("window_end", timestamp(bounds.end()), false));
        columns.add(new Named("window_time", Expressions.cast(last, new TimestampType(3, type.localZone())), false));
        return analysis.queries.project(plan, columns);
    }

    private Bounds tumble(Column time) {
        long size = length("size");
        return lasting(aligned(time, size), size);
    }

    private Bounds hop(Column time) {
        long slide = length("slide");
        long size = length("size");
        Expression latest = aligned(time, slide);
        Bounds bounds = lasting(Expressions.call("-", latest, multiples(slide, size)), size);
        return size % slide == 0 ? bounds : containing(time, bounds);
    }

    private Bounds cumulate(Column time) {
        long step = length("step");
        long size = length("size");
        if (size % step != 0) {
            throw misuse(required("size"), "The size must be a multiple of the step");
        }
        Expression start = aligned(time, size);
        Expression end = Expressions.call("+", Expressions.call("+", start, multiples(step, size)), number(step));
        return containing(time, new Bounds(start, end));
    }

    /** A row begins a session if the one before it is more than the gap away, and ends one if the next is. */
    private Bounds session(Column time, List<Expression> keys) {
        Expression gap = number(length("gap"));
        List<Ordering> order = List.of(new Ordering(time, false, false));
        Plan.Windowed before = windowed(WindowFunction.LAG, time, WindowFrame.DEFAULT);
        Plan.Windowed after = windowed(WindowFunction.LEAD, time, WindowFrame.DEFAULT);
        plan = new Plan.Window(plan, keys, order, List.of(before, after));
        Plan.Windowed first =
                windowed(AggregateFunction.MAX, unlessNear(time, before.column(), gap), WindowFrame.DEFAULT);
        Plan.Windowed last = windowed(AggregateFunction.MIN, unlessNear(time, after.column(), gap), FROM_HERE);
        plan = new Plan.Window(plan, keys, order, List.of(first, last));
        return new Bounds(first.column(), Expressions.call("+", last.column(), gap));
    }

    private static Expression unlessNear(Column time, Column other, Expression gap) {
        Expression near = Expressions.call("<=", Expressions.call("abs", Expressions.call("-", time, other)), gap);
        return Expressions.caseWhen(List.of(near), List.of(Expressions.literal(time.type(), null)), time);
    }

    private Plan.Windowed windowed(GroupFunction function, Expression value, WindowFrame frame) {
        return new Plan.Windowed(
                analysis.columns.create(value.type()), GroupCall.of(function, List.of(value)), frame, false);
    }

    /** The last multiple of the length, counted from the offset, that is not after the time. */
    private Expression aligned(Column time, long length) {
        Expression shifted =
                arguments.containsKey("offset") ? Expressions.call("-", time, number(millis("offset"))) : time;
        return compute(Expressions.call("-", time, Expressions.call("pmod", shifted, number(length))));
    }

    /** Repeats each row for the multiples of the step, from 0, that are below the end. */
    private Column multiples(long step, long end) {
        long count = (end - 1) / step + 1;
        if (count > MAX_WINDOWS_PER_ROW) {
            throw new QueryError(
                    ErrorCode.LIMIT_EXCEEDED,
                    call,
                    shape + " would put a row into as many as " + count + " windows, and the limit is "
                            + MAX_WINDOWS_PER_ROW + "; shorten the size, or lengthen the "
                            + (shape == Shape.HOP ? "slide" : "step"));
        }
        PlannedQuery series = Series.plan(
                "range", Plan.oneRow(), List.of(number(0), number(end), number(step)), "step", analysis.columns);
        plan = new Plan.Join(JoinKind.INNER, plan, series.plan(), List.of());
        return series.columns().get(0);
    }

    private static Bounds lasting(Expression start, long size) {
        return new Bounds(start, Expressions.call("+", start, number(size)));
    }

    private Bounds containing(Column time, Bounds bounds) {
        plan = Plans.filter(plan, List.of(Expressions.call(">", bounds.end(), time)));
        return bounds;
    }

    private Column compute(Expression value) {
        Column column = analysis.columns.create(value.type());
        plan = Plans.compute(plan, List.of(new Definition(column, value)));
        return column;
    }

    private static Expression timestamp(Expression millis) {
        return Expressions.cast(Expressions.call("epoch_ms", millis), WALL_CLOCK);
    }

    private static Expression number(long value) {
        return Expressions.literal(SimpleType.BIGINT, value);
    }

    private void nameArguments() {
        for (SqlNode operand : call.getOperandList()) {
            boolean named = operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
            String name = named
                    ? Scope.text(((SqlCall) operand).operand(1)).toLowerCase(Locale.ROOT)
                    : parameters.get(Math.min(arguments.size(), parameters.size() - 1));
            if (!parameters.contains(name)
                    || arguments.put(name, named ? ((SqlCall) operand).operand(0) : operand) != null) {
                throw misuse(operand, "There is no place for this argument");
            }
        }
    }

    private SqlNode required(String parameter) {
        SqlNode argument = arguments.get(parameter);
        if (argument == null) {
            throw misuse(call, "The argument " + parameter + " is missing");
        }
        return argument;
    }

    private SqlNode timeColumn() {
        if (required("timecol") instanceof SqlCall descriptor
                && descriptor.getOperator().getName().equalsIgnoreCase("descriptor")
                && descriptor.operandCount() == 1
                && descriptor.operand(0) instanceof SqlIdentifier column) {
            return column;
        }
        throw misuse(required("timecol"), "Write the time as DESCRIPTOR(column)");
    }

    private long length(String parameter) {
        long millis = millis(parameter);
        if (millis <= 0) {
            throw misuse(required(parameter), "The " + parameter + " must be positive");
        }
        return millis;
    }

    private long millis(String parameter) {
        SqlNode node = required(parameter);
        if (analysis.constant(node, outer, "The " + parameter + " of " + shape) instanceof Duration length
                && length.equals(Duration.ofMillis(length.toMillis()))) {
            return length.toMillis();
        }
        throw misuse(node, "The " + parameter + " must be an interval of days down to milliseconds");
    }

    private QueryError misuse(SqlNode place, String fault) {
        String usage = String.join(", ", parameters).replace(", offset", " [, offset]");
        return new QueryError(ErrorCode.INVALID_ARGUMENT, place, fault + ": " + shape + " takes (" + usage + ")");
    }
}
