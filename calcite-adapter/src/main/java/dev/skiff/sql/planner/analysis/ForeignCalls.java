package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.dialect.ForeignOperator;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Resolves the calls of another engine's functions and operators whose meaning depends on their arguments' types. */
final class ForeignCalls {
    private static final String ARGUMENT = "$";
    private static final int MAX_OPERATIONS = 20_000;

    private ForeignCalls() {}

    static Term resolve(ExpressionResolver expressions, ForeignOperator operator, SqlCall call) {
        return expressions
                .terms()
                .apply(
                        operator.identity(),
                        call,
                        expressions.resolveAll(call.getOperandList()),
                        values -> meaning(expressions.analysis(), operator, call, values));
    }

    private static Expression meaning(
            Analysis analysis, ForeignOperator operator, SqlCall call, List<Expression> values) {
        List<SqlNode> standIns = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            standIns.add(new SqlIdentifier(ARGUMENT + i, call.getParserPosition()));
        }
        SqlNode meaning = operator.meaning(
                standIns,
                Plans.each(values, Expression::type),
                position -> !values.get(position).isDeterministic(),
                call.getParserPosition());
        Expression result = new ExpressionResolver(analysis, Scope.root(analysis.namespace.currentDatabase()))
                .withAliases((name, column) -> name.getSimple().startsWith(ARGUMENT)
                        ? new Term.Known(
                                values.get(Integer.parseInt(name.getSimple().substring(ARGUMENT.length()))))
                        : null)
                .known(meaning, operator.getName());
        if (spend(result, MAX_OPERATIONS) < 0) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The meaning of " + operator.getName() + " has more than " + MAX_OPERATIONS + " operations here");
        }
        return result;
    }

    /** Takes a tree's size from the budget. A meaning may repeat an argument, so nesting multiplies the size. */
    private static int spend(Expression node, int budget) {
        List<Expression> children = node.children();
        int left = budget - 1;
        for (int i = 0; i < children.size() && left >= 0; i++) {
            left = spend(children.get(i), left);
        }
        return left;
    }
}
