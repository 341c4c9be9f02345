package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/**
 * An argument of an operator that may skip it, as CASE skips the results that it does not choose.
 *
 * @param earlier the arguments before this one
 */
record SkippableArgument(ScalarOperator operator, List<Expression> earlier) {
    /** Whether a subquery here must not fail for the rows that skip it. AND is left to the push-down of conditions. */
    boolean shieldsSubquery() {
        return !function().equals("AND") && !conditions().isEmpty();
    }

    /** All of these are true for the rows that evaluate the argument. They must be tested in order. */
    List<Expression> conditions() {
        int position = earlier.size();
        int count = operator.argumentCount();
        if (position == 0) {
            return List.of();
        }
        return switch (function()) {
            case "AND" -> Plans.each(earlier, operand -> Expressions.not(Expressions.isFalse(operand)));
            case "OR" -> choosing(earlier, position);
            case "coalesce" -> Plans.each(earlier, Expressions::isNull);
            case "CASE" ->
                choosing(
                        earlier.subList(0, Math.min(position, count / 2)),
                        position < count / 2 ? position : position - count / 2);
            case "if" -> choosing(earlier.subList(0, 1), position - 1);
            case "nvl2" -> choosing(List.of(Expressions.isNotNull(earlier.get(0))), position - 1);
            case "decode" -> choosing(searches(), (position - 1) / 2);
            default -> List.of();
        };
    }

    private String function() {
        return operator.meaning() instanceof String name
                ? FunctionCatalog.find(name)
                        .map(found -> found.declaration().name())
                        .orElse(name)
                : operator.meaning() == SqlKind.CASE ? "CASE" : "";
    }

    private List<Expression> searches() {
        List<Expression> tests = new ArrayList<>();
        for (int i = 1; i < earlier.size(); i += 2) {
            tests.add(Expressions.call("is_not_distinct_from", earlier.get(0), earlier.get(i)));
        }
        return tests;
    }

    /** That no test before the chosen one is true, and that it is, if there is one. */
    private static List<Expression> choosing(List<Expression> tests, int chosen) {
        List<Expression> conditions =
                Plans.each(tests.subList(0, chosen), test -> Expressions.not(Expressions.isTrue(test)));
        if (chosen < tests.size()) {
            conditions.add(Expressions.isTrue(tests.get(chosen)));
        }
        return conditions;
    }
}
