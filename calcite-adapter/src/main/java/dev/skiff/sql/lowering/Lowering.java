package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.sql.planner.optimizer.Estimator;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a logical plan into a physical one from the top down. Each node is told which of its columns are needed and
 * whether the order of its rows matters, and leaves out whatever that makes useless.
 */
final class Lowering {
    private final Estimator estimator;
    private final TaskContext context;
    /** The parameter that stands for each outer reference of a lateral join. */
    private final Map<Integer, Expression> outer = new HashMap<>();

    private final Map<SharedQuery, BitSet> sharedNeeds = new HashMap<>();
    private final Map<SharedQuery, Lowered> materialized = new HashMap<>();
    private @Nullable UsedFields usedFields;
    private boolean needsGrew;
    private int nextParameter;

    Lowering(Estimator estimator, TaskContext context, int parameterCount) {
        this.estimator = estimator;
        this.context = context;
        this.nextParameter = parameterCount;
    }

    /** Starts over if a later reference to a shared query needs more of its columns than an earlier one got. */
    PlanNode lowerQuery(Plan plan, List<Column> columns) {
        usedFields = context.allows(FastPath.FIELD_PRUNING) ? new UsedFields(plan, columns) : null;
        PlanNode node;
        do {
            needsGrew = false;
            materialized.clear();
            node = lower(plan, ColumnSets.of(columns), true).project(columns).node();
        } while (needsGrew);
        return node;
    }

    Lowered lowered(PlanNode node, List<? extends Expression> values) {
        return new Lowered(node, values, Map.copyOf(outer));
    }

    /** The result has at least the plan's needed columns. */
    Lowered lower(Plan plan, BitSet needed, boolean ordered) {
        if (plan instanceof Plan.Leaf leaf) {
            return leaf(leaf, needed);
        }
        if (plan instanceof Plan.Filter filter) {
            return filter(filter, needed, ordered);
        }
        if (plan instanceof Plan.Compute compute) {
            return compute(compute, needed, ordered);
        }
        if (plan instanceof Plan.Join join) {
            return new JoinLowering(this, estimator, context).lower(join, needed);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return new GroupLowering(this).aggregate(aggregate, needed);
        }
        if (plan instanceof Plan.Window window) {
            return new GroupLowering(this).window(window, needed, ordered, List.of());
        }
        if (plan instanceof Plan.Sort sort) {
            return ordered ? sort(sort, needed, null, null) : lower(sort.input(), needed, false);
        }
        if (plan instanceof Plan.Limit limit) {
            return limit(limit, needed);
        }
        if (plan instanceof Plan.Unnest unnest) {
            Lowered input = lowerWith(unnest.input(), needed, unnest.collections(), ordered);
            PlanNode node = new PlanNode.Unnest(
                    input.node(),
                    Plans.each(unnest.collections(), input::position),
                    unnest.ordinality(),
                    unnest.outer());
            return lowered(node, Plans.concat(input.values(), unnest.defined()));
        }
        return plan instanceof Plan.Recursive recursive
                ? recursive(recursive)
                : setOperation((Plan.SetOperation) plan, needed, ordered);
    }

    /** Just the needed columns, and a column for each of the values. */
    Lowered lowerWith(Plan plan, BitSet needed, List<Expression> values, boolean ordered) {
        return lower(plan, ColumnSets.union(needed, ColumnSets.of(values)), ordered)
                .keep(needed, values);
    }

    /** Lets a lateral join's right side, which is lowered next, read a left column as a parameter. */
    int bindOuter(Column column) {
        outer.put(column.index(), Expressions.parameter(nextParameter, column.type()));
        return nextParameter++;
    }

    private static List<Integer> neededPositions(Plan plan, BitSet needed) {
        List<Column> defined = plan.defined();
        return IntStream.range(0, defined.size())
                .filter(i -> needed.get(defined.get(i).index()))
                .boxed()
                .toList();
    }

    private Lowered leaf(Plan.Leaf leaf, BitSet needed) {
        if (leaf instanceof Plan.Scan scan) {
            return scan(scan, List.of(), needed);
        }
        if (leaf instanceof Plan.WorkingTable table) {
            return lowered(
                    new PlanNode.WorkingTable(table.name(), Plans.each(table.defined(), Column::type)),
                    table.defined());
        }
        List<Integer> positions = neededPositions(leaf, needed);
        List<Column> columns = Plans.each(positions, leaf.defined()::get);
        if (leaf instanceof Plan.Values values) {
            List<List<Expression>> rows = Plans.each(values.rows(), row -> Plans.each(positions, row::get));
            return lowered(new PlanNode.Values(Plans.each(columns, Column::type), rows), columns);
        }
        SharedQuery query = ((Plan.Shared) leaf).query();
        List<Column> sources = Plans.each(positions, query.columns()::get);
        return lowered(
                materialize(query, ColumnSets.of(sources)).project(sources).node(), columns);
    }

    private Lowered materialize(SharedQuery query, BitSet needed) {
        BitSet needs = sharedNeeds.computeIfAbsent(query, key -> new BitSet());
        Lowered shared = materialized.get(query);
        needsGrew |= shared != null && !ColumnSets.containsAll(needs, needed);
        needs.or(needed);
        if (shared == null) {
            Lowered rows = lowerWith(query.plan(), needs, List.of(), true);
            shared = rows.with(new PlanNode.Materialize(rows.node()));
            materialized.put(query, shared);
        }
        return shared;
    }

