package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.FieldAccess;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expression.Parameter;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds expressions, checking their types and inserting the casts that SQL leaves unwritten. */
public final class Expressions {
    private Expressions() {}

    public static Expression column(int index, DataType type) {
        return new Column(index, type);
    }

    public static Expression literal(DataType type, @Nullable Object value) {
        return new Literal(type, value);
    }

    public static Expression literal(boolean value) {
        return new Literal(SimpleType.BOOLEAN, value);
    }

    public static Expression literal(String value) {
        return new Literal(StringType.STRING, value);
    }

    public static Expression parameter(int index, DataType type) {
        return new Parameter(index, type);
    }

    public static Expression call(String name, Expression... arguments) {
        return call(name, List.of(arguments));
    }

    /** A function or operator of the {@link FunctionCatalog}. */
    public static Expression call(String name, List<Expression> arguments) {
        Expression onParts = MixedIntervalCalls.build(name, arguments);
        if (onParts != null) {
            return onParts;
        }
        BoundFunction function = FunctionCatalog.bind(name, describe(arguments));
        List<Expression> converted = new ArrayList<>();
        for (Expression argument : arguments) {
            converted.add(cast(argument, function.argumentTypes().get(converted.size())));
        }
        return new Call(function, converted);
    }

    /** The input itself if it has the type already. */
    public static Expression cast(Expression input, DataType type) {
        return convert(input, type, false);
    }

    public static Expression tryCast(Expression input, DataType type) {
        return convert(input, type, true);
    }

    /** TRY. */
    public static Expression attempt(Expression input) {
        return new Expression.Attempt(withNullForFailure(input));
    }

    /**
     * Spares an exception for each bad cast and each zero divisor. It goes down only as far as a NULL there makes the whole NULL,
     * as a failure does.
     */
    private static Expression withNullForFailure(Expression value) {
        if (value instanceof Cast cast && !cast.type().kind().isNested()) {
            return new Cast(withNullForFailure(cast.input()), cast.type(), true);
        }
        if (!(value instanceof Call call) || !call.function().strict()) {
            return value;
        }
        List<Expression> arguments = new ArrayList<>();
        call.arguments().forEach(argument -> arguments.add(withNullForFailure(argument)));
        if (List.of("/", "%", "div").contains(call.function().name())
                && arguments.get(1).type().kind().isNumeric()) {
            Expression divisor = arguments.get(1);
            arguments.set(1, cast(call("nullif", divisor, literal(SimpleType.INT, 0)), divisor.type()));
        }
        return new Call(call.function(), arguments);
    }

    public static Expression and(Expression... operands) {
        return and(List.of(operands));
    }

    /** TRUE if there is no operand. */
    public static Expression and(List<Expression> operands) {
        List<Expression> flat = new ArrayList<>();
        operands.forEach(operand -> flat.addAll(conjuncts(condition(operand))));
        if (flat.size() <= 1) {
            return flat.isEmpty() ? literal(true) : flat.get(0);
        }
        return new And(flat);
    }

    public static Expression or(Expression... operands) {
        return or(List.of(operands));
    }

    /** FALSE if there is no operand. */
    public static Expression or(List<Expression> operands) {
        List<Expression> flat = new ArrayList<>();
        operands.forEach(
                operand -> flat.addAll(operand instanceof Or or ? or.operands() : List.of(condition(operand))));
        if (flat.size() <= 1) {
            return flat.isEmpty() ? literal(false) : flat.get(0);
        }
        return new Or(flat);
    }

    /** An AND or OR without its TRUE and FALSE operands, or else the one that decides it. */
    public static Expression withoutDecided(Expression junction) {
        boolean deciding = junction instanceof Or;
        List<Expression> open = new ArrayList<>();
        for (Expression operand : junction.children()) {
            if (!(operand instanceof Literal literal && literal.value() instanceof Boolean truth)) {
                open.add(operand);
            } else if (truth == deciding) {
                return operand;
            }
        }
        return deciding ? or(open) : and(open);
    }

    /** The operands of an AND, or else the condition alone. */
    public static List<Expression> conjuncts(Expression condition) {
        return condition instanceof And and ? and.operands() : List.of(condition);
    }

    public static Expression not(Expression input) {
        return input instanceof Not not ? not.input() : new Not(condition(input));
    }

