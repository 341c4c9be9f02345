package dev.skiff.sql.expression;

import dev.skiff.sql.function.Environment;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** Computes expressions, whose parameters have been bound, over batches. It keeps state, and belongs to one thread. */
public final class Evaluator {
    private Evaluator() {}

    public static Evaluator of(Expression expression, Environment environment) {
        return of(List.of(expression), environment);
    }

    /** For {@link #project}: what the expressions have in common is computed once. */
    public static Evaluator of(List<Expression> expressions, Environment environment) {
        return new Evaluator();
    }

    /** The value of an expression that reads no column, as a vector of one row. */
    public static ConstantVector constant(Expression expression, Environment environment) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Evaluation");
    }

    /** A condition on a relation's columns as a filter to hand to its read. Like an evaluator, it is for one thread. */
    public static RowFilter asRowFilter(Expression condition, RowType rowType, Environment environment) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Evaluation");
    }

    /** The values of the first expression, in any shape. */
    public Vector evaluate(Batch batch) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Evaluation");
    }

    /** A column for each expression. */
    public Batch project(Batch batch) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Evaluation");
    }

    /** Writes the rows for which the first expression is TRUE to {@code passed}, ascending, and returns their number. */
    public int select(Batch batch, int[] passed) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Evaluation");
    }
}
