package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds a cheap order for the joins of a graph: the cheapest of all for a few inputs, and a greedy one for many. */
final class JoinSearch {
    private static final int MAX_EXHAUSTIVE = 10;
    /** What it costs to put a row into a hash table, where to look one up or to return one costs 1. */
    private static final double BUILD_COST = 3;
    /** A product is ruinous if an estimate is too low, so it has to look far better than any join on a key. */
    private static final double PRODUCT_RISK = 20;

    private record Tree(Plan plan, BitSet inputs, BitSet neighbours, double rows) {}

    private final JoinGraph graph;

    JoinSearch(JoinGraph graph) {
        this.graph = graph;
    }

    Plan best() {
        return graph.size() <= MAX_EXHAUSTIVE ? exhaustive() : greedy();
    }

    private static double cost(double left, double right, double result, boolean keyed) {
        return keyed
                ? result + Math.max(left, right) + BUILD_COST * Math.min(left, right)
                : (left + PRODUCT_RISK) * (right + PRODUCT_RISK);
    }

    /** Sets of inputs are bit masks here, and each gets its best split after all its subsets have theirs. */
    private Plan exhaustive() {
        int sets = 1 << graph.size();
        double[] rows = new double[sets];
        double[] costs = new double[sets];
        int[] splits = new int[sets];
        int[] neighbours = new int[sets];
        // A product of two dimensions saves nothing, since the keys of each narrow the scan of their fact table in any
        // case.
        // It only makes one slow look-up by two keys out of two quick ones.
        double postponedKeys = IntStream.range(0, graph.size())
                .mapToDouble(input -> graph.rows(JoinGraph.single(input)))
                .max()
                .orElse(0);
        for (int set = 1; set < sets; set++) {
            rows[set] = graph.rows(bits(set));
            int lowest = Integer.lowestOneBit(set);
            if (set == lowest) {
                long[] words =
                        graph.neighbours(Integer.numberOfTrailingZeros(set)).toLongArray();
                neighbours[set] = words.length == 0 ? 0 : (int) words[0];
                continue;
            }
            neighbours[set] = neighbours[lowest] | neighbours[set ^ lowest];
            costs[set] = Double.POSITIVE_INFINITY;
            int rest = set ^ lowest;
            for (int right = rest; right > 0; right = (right - 1) & rest) {
                int left = set ^ right;
                boolean keyed = (neighbours[left] & right) != 0;
                double cost = costs[left] + costs[right] + cost(rows[left], rows[right], rows[set], keyed);
                if (!keyed && (neighbours[left] & ~set) != 0 && (neighbours[right] & ~set) != 0) {
                    cost += postponedKeys;
                }
                if (cost <= costs[set]) {
                    costs[set] = cost;
                    splits[set] = right;
                }
            }
        }
        return build(sets - 1, splits);
    }

    private static BitSet bits(int set) {
        return BitSet.valueOf(new long[] {set});
    }

    private Plan build(int set, int[] splits) {
        if (splits[set] == 0) {
            return graph.input(Integer.numberOfTrailingZeros(set));
        }
        int right = splits[set];
        int left = set ^ right;
        return graph.join(build(left, splits), bits(left), build(right, splits), bits(right));
    }

    /** Again and again joins the two trees that give the fewest rows, by a key if any two have one. */
    private Plan greedy() {
        List<Tree> trees = new ArrayList<>();
        for (int i = 0; i < graph.size(); i++) {
            BitSet own = JoinGraph.single(i);
            trees.add(new Tree(graph.input(i), own, graph.neighbours(i), graph.rows(own)));
        }
        Map<BitSet, Double> estimates = new HashMap<>();
        while (trees.size() > 1) {
            int[] best = {0, 1};
            double least = Double.POSITIVE_INFINITY;
            for (int i = 0; i < trees.size(); i++) {
                for (int j = i + 1; j < trees.size(); j++) {
                    Tree left = trees.get(i);
                    Tree right = trees.get(j);
                    double rows = left.neighbours().intersects(right.inputs())
                            ? estimates.computeIfAbsent(ColumnSets.union(left.inputs(), right.inputs()), graph::rows)
                            : left.rows() * right.rows() * Float.MAX_VALUE * PRODUCT_RISK;
                    if (rows < least) {
                        least = rows;
                        best = new int[] {i, j};
                    }
                }
            }
            Tree right = trees.remove(best[1]);
            trees.set(best[0], join(trees.get(best[0]), right));
        }
        return trees.get(0).plan();
    }

    private Tree join(Tree left, Tree right) {
        BitSet inputs = ColumnSets.union(left.inputs(), right.inputs());
        return new Tree(
                graph.join(left.plan(), left.inputs(), right.plan(), right.inputs()),
                inputs,
                ColumnSets.union(left.neighbours(), right.neighbours()),
                graph.rows(inputs));
    }
}