    private Lowered scan(Plan.Scan scan, List<Expression> conditions, BitSet needed) {
        List<Integer> positions = neededPositions(scan, needed);
        List<Expression> filters = conditions.isEmpty()
                ? List.of()
                : Plans.each(conditions, lowered(new PlanNode.Values(List.of(), List.of()), scan.defined())::physical);
        return lowered(
                new PlanNode.Scan(usedFields == null ? scan.relation() : usedFields.of(scan), positions, filters, null),
                Plans.each(positions, scan.defined()::get));
    }

    private Lowered filter(Plan.Filter filter, BitSet needed, boolean ordered) {
        if (filter.input() instanceof Plan.Scan scan && context.allows(FastPath.PUSH_DOWN)) {
            return scan(scan, filter.conditions(), needed);
        }
        BitSet read = ColumnSets.union(needed, ColumnSets.of(filter.conditions()));
        Lowered input = filter.input() instanceof Plan.Window window
                ? new GroupLowering(this).window(window, read, ordered, filter.conditions())
                : lower(filter.input(), read, ordered);
        return input.with(new PlanNode.Filter(input.node(), input.physical(Expressions.and(filter.conditions()))));
    }

    private Lowered compute(Plan.Compute compute, BitSet needed, boolean ordered) {
        List<Definition> definitions = Plans.each(neededPositions(compute, needed), compute.definitions()::get);
        List<Expression> values = Plans.each(definitions, Definition::value);
        Lowered input = lower(compute.input(), ColumnSets.union(needed, ColumnSets.of(values)), ordered);
        if (definitions.isEmpty()) {
            return input;
        }
        List<Expression> kept = input.values().stream()
                .filter(value -> value instanceof Column column && needed.get(column.index()))
                .toList();
        return lowered(
                input.project(Plans.concat(kept, values)).node(),
                Plans.concat(kept, Plans.each(definitions, Definition::column)));
    }

    static List<SortKey> sortKeys(List<Ordering> order, Lowered input) {
        return Plans.each(order, key -> new SortKey(input.position(key.value()), key.descending(), key.nullsFirst()));
    }

    private Lowered sort(Plan.Sort sort, BitSet needed, @Nullable Expression offset, @Nullable Expression limit) {
        Lowered input = lowerWith(sort.input(), needed, Plans.each(sort.order(), Ordering::value), false);
        return input.with(new PlanNode.Sort(input.node(), sortKeys(sort.order(), input), offset, limit));
    }

    private Lowered limit(Plan.Limit limit, BitSet needed) {
        if (limit.input() instanceof Plan.Compute compute) {
            Plan limited = new Plan.Limit(compute.input(), limit.offset(), limit.limit());
            return compute(new Plan.Compute(limited, compute.definitions()), needed, true);
        }
        Expression offset = limit.offset() == null ? null : ColumnSets.substitute(limit.offset(), outer);
        Expression count = limit.limit() == null ? null : ColumnSets.substitute(limit.limit(), outer);
        if (limit.input() instanceof Plan.Sort sort) {
            return sort(sort, needed, offset, count);
        }
        Lowered input = lower(limit.input(), needed, true);
        PlanNode node = input.node();
        Expression taken = limit.rowsTaken();
        if (node instanceof PlanNode.Scan scan && taken != null && context.allows(FastPath.PUSH_DOWN)) {
            node = new PlanNode.Scan(
                    scan.relation(), scan.columns(), scan.filters(), ColumnSets.substitute(taken, outer));
        }
        return input.with(new PlanNode.Limit(node, offset, count));
    }

    private PlanNode branch(Plan.Branch branch, List<Integer> positions, boolean ordered) {
        List<Expression> values = Plans.each(positions, branch.values()::get);
        return lower(branch.plan(), ColumnSets.of(values), ordered)
                .project(values)
                .node();
    }

    private Lowered setOperation(Plan.SetOperation operation, BitSet needed, boolean ordered) {
        boolean union = operation.kind() == Plan.SetKind.UNION;
        List<Integer> positions = neededPositions(operation, union ? needed : ColumnSets.of(operation.defined()));
        List<PlanNode> inputs = new ArrayList<>();
        for (Plan.Branch branch : operation.branches()) {
            inputs.add(branch(branch, positions, ordered && union));
        }
        List<Column> columns = Plans.each(positions, operation.defined()::get);
        if (union) {
            return lowered(inputs.size() == 1 ? inputs.get(0) : new PlanNode.UnionAll(inputs), columns);
        }
        PlanNode.SetOperation.Kind kind = operation.kind() == Plan.SetKind.INTERSECT
                ? PlanNode.SetOperation.Kind.INTERSECT
                : PlanNode.SetOperation.Kind.EXCEPT;
        return lowered(new PlanNode.SetOperation(kind, operation.all(), inputs.get(0), inputs.get(1)), columns);
    }

    private Lowered recursive(Plan.Recursive recursive) {
        List<Integer> all = neededPositions(recursive, ColumnSets.of(recursive.defined()));
        PlanNode node = new PlanNode.Recursive(
                recursive.name(),
                branch(recursive.seed(), all, true),
                branch(recursive.step(), all, true),
                recursive.distinct());
        return lowered(node, recursive.defined());
    }
}
