package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.sql.parser.dialect.ForeignOperator;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Resolves the calls of another engine's functions and operators whose meaning depends on their arguments' types. */
final class ForeignCalls {
    private static final String ARGUMENT = "$";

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
        SqlNode meaning = operator.meaning(standIns, Plans.each(values, Expression::type), call.getParserPosition());
        Expression result = new Formulas(analysis, call)
                .substitute(
                        meaning,
                        name -> name.startsWith(ARGUMENT)
                                ? values.get(Integer.parseInt(name.substring(ARGUMENT.length())))
                                : null);
        if (draws(List.of(result)) > draws(values)) {
            throw operator.refusal("a random argument; give that a name in a subquery first");
        }
        return result;
    }

    /** How many calls give another value each time. A meaning must not turn one into two. */
    private static int draws(List<Expression> nodes) {
        int count = 0;
        for (Expression node : nodes) {
            boolean random =
                    node instanceof Expression.Call call && call.function().volatility() == Volatility.PER_ROW;
            count += draws(node.children()) + (random ? 1 : 0);
        }
        return count;
    }
}