    public static Expression isNull(Expression input) {
        return new IsNull(input);
    }

    public static Expression isNotNull(Expression input) {
        return new Not(new IsNull(input));
    }

    public static Expression isTrue(Expression input) {
        return coalesce(List.of(condition(input), literal(false)));
    }

    public static Expression isFalse(Expression input) {
        return isTrue(not(input));
    }

    /** Takes time in proportion to the number of items, which may be any expressions. */
    public static Expression in(Expression input, List<Expression> items) {
        DataType type = input.type();
        for (Expression item : items) {
            DataType both = TypeRules.comparisonType(new Argument(type), describe(item));
            if (both == null || both.kind().isNested() || isCramped(both, type) || isCramped(both, item.type())) {
                return or(items.stream().map(each -> call("=", input, each)).toList());
            }
            type = both;
        }
        return new InList(cast(input, type), castAll(items, type));
    }

    /** {@code CASE WHEN conditions[0] THEN results[0] ... ELSE otherwise END}. */
    public static Expression caseWhen(
            List<Expression> conditions, List<Expression> results, @Nullable Expression otherwise) {
        List<Expression> given = new ArrayList<>(results);
        given.add(otherwise == null ? literal(SimpleType.NULL, null) : otherwise);
        List<Expression> values = MixedIntervalCalls.alike(given);
        DataType type = TypeRules.unify(describe(values), "CASE");
        List<Expression> tests =
                new ArrayList<>(conditions.stream().map(Expressions::condition).toList());
        List<Expression> branches = new ArrayList<>(castAll(values, type));
        Expression last = branches.remove(branches.size() - 1);
        if (last instanceof Case rest) {
            tests.addAll(rest.conditions());
            branches.addAll(rest.results());
            last = rest.otherwise();
        }
        return tests.isEmpty() ? last : new Case(tests, branches, last, type);
    }

    public static Expression coalesce(List<Expression> operands) {
        DataType type = TypeRules.unify(describe(operands), "COALESCE");
        List<Expression> flat = new ArrayList<>();
        for (Expression operand : castAll(operands, type)) {
            flat.addAll(operand instanceof Coalesce inner ? inner.operands() : List.of(operand));
        }
        return flat.size() == 1 ? flat.get(0) : new Coalesce(flat, type);
    }

    public static Expression field(Expression row, int index) {
        return new FieldAccess(row, index);
    }

    private static Expression convert(Expression input, DataType type, boolean lenient) {
        if (input.type().equals(type)) {
            return input;
        }
        if (input instanceof Literal literal && literal.value() == null) {
            return new Literal(type, null);
        }
        if (!TypeRules.canCast(input.type(), type)) {
            throw new SkiffException(ErrorCode.TYPE_MISMATCH, "Cannot cast " + input.type() + " to " + type);
        }
        if (input instanceof Literal literal && isSameScalar(input.type(), type)) {
            return new Literal(type, literal.value());
        }
        return new Cast(input, type, lenient);
    }

    private static boolean isSameScalar(DataType from, DataType to) {
        return from.kind() == TypeKind.STRING && TypeRules.isLossless(from, to);
    }

    /** Whether 38 digits were too few for a common type, so that a cast to it could overflow. */
    private static boolean isCramped(DataType common, DataType part) {
        return common.kind() == TypeKind.DECIMAL && part.kind().isNumeric() && !TypeRules.isLossless(part, common);
    }

    private static Expression condition(Expression input) {
        TypeKind kind = input.type().kind();
        if (kind != TypeKind.BOOLEAN && kind != TypeKind.NULL && kind != TypeKind.STRING) {
            throw new SkiffException(ErrorCode.TYPE_MISMATCH, "A condition must be BOOLEAN, not " + input.type());
        }
        return cast(input, SimpleType.BOOLEAN);
    }

    private static List<Expression> castAll(List<Expression> values, DataType type) {
        return values.stream().map(value -> cast(value, type)).toList();
    }

    private static List<Argument> describe(List<Expression> values) {
        return values.stream().map(Expressions::describe).toList();
    }

    /** What the rules of types need to know of a value. */
    public static Argument describe(Expression value) {
        return new Argument(value.type(), value instanceof Literal literal ? literal.value() : null);
    }
}
