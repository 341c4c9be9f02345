package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Computes expressions, whose parameters have been bound, over batches. It keeps state, and belongs to one thread. */
public final class Evaluator {
    private final List<DataType> types = new ArrayList<>();
    private final List<Node> roots = new ArrayList<>();

    /** The rows to take at a time, which are fewer than a batch has once their values have proved too large. */
    private int maxRows = Integer.MAX_VALUE;

    private Evaluator(List<Expression> expressions, Environment environment) {
        Compiler compiler = new Compiler(environment);
        for (Expression expression : expressions) {
            types.add(expression.type());
            roots.add(compiler.compile(Specializer.specialize(expression, environment)));
        }
    }

    public static Evaluator of(Expression expression, Environment environment) {
        return of(List.of(expression), environment);
    }

    /** For {@link #project}: what the expressions have in common is computed once. */
    public static Evaluator of(List<Expression> expressions, Environment environment) {
        return new Evaluator(expressions, environment);
    }

    /** The value of an expression that reads no column, as a vector of one row. */
    public static ConstantVector constant(Expression expression, Environment environment) {
        if (expression instanceof Literal literal) {
            return ConstantVector.of(literal.type(), literal.value(), 1);
        }
        return new ConstantVector(
                of(expression, environment).evaluate(new Batch(List.of(), 1)).flatten(), 1);
    }

    /** A condition on a relation's columns as a filter to hand to its read. Like an evaluator, it is for one thread. */
    public static RowFilter asRowFilter(Expression condition, RowType rowType, Environment environment) {
        List<Integer> columns = condition.columns();
        Evaluator evaluator = of(condition.remap(columns::indexOf), environment);
        return new RowFilter() {
            private @Nullable Predicate implying;

            @Override
            public List<Integer> columns() {
                return columns;
            }

            @Override
            public int select(Batch batch, int[] passed) {
                return evaluator.select(batch, passed);
            }

            @Override
            public Predicate impliedBy() {
                if (implying == null) {
                    implying = Predicates.implying(condition, rowType, environment);
                }
                return implying;
            }
        };
    }

    /** The values of the first expression, in any shape. */
    public Vector evaluate(Batch batch) {
        return valueOf(0, new EvaluatedRows(batch));
    }

    /** A column for each expression, for the first rows of the batch: all, unless their values are too large. */
    Batch project(Batch batch) {
        return onFirstRows(batch, rows -> {
            EvaluatedRows frame = new EvaluatedRows(rows);
            List<Vector> columns = new ArrayList<>(roots.size());
            List<Vector> computed = new ArrayList<>();
            for (int i = 0; i < roots.size(); i++) {
                columns.add(valueOf(i, frame));
                if (!(roots.get(i) instanceof Node.Input)) {
                    computed.add(columns.get(i));
                }
            }
            BatchTooLarge.check(computed, rows.size());
            return new Batch(columns, rows.size());
        });
    }

    /** The projections of all the input's rows. */
    public BatchReader project(BatchReader input) {
        return new BatchReader() {
            private @Nullable Batch rest;

            @Override
            public @Nullable Batch next() {
                Batch batch = rest != null ? rest : input.next();
                while (batch != null && batch.size() == 0) {
                    batch = input.next();
                }
                if (batch == null) {
                    return null;
                }
                Batch result = project(batch);
                rest = result.size() == batch.size() ? null : batch.slice(result.size(), batch.size() - result.size());
                return result;
            }
        };
    }

    /** Writes the rows for which the first expression is TRUE to {@code passed}, ascending, and returns their number. */
    public int select(Batch batch, int[] passed) {
        int count = 0;
        for (int from = 0; from < batch.size(); from += Math.min(maxRows, batch.size() - from)) {
            Batch rest = from == 0 ? batch : batch.slice(from, batch.size() - from);
            int[] places = from == 0 ? passed : new int[rest.size()];
            int found = onFirstRows(
                    rest,
                    rows -> Bits.positions(roots.get(0).rowsWhere(true, new EvaluatedRows(rows)), rows.size(), places));
            for (int i = 0; from > 0 && i < found; i++) {
                passed[count + i] = from + places[i];
            }
            count += found;
        }
        return count;
    }

    private <T> T onFirstRows(Batch batch, Function<Batch, T> work) {
        while (true) {
            Batch rows = batch.size() <= maxRows ? batch : batch.slice(0, maxRows);
            try {
                return work.apply(rows);
            } catch (BatchTooLarge e) {
                if (rows.size() == 1) {
                    throw e;
                }
                maxRows = rows.size() / 2;
            }
        }
    }

    private Vector valueOf(int expression, EvaluatedRows frame) {
        return frame.size() == 0 ? Vector.of(types.get(expression)) : frame.valueOf(roots.get(expression));
    }
}
