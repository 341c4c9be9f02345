package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Resolves what compares values, rows, lists and subqueries, and the other uses of a subquery as a value. */
final class PredicateResolver {
    /** A longer list of rows after IN goes into a hash table. */
    private static final int MAX_ROWS_COMPARED_IN_TURN = 32;

    private final ExpressionResolver expressions;
    private final Terms terms;

    PredicateResolver(ExpressionResolver expressions) {
        this.expressions = expressions;
        this.terms = expressions.terms();
    }

    Term resolve(SqlCall call) {
        return switch (call.getKind()) {
            case EXISTS -> subquery(Subquery.Kind.EXISTS, "", call, call.operand(0), List.of());
            case SCALAR_QUERY -> subquery(Subquery.Kind.SCALAR, "", call, call.operand(0), List.of());
            case ARRAY_QUERY_CONSTRUCTOR -> subquery(Subquery.Kind.ARRAY, "", call, call.operand(0), List.of());
            case IN -> any("=", call);
            case NOT_IN -> terms.not(call, any("=", call));
            case SOME -> any(quantified(call), call);
            case ALL -> terms.not(call, any(Comparison.negated(quantified(call)), call));
            default -> comparison(call.getKind().sql, call);
        };
    }

    private static String quantified(SqlCall call) {
        return ((SqlQuantifyOperator) call.getOperator()).comparisonKind.sql;
    }

    private Term comparison(String operator, SqlCall call) {
        SqlNode left = call.operand(0);
        SqlNode right = call.operand(1);
        if (left.getKind() == SqlKind.ROW && right.getKind() == SqlKind.ROW) {
            return compareRows(operator, call, fields(left), fields(right));
        }
        if (left.getKind() == SqlKind.ROW && right.isA(SqlKind.QUERY)) {
            return subquery(Subquery.Kind.ROW, operator, call, right, fields(left));
        }
        return terms.function(operator, call, expressions.resolveAll(call.getOperandList()));
    }

    private List<Term> fields(SqlNode row) {
        return expressions.resolveAll(ExpressionResolver.items(row));
    }

    private record RowComparison(String operator) {}

    private Term compareRows(String operator, SqlCall call, List<Term> left, List<Term> right) {
        int width = left.size();
        if (width != right.size()) {
            throw new QueryError(
                    ErrorCode.TYPE_MISMATCH,
                    call,
                    "A row of " + width + " values cannot be compared with one of " + right.size());
        }
        return terms.apply(
                new RowComparison(operator),
                call,
                Plans.concat(left, right),
                values -> compareRows(operator, values.subList(0, width), values.subList(width, 2 * width)));
    }

    /** Compares field by field, so that a NULL makes the result unknown only where it matters. */
    static Expression compareRows(String operator, List<Expression> left, List<? extends Expression> right) {
        int last = left.size() - 1;
        Expression rest = Expressions.call(operator, left.get(last), right.get(last));
        for (int i = last - 1; i >= 0; i--) {
            Expression a = left.get(i);
            Expression b = right.get(i);
            rest = switch (operator) {
                case "=" -> Expressions.and(Expressions.call("=", a, b), rest);
                case "<>" -> Expressions.or(Expressions.call("<>", a, b), rest);
                default ->
                    Expressions.or(
                            Expressions.call(operator.substring(0, 1), a, b),
                            Expressions.and(Expressions.call("=", a, b), rest));
            };
        }
        return rest;
    }

    /** LIKE ANY and LIKE ALL, of a list or of one array. */
    Term likeSeveral(String function, SqlCall call) {
        boolean all = Construct.ALL_PATTERNS.is(call.operand(1));
        Term text = expressions.resolve(call.operand(0));
        List<Term> patterns = expressions.resolveAll(call.<SqlCall>operand(1).getOperandList());
        List<Term> escape = expressions.resolveAll(call.getOperandList().subList(2, call.operandCount()));
        UnaryOperator<Term> decides = pattern -> {
            Term matches = terms.function(function, call, Plans.concat(List.of(text, pattern), escape));
            return all ? terms.not(call, matches) : matches;
        };
        Term decided = patterns.size() == 1
                        && expressions.block().typeOf(patterns.get(0)).kind() == TypeKind.ARRAY
                ? new LambdaResolver(expressions, call, LambdaFunction.EXISTS).any(patterns.get(0), decides)
                : terms.or(call, Plans.each(patterns, decides));
        return all ? terms.not(call, decided) : decided;
    }

