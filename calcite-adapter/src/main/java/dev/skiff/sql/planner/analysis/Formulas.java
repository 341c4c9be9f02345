package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.ComposedFunction;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.Signature;
import dev.skiff.sql.operator.ComposedAggregate;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Puts a formula in the place of one call: that of a {@link ComposedFunction}, a {@link ComposedAggregate} or a dialect. */
record Formulas(Analysis analysis, SqlCall call) {
    /** A formula may use an argument twice, so each call in a nest of them can double the size. */
    private static final int MAX_OPERATIONS = 20_000;

    private record Meaning(String formula, int arguments) {}

    Term scalar(ComposedFunction function, List<Term> operands) {
        return analysis.terms.apply(function, call, operands, values -> {
            Binding binding = new Binding(
                    function.declaration(), name(), Plans.each(values, value -> new Argument(value.type())));
            List<Expression> converted = new ArrayList<>();
            values.forEach(value -> converted.add(Expressions.cast(value, binding.type(converted.size()))));
            Signature signature = binding.signature();
            return evaluate(
                    function.formula(signature),
                    Plans.each(signature.parameters(), Signature.Parameter::name),
                    converted);
        });
    }

    /** The arguments of the aggregate that the function is made with. */
    List<Term> arguments(ComposedAggregate function, List<Term> operands) {
        GroupFunction.Declaration declaration = function.declaration();
        if (!declaration.takes(operands.size())) {
            throw new QueryError(ErrorCode.UNKNOWN_FUNCTION, call, declaration.refusal(name(), operands.size()));
        }
        return Plans.each(function.arguments(), formula -> term(formula, declaration.parameterNames(), operands));
    }

    Term result(ComposedAggregate function, Term aggregated) {
        return term(function.result(), List.of("result"), List.of(aggregated));
    }

    private Term term(String formula, List<String> parameters, List<Term> operands) {
        return parameters.contains(formula)
                ? operands.get(parameters.indexOf(formula))
                : analysis.terms.apply(
                        new Meaning(formula, operands.size()),
                        call,
                        operands,
                        values -> evaluate(formula, parameters, values));
    }

    private Expression evaluate(String formula, List<String> parameters, List<Expression> values) {
        String sql = formula;
        for (String absent : parameters.subList(values.size(), parameters.size())) {
            sql = sql.replaceAll(", %1$s\\b|\\b%1$s\\b(, )?".formatted(absent), "");
        }
        Expression outline;
        try {
            // Columns stand in for the arguments, so that the formula's own calls can be told from theirs.
            outline = resolve(SqlParser.parseExpression(sql, Dialect.SKIFF), name -> {
                int position = parameters.indexOf(name);
                Expression value = values.get(position);
                return value instanceof Expression.Literal ? value : Expressions.column(position, value.type());
            });
        } catch (QueryError e) {
            // Its position is one in the formula, which the user has never seen.
            throw new SkiffException(e.code(), "In " + name().toUpperCase(Locale.ROOT) + ": " + e.reason(), e);
        }
        return limited(outline.rewrite(node -> {
            if (node instanceof Expression.Call inner) {
                return new Expression.Call(
                        inner.function().spelled(name().toUpperCase(Locale.ROOT)), inner.arguments());
            }
            return node instanceof Expression.Column standIn ? values.get(standIn.index()) : node;
        }));
    }

    /** The expression that the call stands for, given the value of each name in it. */
    Expression substitute(SqlNode formula, Function<String, @Nullable Expression> valueOf) {
        return limited(resolve(formula, valueOf));
    }

    private Expression resolve(SqlNode formula, Function<String, @Nullable Expression> valueOf) {
        return new ExpressionResolver(analysis, Scope.root(analysis.namespace.currentDatabase()))
                .withAliases((name, column) -> {
                    Expression value = valueOf.apply(name.getSimple());
                    return value == null ? null : new Term.Known(value);
                })
                .known(formula, name());
    }

    private Expression limited(Expression result) {
        if (spend(result, MAX_OPERATIONS) < 0) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The meaning of " + name() + " has more than " + MAX_OPERATIONS + " operations here");
        }
        return result;
    }

    /** Takes a tree's size from the budget. */
    private static int spend(Expression node, int budget) {
        List<Expression> children = node.children();
        int left = budget - 1;
        for (int i = 0; i < children.size() && left >= 0; i++) {
            left = spend(children.get(i), left);
        }
        return left;
    }

    private String name() {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
    }
}
