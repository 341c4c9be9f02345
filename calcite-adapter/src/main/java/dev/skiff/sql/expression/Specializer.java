package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings an expression into the form that is evaluated and that predicates are read from, for one run of a statement.
 * Unlike the planner, whose plans are kept, it may use the parameters' values, the clock and the time zone.
 */
final class Specializer {
    private final Folder folder;

    private Specializer(Environment environment) {
        folder = new Folder(Folder.Known.RUN, environment);
    }

    static Expression specialize(Expression expression, Environment environment) {
        Specializer specializer = new Specializer(environment);
        return specializer.folder.rewrite(expression, specializer::reshape);
    }

    private Expression reshape(Expression node) {
        if (node instanceof Call call) {
            return simplifyCall(call);
        }
        return node instanceof InList in ? simplifyList(in) : node;
    }

    private Expression simplifyCall(Call call) {
        List<Expression> arguments = call.arguments();
        Predicate.Operator operator = Comparisons.operatorOf(call.function());
        if (operator == null) {
            return expandConditional(call);
        }
        boolean mirrored = arguments.get(0) instanceof Literal && !(arguments.get(1) instanceof Literal);
        Expression comparison = mirrored
                ? Expressions.call(Comparisons.mirror(operator).symbol(), arguments.get(1), arguments.get(0))
                : call;
        Bound bound = Bound.of(comparison);
        Expression narrowed = bound == null ? null : bound.narrowed();
        return narrowed == null ? comparison : narrowed;
    }

    /** The functions that, like CASE, may not evaluate all of their arguments have no kernel. */
    private Expression expandConditional(Call call) {
        List<Expression> arguments = call.arguments();
        return switch (call.function().name()) {
            case "coalesce" -> new Coalesce(arguments, call.type());
            case "if" -> choice(List.of(arguments.get(0)), arguments.subList(1, arguments.size()), call.type());
            case "nvl2" ->
                choice(List.of(Expressions.isNotNull(arguments.get(0))), arguments.subList(1, 3), call.type());
            case "nullif" ->
                choice(
                        List.of(compare("=", arguments.get(0), arguments.get(1))),
                        List.of(new Literal(call.type(), null), arguments.get(0)),
                        call.type());
            case "decode" -> arguments.size() > 2 ? decode(arguments, call.type()) : call;
            default -> call;
        };
    }

    private Expression decode(List<Expression> arguments, DataType type) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        for (int i = 1; i < arguments.size(); i += 2) {
            if (i + 1 < arguments.size()) {
                conditions.add(compare("is_not_distinct_from", arguments.get(0), arguments.get(i)));
            }
            results.add(arguments.get(Math.min(i + 1, arguments.size() - 1)));
        }
        return choice(conditions, results, type);
    }

    /** A result beyond those of the conditions is the ELSE. */
    private static Expression choice(List<Expression> conditions, List<Expression> results, DataType type) {
        int count = conditions.size();
        return new Case(
                conditions,
                results.subList(0, count),
                results.size() > count ? results.get(count) : new Literal(type, null),
                type);
    }

    private Expression compare(String operator, Expression left, Expression right) {
        Expression call = Expressions.call(operator, left, right);
        return folder.step(
                call.withChildren(call.children().stream().map(folder::fold).toList()), this::reshape);
    }

    /** Leaves only literals in the list, and looks for them among the input's values before these are widened. */
    private Expression simplifyList(InList in) {
        Expression input = Bound.unwidened(in.input());
        boolean converted = input != in.input();
        List<Expression> literals = new ArrayList<>();
        List<Expression> alternatives = new ArrayList<>();
        for (Expression item : in.items()) {
            if (!(item instanceof Literal literal) || item.type().kind().isNested()) {
                alternatives.add(compare("=", in.input(), item));
            } else if (!converted || literal.value() == null) {
                literals.add(converted ? new Literal(input.type(), null) : literal);
            } else {
                Object value = Casts.exactly(literal.value(), Bound.finest(literal.type()), Bound.finest(input.type()));
                if (value != null) {
                    literals.add(new Literal(input.type(), value));
                }
            }
        }
        if (!literals.isEmpty() || alternatives.size() < in.items().size()) {
            alternatives.add(0, folder.fold(new InList(input, literals)));
        }
        return Expressions.withoutDecided(new Or(alternatives));
    }
}
