package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expression.Parameter;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rewrites an expression from its leaves up, replacing each part whose value is known by that value. */
public record Folder(Known known, Environment environment) {
    /** What a value may depend on. */
    public enum Known {
        /** The statement's text alone, since a plan is kept for later runs. */
        STATEMENT,
        /** Also the clock and the time zone of one run. */
        RUN
    }

    /** @param reshape gives the caller's form of a node whose children are rewritten already */
    public Expression rewrite(Expression expression, UnaryOperator<Expression> reshape) {
        return expression.rewrite(node -> step(node, reshape));
    }

    Expression step(Expression node, UnaryOperator<Expression> reshape) {
        if (node instanceof And || node instanceof Or) {
            return fold(Expressions.withoutDecided(node));
        }
        if (node instanceof Call call
                && call.function().strict()
                && call.arguments().stream().anyMatch(Folder::isNull)) {
            return new Literal(node.type(), null);
        }
        return fold(reshape.apply(node));
    }

    public static boolean isNull(Expression value) {
        return value instanceof Literal literal && literal.value() == null;
    }

    /** A failure is left in the expression, since it is an error only if a row gets that far. */
    Expression fold(Expression node) {
        if (!isConstant(node)) {
            return node;
        }
        try {
            return new Literal(node.type(), valueOf(node));
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.TIMEOUT) {
                throw e;
            }
            return node;
        }
    }

    private boolean isConstant(Expression node) {
        if (node instanceof Expression.Attempt) {
            // An input that fails has not become a literal.
            return known == Known.RUN ? node.columns().isEmpty() && node.isDeterministic() : node.isFoldable();
        }
        if (node instanceof Literal
                || node instanceof Column
                || node instanceof Parameter
                || !node.children().stream().allMatch(Literal.class::isInstance)) {
            return false;
        }
        return known == Known.RUN ? node.isDeterministic() : node.isFoldable();
    }

    private @Nullable Object valueOf(Expression node) {
        if (node instanceof Cast cast && !cast.lenient() && cast.input() instanceof Literal literal) {
            return Casts.castScalar(literal.value(), literal.type(), cast.type(), environment.zone());
        }
        // A plan's expression is not yet in the form that can be compiled.
        Expression runnable = known == Known.RUN ? node : Specializer.specialize(node, environment);
        return new EvaluatedRows(new Batch(List.of(), 1))
                .valueOf(new Compiler(environment).compile(runnable))
                .getObject(0);
    }
}
