package dev.skiff.sql.planner.logical;

import static dev.skiff.sql.planner.logical.Plans.concat;
import static dev.skiff.sql.planner.logical.Plans.each;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A relation. Its columns are a set: a node refers to those that it needs, and lowering drops the rest. A column that
 * no node below defines is an outer reference, which a lateral {@link Join} above supplies.
 */
public sealed interface Plan {
    /** One row without columns: the input of a SELECT without FROM. */
    static Plan oneRow() {
        return new Values(List.of(), List.of(List.of()));
    }

    List<Plan> inputs();

    /** The columns that this node adds to those of its inputs, or returns in their place. */
    default List<Column> defined() {
        return List.of();
    }

    /** The inputs whose columns this node returns. */
    default List<Plan> visibleInputs() {
        return inputs();
    }

    /** This node on changed inputs, with its own expressions and the columns that it defines changed too. */
    Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change);

    default Plan mapInputs(UnaryOperator<Plan> change) {
        return inputs().isEmpty() ? this : map(change, UnaryOperator.identity());
    }

    private static List<Column> mapColumns(List<Column> columns, UnaryOperator<Expression> change) {
        return each(columns, column -> (Column) change.apply(column));
    }

    private static @Nullable Expression mapOptional(@Nullable Expression value, UnaryOperator<Expression> change) {
        return value == null ? null : change.apply(value);
    }

    /** A node without inputs. */
    sealed interface Leaf extends Plan {
        @Override
        default List<Plan> inputs() {
            return List.of();
        }
    }

    /** A node with one input. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    /** All rows of a relation, with a column for each of its fields. */
    record Scan(Relation relation, List<Column> defined) implements Leaf {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Scan(relation, mapColumns(defined, change));
        }
    }

    /** Rows of expressions that read no column. */
    record Values(List<Column> defined, List<List<Expression>> rows) implements Leaf {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Values(mapColumns(defined, change), rows);
        }
    }

    /** A reference to a WITH query, with a column for each of its own. */
    record Shared(SharedQuery query, List<Column> defined) implements Leaf {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Shared(query, mapColumns(defined, change));
        }
    }

    /** The rows of the last round of the {@link Recursive} with this name. */
    record WorkingTable(String name, List<Column> defined) implements Leaf {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new WorkingTable(name, mapColumns(defined, change));
        }
    }

    /** The rows for which all conditions are true. */
    record Filter(Plan input, List<Expression> conditions) implements Unary {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Filter(inputChange.apply(input), each(conditions, change));
        }
    }

    /** The input with more columns, each computed from the input's alone. */
    record Compute(Plan input, List<Definition> definitions) implements Unary {
        @Override
        public List<Column> defined() {
            return each(definitions, Definition::column);
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Compute(inputChange.apply(input), each(definitions, definition -> definition.map(change)));
        }
    }

    /**
     * GROUP BY, or DISTINCT if there are no calls. Without grouping sets, a key that is a column keeps its number.
     *
     * @param results a column for each call
     */
    record Aggregate(
            Plan input, List<Definition> keys, @Nullable GroupingSets sets, List<GroupCall> calls, List<Column> results)
            implements Unary {
        /** Whether it returns exactly one row. */
        public boolean isScalar() {
            return keys.isEmpty() && sets == null;
        }

        @Override
        public List<Column> defined() {
            List<Column> columns = concat(each(keys, Definition::column), results);
            return sets == null ? columns : concat(columns, List.of(sets.index()));
        }

        @Override
        public List<Plan> visibleInputs() {
            return List.of();
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Aggregate(
                    inputChange.apply(input),
                    each(keys, key -> key.map(change)),
                    sets == null ? null : new GroupingSets(sets.members(), (Column) change.apply(sets.index())),
                    each(calls, call -> call.map(change)),
                    mapColumns(results, change));
        }
    }

    /**
     * The grouping sets of an {@link Aggregate}.
     *
     * @param members for each set, the positions of its keys
     * @param index the column that tells which set a row belongs to
     */
    record GroupingSets(List<List<Integer>> members, Column index) {}

    /** The input with a column for each call. */
    record Window(Plan input, List<Expression> partition, List<Ordering> order, List<Windowed> calls) implements Unary {
        @Override
        public List<Column> defined() {
            return each(calls, Windowed::column);
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Window(
                    inputChange.apply(input),
                    each(partition, change),
                    each(order, key -> key.map(change)),
                    each(calls, call -> call.map(change)));
        }
    }

    /** One call of a {@link Window}. */
    record Windowed(Column column, GroupCall call, WindowFrame frame, boolean ignoreNulls) {
        Windowed map(UnaryOperator<Expression> change) {
            return new Windowed((Column) change.apply(column), call.map(change), frame, ignoreNulls);
        }
    }

    /** ORDER BY. */
    record Sort(Plan input, List<Ordering> order) implements Unary {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Sort(inputChange.apply(input), each(order, key -> key.map(change)));
        }
    }

    /** OFFSET and LIMIT, whose values read no column of the input. */
    record Limit(
            Plan input,
            @Nullable Expression offset,
            @Nullable Expression limit) implements Unary {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Limit(inputChange.apply(input), mapOptional(offset, change), mapOptional(limit, change));
        }

        /** The sum of both, in a way that cannot overflow; null if there is no limit, or the sum is not known before the run. */
        public @Nullable Expression rowsTaken() {
            if (offset == null) {
                return limit;
            }
            return offset instanceof Expression.Literal first
                            && first.value() instanceof Integer skipped
                            && limit instanceof Expression.Literal second
                            && second.value() instanceof Integer taken
                    ? Expressions.literal(SimpleType.BIGINT, (long) skipped + taken)
                    : null;
        }
    }

    /**
     * Repeats each row for the entries of its collections.
     *
     * @param defined the elements, or keys and values, of each collection; then the position if there is ordinality
     * @param outer whether a row without entries is kept
     */
    record Unnest(Plan input, List<Expression> collections, boolean ordinality, boolean outer, List<Column> defined)
            implements Unary {
        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Unnest(
                    inputChange.apply(input),
                    each(collections, change),
                    ordinality,
                    outer,
                    mapColumns(defined, change));
        }
    }

    /**
     * A join. Which side is held in memory is not decided here.
     *
     * @param kind INNER, LEFT, FULL, SEMI, ANTI, MARK or SINGLE, with the left side in the role of the probe
     * @param memberships the comparisons of an IN, for ANTI and MARK: unlike a condition, one that is unknown counts
     * @param mark the result of a MARK join
     * @param lateral whether the right side may read the columns of the left
     */
    record Join(
            JoinKind kind,
            Plan left,
            Plan right,
            List<Expression> conditions,
            List<Membership> memberships,
            @Nullable Column mark,
            boolean lateral)
            implements Plan {
        public Join(JoinKind kind, Plan left, Plan right, List<Expression> conditions) {
            this(kind, left, right, conditions, List.of(), null, false);
        }

        public Join with(Plan newLeft, Plan newRight, List<Expression> newConditions) {
            return new Join(kind, newLeft, newRight, newConditions, memberships, mark, lateral);
        }

        public Join withKind(JoinKind newKind) {
            return new Join(newKind, left, right, conditions, memberships, mark, lateral);
        }

        public Join withLateral(boolean newLateral) {
            return new Join(kind, left, right, conditions, memberships, mark, newLateral);
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<Column> defined() {
            return mark == null ? List.of() : List.of(mark);
        }

        @Override
        public List<Plan> visibleInputs() {
            return kind.returnsBuildColumns() ? inputs() : List.of(left);
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Join(
                    kind,
                    inputChange.apply(left),
                    inputChange.apply(right),
                    each(conditions, change),
                    each(memberships, test -> new Membership(change.apply(test.left()), change.apply(test.right()))),
                    (Column) mapOptional(mark, change),
                    lateral);
        }
    }

    /** A value of a join's left side that IN looks for among the values of its right side. Both have one type. */
    record Membership(Expression left, Expression right) {}

    /** An input of a set operation, with a value for each of the operation's columns. */
    record Branch(Plan plan, List<Expression> values) {
        Branch map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Branch(inputChange.apply(plan), each(values, change));
        }
    }

    /** How a {@link SetOperation} combines its branches. */
    enum SetKind {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** UNION ALL of any number of branches, or INTERSECT or EXCEPT of two. UNION is an aggregate of UNION ALL. */
    record SetOperation(SetKind kind, boolean all, List<Branch> branches, List<Column> defined) implements Plan {
        @Override
        public List<Plan> inputs() {
            return each(branches, Branch::plan);
        }

        @Override
        public List<Plan> visibleInputs() {
            return List.of();
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new SetOperation(
                    kind, all, each(branches, branch -> branch.map(inputChange, change)), mapColumns(defined, change));
        }
    }

    /** WITH RECURSIVE. The step reads the {@link WorkingTable} of the same name. */
    record Recursive(String name, Branch seed, Branch step, boolean distinct, List<Column> defined) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of(seed.plan(), step.plan());
        }

        @Override
        public List<Plan> visibleInputs() {
            return List.of();
        }

        @Override
        public Plan map(UnaryOperator<Plan> inputChange, UnaryOperator<Expression> change) {
            return new Recursive(
                    name,
                    seed.map(inputChange, change),
                    step.map(inputChange, change),
                    distinct,
                    mapColumns(defined, change));
        }
    }
}
