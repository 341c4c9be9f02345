package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of a tree of inner joins and the conditions between them. Values that are equal through any chain of
 * equalities form a class, so that any two of their inputs can be joined. A set of inputs is a set of their positions.
 */
final class JoinGraph {
    /**
     * A value of one input.
     *
     * @param divisor by how much matching it with the rest of its class divides the number of row combinations
     */
    private record Member(int input, Expression value, double divisor) {}

    private record EqualValues(List<Member> members, BitSet inputs, double distinct) {}

    /** A condition that is not part of a class, or a correction to the estimate, which applies once all inputs meet. */
    private record Edge(BitSet inputs, @Nullable Expression condition, double factor, boolean hashable) {}

    private final Estimator estimator;
    private final List<Plan> inputs;
    private final double[] inputRows;
    private final List<BitSet> outputs;
    private final List<EqualValues> classes = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();

    JoinGraph(Estimator estimator, List<Plan> plans, List<Expression> conditions) {
        this.estimator = estimator;
        this.inputs = new ArrayList<>(plans);
        this.outputs = Plans.each(plans, Plans::outputSet);
        this.inputRows = plans.stream().mapToDouble(estimator::rows).toArray();
        Map<Expression, List<Expression>> equal = new LinkedHashMap<>();
        for (Expression condition : conditions) {
            Comparison comparison = Comparison.of(condition);
            boolean hashable = comparison != null && comparison.isHashable();
            BitSet involved = inputsOf(condition);
            if (hashable && comparison != null && comparison.operator().equals("=") && linksTwo(comparison)) {
                merge(equal, comparison.left(), comparison.right());
            } else if (involved.cardinality() < 2) {
                restrict(Math.max(0, involved.nextSetBit(0)), condition);
            } else {
                double share = hashable
                        ? 1
                                / involved.stream()
                                        .mapToDouble(i -> inputRows[i])
                                        .max()
                                        .orElseThrow()
                        : estimator.selectivity(List.of(condition));
                edges.add(new Edge(involved, condition, share, hashable));
            }
        }
        equal.values().stream().distinct().forEach(this::addClass);
        correctCompositeKeys();
    }

    private BitSet inputsOf(Expression expression) {
        BitSet read = ColumnSets.of(expression);
        BitSet involved = new BitSet();
        for (int i = 0; i < outputs.size(); i++) {
            involved.set(i, outputs.get(i).intersects(read));
        }
        return involved;
    }

    private boolean linksTwo(Comparison equality) {
        BitSet left = inputsOf(equality.left());
        BitSet right = inputsOf(equality.right());
        return left.cardinality() == 1 && right.cardinality() == 1 && !left.equals(right);
    }

    private static void merge(Map<Expression, List<Expression>> equal, Expression first, Expression second) {
        List<Expression> all = equal.computeIfAbsent(first, value -> new ArrayList<>(List.of(value)));
        if (!all.contains(second)) {
            List<Expression> others = equal.getOrDefault(second, List.of(second));
            all.addAll(others);
            others.forEach(value -> equal.put(value, all));
        }
    }

    private void restrict(int input, Expression condition) {
        Plan plan = inputs.get(input);
        inputs.set(
                input,
                plan instanceof Plan.Filter filter
                        ? new Plan.Filter(filter.input(), Plans.concat(filter.conditions(), List.of(condition)))
                        : new Plan.Filter(plan, List.of(condition)));
    }

    /** Each count of distinct values is an upper bound, and equal values come from one domain: so take the least. */
    private void addClass(List<Expression> values) {
        Map<Integer, Expression> byInput = new LinkedHashMap<>();
        for (Expression value : values) {
            int input = inputsOf(value).nextSetBit(0);
            Expression first = byInput.putIfAbsent(input, value);
            if (first != null) {
                restrict(input, Expressions.call("=", first, value));
            }
        }
        double distinct = byInput.entrySet().stream()
                .mapToDouble(entry -> estimator.distinct(entry.getValue(), inputRows[entry.getKey()]))
                .min()
                .orElseThrow();
        List<Member> members = new ArrayList<>();
        BitSet involved = new BitSet();
        byInput.forEach((input, value) -> {
            ColumnEstimate column = estimator.column(value);
            boolean unique = column != null && column.unique() && isFilteredScan(inputs.get(input));
            members.add(new Member(input, value, unique ? Math.max(distinct, inputRows[input]) : distinct));
            involved.set(input);
        });
        // The largest input comes first, since its scan gains most from the keys of a join's other side.
        members.sort(Comparator.comparingDouble(member -> -inputRows[member.input()]));
        classes.add(new EqualValues(members, involved, distinct));
    }

