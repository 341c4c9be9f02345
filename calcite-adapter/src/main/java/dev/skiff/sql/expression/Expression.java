package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.ConstantVector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed computation on the columns of one row. Build one with {@link Expressions}, which inserts the casts that the
 * records here take for granted. The methods of this interface use no recursion, so a tree may be of any depth.
 */
public sealed interface Expression {
    DataType type();

    default List<Expression> children() {
        return List.of();
    }

    /** The same operation on other children of the same types. */
    default Expression withChildren(List<Expression> children) {
        return this;
    }

    /** The positions of the columns that are read, ascending. */
    default List<Integer> columns() {
        return Trees.nodes(this).stream()
                .filter(Column.class::isInstance)
                .map(node -> ((Column) node).index())
                .distinct()
                .sorted()
                .toList();
    }

    /** The tree with each node replaced, children first. */
    default Expression rewrite(UnaryOperator<Expression> replacement) {
        return Trees.<Expression>fold(this, (node, children) -> replacement.apply(Trees.rebuilt(node, children)));
    }

    /** The same computation on columns at other positions. */
    default Expression remap(IntUnaryOperator newPosition) {
        return rewrite(node -> node instanceof Column column
                ? new Column(newPosition.applyAsInt(column.index()), column.type())
                : node);
    }

    /** Replaces each parameter by its value, cast to the parameter's type if it has another. */
    default Expression bind(List<ConstantVector> parameters) {
        return rewrite(node -> node instanceof Parameter parameter ? parameter.valueIn(parameters) : node);
    }

    /** Whether evaluating it twice for one row of one statement gives the same value. */
    default boolean isDeterministic() {
        return Trees.nodes(this).stream().allMatch(node -> volatility(node) != Volatility.PER_ROW);
    }

    /** Whether its value may be kept in a plan: it depends on no column, parameter, clock, time zone or chance. */
    default boolean isFoldable() {
        return Trees.nodes(this).stream()
                .allMatch(node -> !(node instanceof Column)
                        && !(node instanceof Parameter)
                        && volatility(node) == Volatility.NEVER_CHANGES);
    }

    /** As SQL, with these names for the columns. */
    default String describe(List<String> columnNames) {
        return ExpressionText.of(this, columnNames);
    }

    private static Volatility volatility(Expression node) {
        if (node instanceof Cast cast
                && TypeRules.hasInstants(cast.type())
                        != TypeRules.hasInstants(cast.input().type())) {
            return Volatility.PER_STATEMENT;
        }
        if (node instanceof Iteration iteration) {
            return Trees.nodes(iteration.lambda().body()).stream()
                    .map(Expression::volatility)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
        return node instanceof Call call ? call.function().volatility() : Volatility.NEVER_CHANGES;
    }

    /** A column of the input, counted from 0. */
    record Column(int index, DataType type) implements Expression {
        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** NULL, or a scalar of the type. */
    record Literal(DataType type, @Nullable Object value) implements Expression {
        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** A statement's parameter, counted from 0. */
    record Parameter(int index, DataType type) implements Expression {
        private Expression valueIn(List<ConstantVector> parameters) {
            if (index >= parameters.size()) {
                throw new SkiffException(ErrorCode.MISSING_PARAMETER, "Parameter " + (index + 1) + " has no value");
            }
            ConstantVector given = parameters.get(index);
            Object value = given.value().getObject(0);
            return value == null ? new Literal(type, null) : Expressions.cast(new Literal(given.type(), value), type);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** A function or operator. */
    record Call(BoundFunction function, List<Expression> arguments) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }

        @Override
        public DataType type() {
            return function.resultType();
        }

        @Override
        public List<Expression> children() {
            return arguments;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Call(function, children);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** CAST, or TRY_CAST if {@code lenient}. */
    record Cast(Expression input, DataType type, boolean lenient) implements Expression {
        @Override
        public List<Expression> children() {
            return List.of(input);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Cast(children.get(0), type, lenient);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** The expressions whose type is always BOOLEAN. */
    sealed interface Condition extends Expression {
        @Override
        default DataType type() {
            return SimpleType.BOOLEAN;
        }
    }

    /** An operand raises no error for a row that an earlier operand has decided. */
    record And(List<Expression> operands) implements Condition {
        public And {
            operands = List.copyOf(operands);
        }

        @Override
        public List<Expression> children() {
            return operands;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new And(children);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** See {@link And}. */
    record Or(List<Expression> operands) implements Condition {
        public Or {
            operands = List.copyOf(operands);
        }

        @Override
        public List<Expression> children() {
            return operands;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Or(children);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** NOT. */
    record Not(Expression input) implements Condition {
        @Override
        public List<Expression> children() {
            return List.of(input);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Not(children.get(0));
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** IS NULL. A row whose fields are all NULL is not. */
    record IsNull(Expression input) implements Condition {
        @Override
        public List<Expression> children() {
            return List.of(input);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new IsNull(children.get(0));
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** {@code input IN (items)}, where all have one type. */
    record InList(Expression input, List<Expression> items) implements Condition {
        public InList {
            items = List.copyOf(items);
        }

        @Override
        public List<Expression> children() {
            List<Expression> children = new ArrayList<>(items.size() + 1);
            children.add(input);
            children.addAll(items);
            return children;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new InList(children.get(0), children.subList(1, children.size()));
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** The result that belongs to the first condition that is TRUE. No other result is evaluated for the row. */
    record Case(List<Expression> conditions, List<Expression> results, Expression otherwise, DataType type)
            implements Expression {
        public Case {
            conditions = List.copyOf(conditions);
            results = List.copyOf(results);
        }

        @Override
        public List<Expression> children() {
            List<Expression> children = new ArrayList<>(conditions);
            children.addAll(results);
            children.add(otherwise);
            return children;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            int count = conditions.size();
            return new Case(
                    children.subList(0, count), children.subList(count, 2 * count), children.get(2 * count), type);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** The first operand that is not NULL. No later one is evaluated for the row. */
    record Coalesce(List<Expression> operands, DataType type) implements Expression {
        public Coalesce {
            operands = List.copyOf(operands);
        }

        @Override
        public List<Expression> children() {
            return operands;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Coalesce(children, type);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** TRY: NULL for each row whose values make the input fail. */
    record Attempt(Expression input) implements Expression {
        @Override
        public DataType type() {
            return input.type();
        }

        @Override
        public List<Expression> children() {
            return List.of(input);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Attempt(children.get(0));
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** A loop over the entries of arrays or maps. The arguments are its inputs, and then what the lambda has captured. */
    record Iteration(Lambda lambda, List<Expression> arguments) implements Expression {
        public Iteration {
            arguments = List.copyOf(arguments);
        }

        @Override
        public DataType type() {
            return lambda.resultType();
        }

        @Override
        public List<Expression> children() {
            return arguments;
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new Iteration(lambda, children);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }

    /** A field of a ROW, counted from 0. */
    record FieldAccess(Expression input, int index) implements Expression {
        @Override
        public DataType type() {
            return ((RowType) input.type()).field(index).type();
        }

        @Override
        public List<Expression> children() {
            return List.of(input);
        }

        @Override
        public Expression withChildren(List<Expression> children) {
            return new FieldAccess(children.get(0), index);
        }

        @Override
        public String toString() {
            return describe(List.of());
        }
    }
}
