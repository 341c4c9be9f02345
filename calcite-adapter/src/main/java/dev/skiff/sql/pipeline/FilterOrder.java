package dev.skiff.sql.pipeline;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Orders the row filters of each split of a scan by the share of rows that they passed in the splits before. Dynamic
 * filters cannot fail, so they may go anywhere; the query's own keep their order, since one may guard the next.
 */
final class FilterOrder {
    private record Score(LongAdder seen, LongAdder passed) {
        /** A filter that has seen no row yet counts as passing all. */
        double share() {
            return (passed.doubleValue() + 1) / (seen.doubleValue() + 1);
        }
    }

    private final int conditions;
    private final List<Score> scores;

    /** The first so many filters are the query's own. */
    FilterOrder(int conditions, int dynamicFilters) {
        this.conditions = conditions;
        scores = Stream.generate(() -> new Score(new LongAdder(), new LongAdder()))
                .limit((long) conditions + dynamicFilters)
                .toList();
    }

    List<RowFilter> arrange(List<RowFilter> filters) {
        if (filters.size() == conditions) {
            return filters;
        }
        double[] shares = scores.stream().mapToDouble(Score::share).toArray();
        double allConditions =
                IntStream.range(0, conditions).mapToDouble(i -> shares[i]).reduce(1, (left, right) -> left * right);
        // A later dynamic filter is from a join nearer to the scan, which the planner took for more selective.
        List<Integer> order = new ArrayList<>(IntStream.range(conditions, filters.size())
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(i -> shares[i]).thenComparing(Comparator.reverseOrder()))
                .toList());
        int better = (int) order.stream().filter(i -> shares[i] < allConditions).count();
        order.addAll(better, IntStream.range(0, conditions).boxed().toList());
        return order.stream()
                .<RowFilter>map(i -> new Scored(filters.get(i), scores.get(i)))
                .toList();
    }

    private record Scored(RowFilter filter, Score score) implements RowFilter {
        @Override
        public List<Integer> columns() {
            return filter.columns();
        }

        @Override
        public int select(Batch batch, int[] passed) {
            int count = filter.select(batch, passed);
            score.seen().add(batch.size());
            score.passed().add(count);
            return count;
        }

        @Override
        public Predicate impliedBy() {
            return filter.impliedBy();
        }
    }
}
