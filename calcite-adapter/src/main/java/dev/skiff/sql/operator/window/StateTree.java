package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.aggregate.Accumulator;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A segment tree of an aggregate's states, so that any range of rows is merged from a few of them. Nothing is ever
 * subtracted, so floating-point results do not drift.
 */
final class StateTree {
    private static final int FAN_OUT = 8;

    private final Aggregator aggregator;
    private final WindowSection section;
    private final TaskContext context;

    /** The rows themselves; then each level has a state for every whole {@link #FAN_OUT} entries of the one below. */
    private final List<PagedRows> levels = new ArrayList<>();

    StateTree(Aggregator aggregator, PagedRows arguments, WindowSection section) {
        this.aggregator = aggregator;
        this.section = section;
        context = section.workspace().context();
        levels.add(arguments);
        for (int nodes = arguments.size() / FAN_OUT; nodes > 0; nodes /= FAN_OUT) {
            levels.add(levelAbove(levels.size() - 1, nodes));
        }
    }

    FlatVector aggregate(Frames frames) {
        return cover(0, frames).result(0, frames.count());
    }

    /**
     * Aggregates ranges of one level's entries, a group for each frame. Only the ends of a range are taken from this level.
     * Its middle is a range on the level above, which neighbouring frames mostly share; so a frame costs a few merges on
     * average, however long it is.
     */
    private Accumulator cover(int level, Frames frames) {
        Accumulator accumulator = aggregator.newAccumulator();
        accumulator.grow(frames.count());
        Feed ends = feed(level, accumulator);
        Frames middles = new Frames(frames.count(), frames.pieces());
        for (int i = 0; i < frames.count(); i++) {
            for (int piece = 0; piece < frames.pieces(); piece++) {
                int from = frames.from(i, piece);
                int to = frames.to(i, piece);
                int parentFrom = (from + FAN_OUT - 1) / FAN_OUT;
                int parentTo = to / FAN_OUT;
                if (parentFrom < parentTo) {
                    ends.add(i, from, parentFrom * FAN_OUT);
                    ends.add(i, parentTo * FAN_OUT, to);
                    middles.set(i, piece, parentFrom, parentTo);
                } else {
                    ends.add(i, from, to);
                }
            }
        }
        ends.flush();
        if (middles.totalSize() > 0) {
            int[] ids = new int[frames.count()];
            Frames distinct = middles.withoutRepeats(ids);
            Batch states = cover(level + 1, distinct).state(0, distinct.count());
            accumulator.merge(IntStream.range(0, ids.length).toArray(), states.gather(ids, ids.length));
        }
        return accumulator;
    }

    private PagedRows levelAbove(int level, int nodes) {
        PagedRows states = null;
        for (int first = 0; first < nodes; first += context.batchSize()) {
            int count = Math.min(context.batchSize(), nodes - first);
            Accumulator accumulator = aggregator.newAccumulator();
            accumulator.grow(count);
            Feed feed = feed(level, accumulator);
            for (int i = 0; i < count; i++) {
                feed.add(i, (first + i) * FAN_OUT, (first + i + 1) * FAN_OUT);
            }
            feed.flush();
            Batch part = accumulator.state(0, count);
            states = states == null ? section.newRows(part.types()) : states;
            states.add(part);
        }
        return Objects.requireNonNull(states);
    }

    private Feed feed(int level, Accumulator accumulator) {
        return new Feed(levels.get(level), level == 0 ? accumulator::add : accumulator::merge, context);
    }
}