    private record AnyOf(String operator) {}

    /** Whether the comparison holds for any row of a subquery or any item of a list. */
    private Term any(String operator, SqlCall call) {
        List<SqlNode> tested = ExpressionResolver.items(call.operand(0));
        SqlNode candidates = call.operand(1);
        if (candidates.isA(SqlKind.QUERY)) {
            return subquery(Subquery.Kind.ANY, operator, call, candidates, expressions.resolveAll(tested));
        }
        List<SqlNode> items = ExpressionResolver.items(candidates);
        if (tested.size() > 1 && items.size() > MAX_ROWS_COMPARED_IN_TURN && operator.equals("=")) {
            SqlNode rows = SqlStdOperatorTable.VALUES.createCall(candidates.getParserPosition(), items);
            return subquery(Subquery.Kind.ANY, operator, call, rows, expressions.resolveAll(tested));
        }
        if (tested.size() > 1) {
            List<Term> row = expressions.resolveAll(tested);
            return terms.or(call, Plans.each(items, item -> compareRows(operator, call, row, fields(item))));
        }
        List<Term> operands = expressions.resolveAll(Plans.concat(tested, items));
        return terms.apply(
                new AnyOf(operator),
                call,
                operands,
                values -> anyOf(operator, values.get(0), values.subList(1, values.size())));
    }

    private static Expression anyOf(String operator, Expression tested, List<Expression> items) {
        if (items.size() == 1
                && items.get(0).type().kind() == TypeKind.ARRAY
                && tested.type().kind() != TypeKind.ARRAY) {
            return anyElement(operator, tested, items.get(0));
        }
        return operator.equals("=") && items.size() > 1
                ? Expressions.in(tested, items)
                : Expressions.or(Plans.each(items, item -> Expressions.call(operator, tested, item)));
    }

    /** An inequality holds for some element if it holds for the least or the greatest. A NULL element makes "no" unknown. */
    private static Expression anyElement(String operator, Expression tested, Expression array) {
        Expression holds = operator.equals("=")
                ? Expressions.call("array_contains", array, tested)
                : Expressions.or(
                        Expressions.call(operator, tested, Expressions.call("array_min", array)),
                        Expressions.call(operator, tested, Expressions.call("array_max", array)));
        Expression size = Expressions.call("cardinality", array);
        Expression hasNull =
                Expressions.call(">", size, Expressions.call("cardinality", Expressions.call("array_compact", array)));
        return Expressions.and(
                Expressions.call(">", size, Expressions.literal(SimpleType.INT, 0)),
                Expressions.or(holds, Expressions.and(hasNull, Expressions.literal(SimpleType.BOOLEAN, null))));
    }

    /**
     * Plans the subquery at once. The columns of this block that it reads become operands, so that Calcite checks that
     * they are grouped, and tells what they are after the grouping.
     */
    Term subquery(Subquery.Kind kind, String operator, SqlCall call, SqlNode node, List<Term> tested) {
        PlannedQuery query = expressions.block().subquery(node, expressions.scope());
        int wanted = kind == Subquery.Kind.EXISTS ? query.columns().size() : Math.max(1, tested.size());
        if (query.columns().size() != wanted) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    node,
                    "The subquery must return " + (wanted == 1 ? "one column" : wanted + " columns") + ", not "
                            + query.columns().size());
        }
        List<Column> correlated = expressions.block().own(Plans.outerReferences(query.plan()));
        List<Term> operands = new ArrayList<>(tested);
        correlated.forEach(column -> operands.add(expressions.block().term(column, call)));
        Subquery subquery = new Subquery(kind, operator, query, correlated);
        return new Term.Open(terms.call(subquery, call.getParserPosition(), operands, subquery::standIn));
    }
}
