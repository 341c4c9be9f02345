package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.ComposedAggregate;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.calcite.GroupOperator;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Fallibility;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Resolves one call of an aggregate or window function, with the clauses that follow it. */
final class GroupCallResolver {
    private static final int ALLOW_PARTIAL_OPERAND = 7;
    private static final Set<String> GROUPING = Set.of("grouping", "grouping_id");
    private static final Set<SqlKind> CLAUSES =
            Set.of(SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS);

    private ExpressionResolver expressions;
    private @Nullable SqlWindow window;
    private @Nullable SqlNode filter;
    private List<SortItem> order = List.of();
    private boolean ignoreNulls;
    private @Nullable ComposedAggregate composition;

    GroupCallResolver(ExpressionResolver expressions) {
        this.expressions = expressions;
    }

    static boolean isGroupCall(SqlCall call) {
        if (!(call.getOperator() instanceof SqlUnresolvedFunction)) {
            return CLAUSES.contains(call.getKind()) || call.getKind() == SqlKind.GROUPING;
        }
        GroupFunction function = find(name(call));
        if (function == null) {
            return GROUPING.contains(name(call));
        }
        // Such as bit_and, which is a scalar function with two arguments.
        return call.operandCount() <= function.declaration().maxArguments()
                || FunctionCatalog.find(name(call)).isEmpty();
    }

    private static String name(SqlCall call) {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
    }

    private static @Nullable GroupFunction find(String name) {
        return GroupFunction.find(name).orElse(null);
    }