    private static boolean isFilteredScan(Plan plan) {
        return plan instanceof Plan.Filter filter ? isFilteredScan(filter.input()) : plan instanceof Plan.Scan;
    }

    /** Two inputs that share several classes have no more combinations of them than the smaller table has rows. */
    private void correctCompositeKeys() {
        Map<BitSet, List<EqualValues>> shared = new HashMap<>();
        for (EqualValues values : classes) {
            for (Member first : values.members()) {
                for (Member second : values.members()) {
                    if (first.input() < second.input()) {
                        BitSet pair = single(first.input());
                        pair.set(second.input());
                        shared.computeIfAbsent(pair, key -> new ArrayList<>()).add(values);
                    }
                }
            }
        }
        shared.forEach((pair, common) -> {
            double combinations =
                    common.stream().mapToDouble(EqualValues::distinct).reduce(1, (a, b) -> a * b);
            double most =
                    common.stream().mapToDouble(EqualValues::distinct).max().orElseThrow();
            double rows = pair.stream()
                    .mapToDouble(i -> unfilteredRows(inputs.get(i)))
                    .min()
                    .orElseThrow();
            if (combinations > Math.max(rows, most)) {
                edges.add(new Edge(pair, null, combinations / Math.max(rows, most), false));
            }
        });
    }

    private double unfilteredRows(Plan plan) {
        return estimator.rows(plan instanceof Plan.Filter filter ? filter.input() : plan);
    }

    static BitSet single(int input) {
        BitSet set = new BitSet();
        set.set(input);
        return set;
    }

    int size() {
        return inputs.size();
    }

    Plan input(int position) {
        return inputs.get(position);
    }

    /** The estimate for a join of these inputs, in whatever order. Logarithms keep a long product in range. */
    double rows(BitSet set) {
        double log = 0;
        for (int i = set.nextSetBit(0); i >= 0; i = set.nextSetBit(i + 1)) {
            log += Math.log(inputRows[i]);
        }
        for (EqualValues values : classes) {
            if (values.inputs().intersects(set)) {
                double least = Double.MAX_VALUE;
                for (Member member : values.members()) {
                    if (set.get(member.input())) {
                        log -= Math.log(member.divisor());
                        least = Math.min(least, member.divisor());
                    }
                }
                log += Math.log(least);
            }
        }
        // Three inputs with one composite key are three pairs but two joins, so each input is corrected for once.
        BitSet corrected = new BitSet();
        for (Edge edge : edges) {
            int last = edge.inputs().length() - 1;
            if (ColumnSets.containsAll(set, edge.inputs()) && (edge.condition() != null || !corrected.get(last))) {
                log += Math.log(edge.factor());
                corrected.set(last, corrected.get(last) || edge.condition() == null);
            }
        }
        return Math.max(1, Math.min(Float.MAX_VALUE, Math.exp(log)));
    }

    /** The inputs that a hash join can match with this one. */
    BitSet neighbours(int input) {
        BitSet neighbours = new BitSet();
        classes.stream().map(EqualValues::inputs).filter(set -> set.get(input)).forEach(neighbours::or);
        edges.stream()
                .filter(edge -> edge.hashable() && edge.inputs().get(input))
                .forEach(edge -> neighbours.or(edge.inputs()));
        return neighbours;
    }

    /** Joins the plans for two sets of inputs, with every condition that applies for the first time. */
    Plan join(Plan left, BitSet leftSet, Plan right, BitSet rightSet) {
        List<Expression> conditions = new ArrayList<>();
        for (EqualValues values : classes) {
            if (values.inputs().intersects(leftSet) && values.inputs().intersects(rightSet)) {
                conditions.add(Expressions.call("=", member(values, leftSet), member(values, rightSet)));
            }
        }
        BitSet both = ColumnSets.union(leftSet, rightSet);
        for (Edge edge : edges) {
            if (edge.condition() != null
                    && ColumnSets.containsAll(both, edge.inputs())
                    && edge.inputs().intersects(leftSet)
                    && edge.inputs().intersects(rightSet)) {
                conditions.add(edge.condition());
            }
        }
        Plan join = new Plan.Join(JoinKind.INNER, left, right, conditions);
        estimator.record(join, rows(both));
        return join;
    }

    private static Expression member(EqualValues values, BitSet set) {
        return values.members().stream()
                .filter(member -> set.get(member.input()))
                .findFirst()
                .orElseThrow()
                .value();
    }
}
