package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step of a physical plan. Columns go by position. Filter, Project, Limit, UnionAll, Unnest, Correlate and Materialize
 * keep the order of their input; no other node promises to.
 */
public sealed interface PlanNode {
    /** The types of the columns that this node returns. */
    List<DataType> types();

    List<PlanNode> inputs();

    /** A node with one input. */
    sealed interface Unary extends PlanNode {
        PlanNode input();

        @Override
        default List<DataType> types() {
            return input().types();
        }

        @Override
        default List<PlanNode> inputs() {
            return List.of(input());
        }
    }

    /** A node without inputs. */
    sealed interface Leaf extends PlanNode {
        @Override
        default List<PlanNode> inputs() {
            return List.of();
        }
    }

    /**
     * The rows of a relation that pass all the filters.
     *
     * @param filters conditions over the relation's whole row type, tried in this order
     * @param limit only a hint that a {@link Limit} above takes no more rows than this, its offset included
     */
    record Scan(
            Relation relation,
            List<Integer> columns,
            List<Expression> filters,
            @Nullable Expression limit) implements Leaf {
        @Override
        public List<DataType> types() {
            return relation.rowType().project(columns).types();
        }
    }

    /** Rows of expressions that have exactly the given types, and no columns. */
    record Values(List<DataType> types, List<List<Expression>> rows) implements Leaf {}

    /** The rows for which the condition is true. */
    record Filter(PlanNode input, Expression condition) implements Unary {}

    /** One column for each expression. */
    record Project(PlanNode input, List<Expression> expressions) implements Unary {
        @Override
        public List<DataType> types() {
            return expressions.stream().map(Expression::type).toList();
        }
    }

    /**
     * GROUP BY, or DISTINCT if there are no calls. Returns the keys, then the calls, and then, only if there are
     * grouping sets, the index of each row's set as an INT.
     *
     * @param groupingSets empty for a plain GROUP BY; otherwise subsets of {@code keys}, which may repeat
     */
    record Aggregate(PlanNode input, List<Integer> keys, List<List<Integer>> groupingSets, List<AggregateCall> calls)
            implements Unary {
        @Override
        public List<DataType> types() {
            List<DataType> types =
                    new ArrayList<>(keys.stream().map(input.types()::get).toList());
            calls.forEach(call -> types.add(call.function().resultType()));
            if (!groupingSets.isEmpty()) {
                types.add(SimpleType.INT);
            }
            return types;
        }
    }

    /**
     * A hash join that holds the build side, or without keys a nested loop. The build side's keys narrow the scans below
     * the probe side, also through projections, aggregates and other joins.
     *
     * @param residual what a matching pair must also satisfy, over the probe's columns followed by the build's
     */
    record Join(
            JoinKind kind,
            PlanNode probe,
            PlanNode build,
            List<JoinKey> keys,
            @Nullable Expression residual) implements PlanNode {
        @Override
        public List<DataType> types() {
            return joinedTypes(kind, probe, build);
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(probe, build);
        }
    }

    /** A stable sort; with a limit, a top-N. Offset and limit are as in {@link Limit}. */
    record Sort(
            PlanNode input,
            List<SortKey> keys,
            @Nullable Expression offset,
            @Nullable Expression limit) implements Unary {}

    /** Offset and limit are whole numbers of any numeric type, without columns; NULL is the same as none. */
    record Limit(
            PlanNode input,
            @Nullable Expression offset,
            @Nullable Expression limit) implements Unary {}

    /** The rows of inputs that have the same types, one after the other. UNION is an {@link Aggregate} of this. */
    record UnionAll(List<PlanNode> inputs) implements PlanNode {
        @Override
        public List<DataType> types() {
            return inputs.get(0).types();
        }
    }

    /** INTERSECT or EXCEPT of inputs that have the same types. */
    record SetOperation(Kind kind, boolean all, PlanNode left, PlanNode right) implements PlanNode {
        /** Which rows of the left input stay. */
        public enum Kind {
            INTERSECT,
            EXCEPT
        }

        @Override
        public List<DataType> types() {
            return left.types();
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(left, right);
        }
    }

    /**
     * The input's columns, followed by one for each call.
     *
     * @param spent columns that are needed only to tell the partitions apart, and may be returned as NULL
     */
    record Window(
            PlanNode input,
            List<Integer> partitionBy,
            List<SortKey> orderBy,
            List<WindowCall> calls,
            @Nullable RankLimit limit,
            List<Integer> spent)
            implements Unary {

        @Override
        public List<DataType> types() {
            List<DataType> types = new ArrayList<>(input.types());
            calls.forEach(call -> types.add(call.call().function().resultType()));
            return types;
        }
    }

    /**
     * Repeats each row for every entry of its collections, side by side; the shorter ones are filled up with NULL.
     * Returns the input's columns; then for each collection the element of an array or multiset (a ROW stays one
     * column), or the key and the value of a map; then, if asked for, the position from 1 as an INT.
     *
     * @param outer whether a row without entries is returned once, with NULLs
     */
    record Unnest(PlanNode input, List<Integer> collections, boolean ordinality, boolean outer) implements Unary {
        @Override
        public List<DataType> types() {
            List<DataType> types = new ArrayList<>(input.types());
            for (int column : collections) {
                DataType type = types.get(column);
                if (type instanceof MapType map) {
                    types.addAll(List.of(map.key(), map.value()));
                } else {
                    types.add(type instanceof MultisetType bag ? bag.element() : ((ArrayType) type).element());
                }
            }
            if (ordinality) {
                types.add(SimpleType.INT);
            }
            return types;
        }
    }

    /**
     * Runs the right side again for each row of the left. What in it does not depend on that row runs only once.
     *
     * @param kind INNER, LEFT, SEMI, ANTI, MARK or SINGLE, with the left side as the probe
     */
    record Correlate(JoinKind kind, PlanNode left, PlanNode right, List<Binding> bindings) implements PlanNode {
        /** The right side sees a left column as a parameter, whose index no statement parameter or other binding has. */
        public record Binding(int column, int parameter) {}

        @Override
        public List<DataType> types() {
            return joinedTypes(kind, left, right);
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(left, right);
        }
    }

    /**
     * WITH RECURSIVE: the seed's rows, then the step's, again and again until it returns none. The step reads the rows
     * of the round before from the {@link WorkingTable} of the same name.
     *
     * @param distinct whether rows that were returned before are dropped, as with UNION
     */
    record Recursive(String name, PlanNode seed, PlanNode step, boolean distinct) implements PlanNode {
        @Override
        public List<DataType> types() {
            return seed.types();
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(seed, step);
        }
    }

    /** See {@link Recursive}. */
    record WorkingTable(String name, List<DataType> types) implements Leaf {}

    /** An input that runs once, however often this very object occurs in the plan. */
    record Materialize(PlanNode input) implements Unary {}

    private static List<DataType> joinedTypes(JoinKind kind, PlanNode probe, PlanNode build) {
        List<DataType> types = new ArrayList<>();
        if (kind.returnsProbeColumns()) {
            types.addAll(probe.types());
        }
        if (kind.returnsBuildColumns()) {
            types.addAll(build.types());
        }
        if (kind == JoinKind.MARK) {
            types.add(SimpleType.BOOLEAN);
        }
        return types;
    }
}