    Term resolve(SqlCall whole) {
        SqlCall call = takeClauses(whole);
        GroupFunction function = find(name(call));
        if (function == null && (call != whole || !GROUPING.contains(name(call)))) {
            // Fails with a suggestion if the name is unknown altogether.
            expressions.resolve(call);
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, call, name(call) + " is neither an aggregate nor a window function");
        }
        if (function != null && function.isComposed()) {
            composition = (ComposedAggregate) function;
            function = composition.aggregate();
        } else if (window == null
                && (function == WindowFunction.FIRST_VALUE || function == WindowFunction.LAST_VALUE)) {
            function = function == WindowFunction.FIRST_VALUE ? AggregateFunction.FIRST : AggregateFunction.LAST;
        }
        if (window == null) {
            if (function instanceof WindowFunction) {
                throw new QueryError(ErrorCode.INVALID_STATEMENT, call, name(call) + " needs an OVER clause");
            }
            // Inside an aggregate, a name is a column before it is an alias.
            ExpressionResolver.Aliases aliases = expressions.aliases();
            expressions = expressions.withAliases((name, column) -> column == null ? aliases.find(name, null) : null);
        }
        List<SqlNode> nodes = call.getOperandList();
        boolean percentile =
                function == AggregateFunction.PERCENTILE_CONT || function == AggregateFunction.PERCENTILE_DISC;
        int place = Math.min(1, nodes.size() - 1);
        if (percentile
                && place >= 0
                && nodes.get(place) instanceof SqlCall fractions
                && name(fractions).equals("array")) {
            // A list of fractions gives the list of their percentiles.
            List<Term> percentiles = new ArrayList<>();
            for (SqlNode fraction : fractions.getOperandList()) {
                List<SqlNode> single = new ArrayList<>(nodes);
                single.set(place, fraction);
                percentiles.add(resolve(whole, call, function, single));
            }
            return expressions.terms().function("array", call, percentiles);
        }
        Term result = resolve(whole, call, function, nodes);
        return composition == null ? result : new Formulas(expressions.analysis(), call).result(composition, result);
    }

    private Term resolve(SqlCall whole, SqlCall call, @Nullable GroupFunction function, List<SqlNode> nodes) {
        SqlLiteral quantifier = call.getFunctionQuantifier();
        boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
        List<Term> operands = new ArrayList<>(arguments(function, call, nodes, distinct));
        checkClauses(function, call, operands, distinct);
        List<Term> conditions = conditions(function, call, operands);
        boolean computed = composition != null || nodes.stream().anyMatch(SqlCall.class::isInstance);
        if (filter != null && computed && function instanceof AggregateFunction) {
            Term passes = conditions.get(conditions.size() - 1);
            operands.replaceAll(argument -> onlyWhere(passes, argument, call));
        }
        order.forEach(item -> operands.add(item.key(expressions, expressions.resolve(item.value()))));
        if (!conditions.isEmpty()) {
            operands.add(expressions.terms().and(call, conditions));
        }
        GroupOperator.Form form = new GroupOperator.Form(
                function,
                distinct,
                Plans.each(order, SortItem::direction),
                !conditions.isEmpty(),
                ignoreNulls,
                window != null && groupsMark(window) != null);
        SqlCall resolved = expressions.terms().group(form, call, operands);
        if (window != null) {
            return new Term.Open(
                    SqlStdOperatorTable.OVER.createCall(whole.getParserPosition(), resolved, window(window)));
        }
        List<Expression> values = Term.known(operands);
        Block owner = values == null ? null : expressions.analysis().innermostOwner(ColumnSets.of(values));
        return owner == null || values == null
                ? new Term.Open(resolved)
                : new Term.Known(owner.aggregateForSubquery((GroupOperator) resolved.getOperator(), call, values));
    }

    /** Arguments are computed for every row, but a row that FILTER leaves out must not make one fail. */
    private Term onlyWhere(Term passes, Term argument, SqlCall call) {
        if (argument instanceof Term.Known) {
            return argument;
        }
        return expressions
                .terms()
                .apply(
                        SqlKind.FILTER,
                        call,
                        List.of(passes, argument),
                        values -> Fallibility.cannotFail(values.get(1))
                                        || !values.get(0).isDeterministic()
                                ? values.get(1)
                                : Expressions.caseWhen(values.subList(0, 1), values.subList(1, 2), null));
    }

    private SqlCall takeClauses(SqlCall whole) {
        SqlCall call = whole;
        while (CLAUSES.contains(call.getKind())) {
            switch (call.getKind()) {
                case OVER -> window = inherited(call.operand(1), expressions.windows());
                case FILTER -> filter = call.operand(1);
                case WITHIN_GROUP -> {
                    if (!order.isEmpty()) {
                        throw new QueryError(
                                ErrorCode.INVALID_STATEMENT,
                                call,
                                "An aggregate takes ORDER BY or WITHIN GROUP, not both");
                    }
                    order = Plans.each(call.<SqlNodeList>operand(1), SortItem::of);
                }
                default -> ignoreNulls = call.getKind() == SqlKind.IGNORE_NULLS;
            }
            if (!(call.operand(0) instanceof SqlCall inner)) {
                throw new QueryError(ErrorCode.SYNTAX_ERROR, call, call.getKind() + " must follow a function's call");
            }
            call = inner;
        }
        return call;
    }

    /** Refuses the clauses that the function could not follow. */
    private void checkClauses(@Nullable GroupFunction function, SqlCall call, List<Term> arguments, boolean distinct) {
        String refused = null;
        if (function instanceof WindowFunction) {
            boolean numbersRows = arguments.isEmpty() || function == WindowFunction.NTILE;
            if (distinct || !order.isEmpty()) {
                refused = distinct ? "DISTINCT" : "ORDER BY outside its OVER clause";
            } else if (numbersRows && (filter != null || ignoreNulls)) {
                refused = ignoreNulls ? "IGNORE NULLS" : "FILTER";
            }
        } else if ((isOrderedSet(function) || function == AggregateFunction.MEDIAN)
                && !order.isEmpty()
                && !arguments.isEmpty()
                && (order.size() > 1
                        || !SelectList.areEqual(
                                arguments.get(0),
                                expressions.resolve(order.get(0).value())))) {
            refused = "an order other than that of its values";
        }
        if (refused != null) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, call, name(call) + " cannot take " + refused);
        }
    }

    private static boolean isOrderedSet(@Nullable GroupFunction function) {
        return function == AggregateFunction.PERCENTILE_CONT
                || function == AggregateFunction.PERCENTILE_DISC
                || function == AggregateFunction.MODE;
    }

    /** What a row must pass to be aggregated. */
    private List<Term> conditions(@Nullable GroupFunction function, SqlCall call, List<Term> arguments) {
        List<Term> conditions = new ArrayList<>();
        if (ignoreNulls && function instanceof AggregateFunction && !arguments.isEmpty()) {
            conditions.add(expressions
                    .terms()
                    .apply(
                            SqlKind.IS_NOT_NULL,
                            call,
                            arguments.subList(0, 1),
                            values -> Expressions.isNotNull(values.get(0))));
        }
        if (filter != null) {
            conditions.add(expressions.resolve(filter));
        }
        return conditions;
    }

    private List<Term> arguments(
            @Nullable GroupFunction function, SqlCall call, List<SqlNode> written, boolean distinct) {
        List<SqlNode> nodes = written;
        if (function == AggregateFunction.COUNT
                && nodes.size() == 1
                && nodes.get(0) instanceof SqlIdentifier id
                && id.isStar()) {
            return List.of();
        }
        if (function != null
                && isOrderedSet(function)
                && order.size() == 1
                && nodes.size() < function.declaration().minArguments()) {
            nodes = Plans.concat(List.of(order.get(0).value()), nodes);
        }
        List<Term> arguments = expressions.resolveAll(nodes);
        if (composition != null) {
            return new Formulas(expressions.analysis(), call).arguments(composition, arguments);
        }
        if (function == AggregateFunction.COUNT && distinct && arguments.size() > 1) {
            return List.of(expressions
                    .terms()
                    .apply(
                            "ROW WITHOUT NULL",
                            call,
                            arguments,
                            values -> Expressions.caseWhen(
                                    List.of(Expressions.and(Plans.each(values, Expressions::isNotNull))),
                                    List.of(Expressions.call("row", values)),
                                    null)));
        }
        return arguments;
    }

    private SqlWindow window(SqlWindow given) {
        Terms terms = expressions.terms();
        List<SqlNode> partition =
                Plans.each(given.getPartitionList(), key -> terms.node(key, expressions.resolve(key)));
        List<SqlNode> keys = new ArrayList<>();
        for (SqlNode key : given.getOrderList()) {
            SortItem item = SortItem.of(key);
            keys.add(item.around(terms.node(key, item.key(expressions, expressions.resolve(item.value())))));
        }
        return SqlWindow.create(
                null,
                null,
                new SqlNodeList(partition, given.getParserPosition()),
                new SqlNodeList(keys, given.getParserPosition()),
                SqlLiteral.createBoolean(given.isRows(), given.getParserPosition()),
                bound(given.getLowerBound()),
                bound(given.getUpperBound()),
                null,
                given.getExclude(),
                given.getParserPosition());
    }

    /** The window with the parts that it takes from a named one, which must be defined before it. */
    private static SqlWindow inherited(SqlNode node, List<SqlNode> definitions) {
        SqlIdentifier name = node instanceof SqlWindow own ? own.getRefName() : (SqlIdentifier) node;
        if (name == null) {
            return (SqlWindow) node;
        }
        for (int i = 0; i < definitions.size(); i++) {
            SqlWindow definition = (SqlWindow) definitions.get(i);
            if (definition.getDeclName() != null
                    && Scope.text(definition.getDeclName()).equalsIgnoreCase(Scope.text(name))) {
                SqlWindow base = inherited(definition, definitions.subList(0, i));
                return node instanceof SqlWindow own ? extend(base, own) : base;
            }
        }
        throw new QueryError(ErrorCode.UNKNOWN_OBJECT, name, "Window '" + Scope.text(name) + "' not found");
    }

    private static SqlWindow extend(SqlWindow base, SqlWindow own) {
        if (!own.getPartitionList().isEmpty()
                || !(own.getOrderList().isEmpty() || base.getOrderList().isEmpty())) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, own, "A window cannot change the partition or order that it inherits");
        }
        SqlWindow framed = own.getLowerBound() == null && own.getUpperBound() == null ? base : own;
        return SqlWindow.create(
                null,
                null,
                base.getPartitionList(),
                own.getOrderList().isEmpty() ? base.getOrderList() : own.getOrderList(),
                SqlLiteral.createBoolean(framed.isRows(), own.getParserPosition()),
                framed.getLowerBound(),
                framed.getUpperBound(),
                groupsMark(framed),
                framed.getExclude(),
                own.getParserPosition());
    }

    /** The parser gives a GROUPS frame as one of ROWS, with this operand set. */
    private static @Nullable SqlLiteral groupsMark(SqlWindow window) {
        return (SqlLiteral) window.getOperandList().get(ALLOW_PARTIAL_OPERAND);
    }

    private @Nullable SqlNode bound(@Nullable SqlNode bound) {
        if (!(bound instanceof SqlCall call)) {
            return bound;
        }
        Term offset = new Term.Known(expressions.known(call.operand(0), "The offset of a window's frame"));
        return call.getOperator()
                .createCall(call.getParserPosition(), expressions.terms().node(call, offset));
    }
}
