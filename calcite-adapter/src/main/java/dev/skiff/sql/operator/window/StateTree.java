package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.aggregate.Accumulator;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A segment tree of an aggregate's states, so that any range of rows is merged from a few of them. Nothing is ever
 * subtracted, so floating-point results do not drift.
 */
final class StateTree {
    private static final int FAN_OUT = 8;

    private final Aggregator aggregator;
    private final TaskContext context;

    /** The rows themselves; then each level has a state for every whole {@link #FAN_OUT} entries of the one below. */
    private final List<Batch> levels = new ArrayList<>();

    StateTree(Aggregator aggregator, Batch arguments, TaskContext context) {
        this.aggregator = aggregator;
        this.context = context;
        levels.add(arguments);
        for (int nodes = arguments.size() / FAN_OUT; nodes > 0; nodes /= FAN_OUT) {
            levels.add(levelAbove(levels.size() - 1, nodes));
        }
    }

    FlatVector aggregate(Frames frames) {
        Accumulator accumulator = aggregator.newAccumulator();
        accumulator.grow(frames.count());
        Feed[] feeds = new Feed[levels.size()];
        Arrays.setAll(feeds, level -> feed(level, accumulator));
        for (int i = 0; i < frames.count(); i++) {
            for (int piece = 0; piece < frames.pieces(); piece++) {
                cover(feeds, i, frames.from(i, piece), frames.to(i, piece));
            }
        }
        Arrays.stream(feeds).forEach(Feed::flush);
        return accumulator.result(0, frames.count());
    }

    private static void cover(Feed[] feeds, int group, int firstRow, int endRow) {
        int from = firstRow;
        int to = endRow;
        for (int level = 0; from < to; level++) {
            int parentFrom = (from + FAN_OUT - 1) / FAN_OUT;
            int parentTo = to / FAN_OUT;
            if (parentFrom >= parentTo) {
                feeds[level].add(group, from, to);
                return;
            }
            feeds[level].add(group, from, parentFrom * FAN_OUT);
            feeds[level].add(group, parentTo * FAN_OUT, to);
            from = parentFrom;
            to = parentTo;
        }
    }

    private Batch levelAbove(int level, int nodes) {
        List<Batch> parts = new ArrayList<>();
        for (int first = 0; first < nodes; first += context.batchSize()) {
            int count = Math.min(context.batchSize(), nodes - first);
            Accumulator accumulator = aggregator.newAccumulator();
            accumulator.grow(count);
            Feed feed = feed(level, accumulator);
            for (int i = 0; i < count; i++) {
                feed.add(i, (first + i) * FAN_OUT, (first + i + 1) * FAN_OUT);
            }
            feed.flush();
            parts.add(accumulator.state(0, count));
        }
        return Footprint.concat(parts);
    }

    private Feed feed(int level, Accumulator accumulator) {
        return new Feed(levels.get(level), level == 0 ? accumulator::add : accumulator::merge, context);
    }
}
