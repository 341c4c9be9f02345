package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Join;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds each tree of inner joins and has it ordered anew. A computation, or a join of another kind, that lies within
 * such a tree is set aside if no condition reads its results, and put back where it meets the fewest rows.
 */
final class JoinOrdering {
    private final Estimator estimator;

    JoinOrdering(Estimator estimator) {
        this.estimator = estimator;
    }

    Plan apply(Plan plan) {
        if (!(plan instanceof Join join) || !(isInner(join) || isAttachment(join))) {
            return plan.mapInputs(this::apply);
        }
        Region region = new Region();
        region.add(join);
        region.attachEarly();
        Plan result = new JoinSearch(new JoinGraph(estimator, region.inputs, region.conditions)).best();
        for (Plan step : region.setAside) {
            result = step instanceof Join attached ? attach(result, attached) : onto(result, step);
        }
        return result;
    }

    private static Plan onto(Plan input, Plan step) {
        return step.mapInputs(old -> input);
    }

    private static boolean isInner(Join join) {
        return join.kind() == JoinKind.INNER && !join.lateral() && isDeterministic(join);
    }

    /** Whether the join does something to each left row alone, so that inner joins may come before or after it. */
    private static boolean isAttachment(Join join) {
        JoinKind kind = join.kind();
        return (kind == JoinKind.SEMI || kind == JoinKind.ANTI || kind == JoinKind.MARK || kind == JoinKind.LEFT)
                && !join.lateral()
                && isDeterministic(join);
    }

    private static boolean isDeterministic(Plan node) {
        List<Expression> expressions = new ArrayList<>();
        Plans.forEachExpression(node, expressions::add);
        return expressions.stream().allMatch(Expression::isDeterministic);
    }

    /** The columns of its left side, and any outer ones, that a join reads. */
    private static BitSet leftColumns(Join join) {
        BitSet columns = Plans.mentioned(join);
        columns.andNot(Plans.outputSet(join.right()));
        columns.andNot(ColumnSets.of(join.defined()));
        return columns;
    }

    private Plan attach(Plan tree, Join join) {
        BitSet needed = leftColumns(join);
        Plan target = tree;
        Plan node = tree;
        while (!needed.isEmpty()) {
            node = sources(node).stream()
                    .filter(source -> ColumnSets.containsAll(Plans.outputSet(source), needed))
                    .findFirst()
                    .orElse(null);
            if (node == null) {
                break;
            }
            // Only a step that adds no rows is worth doing before a join that adds none either.
            boolean multiplies =
                    estimator.rows(join.with(node, join.right(), join.conditions())) > estimator.rows(node);
            if (!multiplies && estimator.rows(node) < estimator.rows(target)) {
                target = node;
            }
        }
        return replace(tree, target, join.with(target, join.right(), join.conditions()));
    }

    /** The inputs of a node into which an attachment may move. */
    private static List<Plan> sources(Plan node) {
        if (node instanceof Join join && isInner(join)) {
            return join.inputs();
        }
        boolean passes = node instanceof Plan.Compute || (node instanceof Join join && isAttachment(join));
        return passes ? node.inputs().subList(0, 1) : List.of();
    }

    @SuppressWarnings("ReferenceEquality")
    private Plan replace(Plan tree, Plan target, Plan replacement) {
        if (tree == target) {
            return replacement;
        }
        if (!Plans.anyNode(tree, node -> node == target)) {
            return tree;
        }
        Plan changed = tree.mapInputs(input -> replace(input, target, replacement));
        estimator.record(changed, estimator.rows(tree) * estimator.rows(replacement) / estimator.rows(target));
        return changed;
    }

    /** One tree of inner joins, taken apart. */
    private final class Region {
        final List<Plan> inputs = new ArrayList<>();
        final List<Expression> conditions = new ArrayList<>();
        /** Innermost first. */
        final List<Plan> setAside = new ArrayList<>();

        private final BitSet read = new BitSet();

        void add(Plan plan) {
            if (plan instanceof Join join && isInner(join)) {
                conditions.addAll(join.conditions());
                read.or(ColumnSets.of(join.conditions()));
                add(join.left());
                add(join.right());
            } else if (plan instanceof Join join && isAttachment(join) && !isRead(join)) {
                add(join.left());
                setAside.add(join.with(join.left(), apply(join.right()), join.conditions()));
            } else if (plan instanceof Plan.Compute compute
                    && hasJoinBelow(compute)
                    && isDeterministic(compute)
                    && !read.intersects(ColumnSets.of(compute.defined()))) {
                add(compute.input());
                setAside.add(compute);
            } else {
                inputs.add(apply(plan));
            }
        }

        private boolean isRead(Join join) {
            return read.intersects(ColumnSets.union(Plans.outputSet(join.right()), ColumnSets.of(join.defined())));
        }

        private boolean hasJoinBelow(Plan plan) {
            return plan instanceof Plan.Compute compute ? hasJoinBelow(compute.input()) : plan instanceof Join;
        }

        /** A semi join with fewer rows than the input that it filters is likely to change the best order. */
        void attachEarly() {
            setAside.removeIf(step -> {
                if (!(step instanceof Join join) || join.kind() != JoinKind.SEMI) {
                    return false;
                }
                BitSet needed = leftColumns(join);
                for (int i = 0; i < inputs.size(); i++) {
                    Plan input = inputs.get(i);
                    if (ColumnSets.containsAll(Plans.outputSet(input), needed)
                            && estimator.rows(join.right()) < estimator.rows(input)) {
                        inputs.set(i, join.with(input, join.right(), join.conditions()));
                        return true;
                    }
                }
                return false;
            });
        }
    }
}
