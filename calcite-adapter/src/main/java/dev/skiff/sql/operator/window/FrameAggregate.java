package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.Columns;
import dev.skiff.sql.operator.aggregate.Accumulator;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over each row's frame. Rows with the same frame share the work. Short frames are aggregated row by row;
 * long ones through a {@link StateTree} or a {@link SlidingFrame}, where the aggregate allows it.
 */
final class FrameAggregate implements WindowColumn {
    /** Up to this many rows of frames for each row of the result, nothing is faster than going through them. */
    private static final int SHORT_FRAME = 8;

    /** Frames that are gone through row by row are taken in portions of about this many batches. */
    private static final int PORTION_BATCHES = 16;

    private final AggregateCall call;
    private final AggregateFunction function;
    private final Aggregator aggregator;
    private final FrameFinder finder;
    private final TaskContext context;
    private final EligibleRows eligible;
    private final Batch arguments;
    private @Nullable Function<Frames, FlatVector> forLongFrames;

    /** The distinct frames of the batch before, and their results. */
    private Frames lastFrames = new Frames(0, 1);

    private FlatVector lastResults;

    FrameAggregate(AggregateCall call, Batch rows, FrameFinder finder, TaskContext context) {
        this.call = call;
        this.finder = finder;
        this.context = context;
        function = (AggregateFunction) call.function().function();
        aggregator = new Aggregator(call, rows.types(), context);
        eligible = new EligibleRows(aggregator.eligibleRows(rows), rows.size());
        arguments = eligible.of(rows.project(aggregator.columns()));
        lastResults = VectorBuilder.of(call.function().resultType(), 0).build();
    }

    @Override
    public Vector compute(Places places) {
        int[] ids = new int[places.count()];
        Frames frames = finder.find(places).within(eligible).withoutRepeats(ids);
        int last = lastFrames.count() - 1;
        int reused = last >= 0 && frames.isSame(0, lastFrames, last) ? 1 : 0;
        if (reused == 0 || frames.count() > 1 || last > 0) {
            VectorBuilder results = VectorBuilder.of(lastResults.type(), frames.count());
            if (reused == 1) {
                results.appendRow(lastResults, last);
            }
            results.append(aggregate(frames.skip(reused), ids.length));
            lastResults = results.build();
            lastFrames = frames;
        }
        return Columns.pick(lastResults, ids, ids.length);
    }

    private FlatVector aggregate(Frames frames, int resultRows) {
        boolean counts = function == AggregateFunction.COUNT || function == AggregateFunction.COUNT_IF;
        if (counts && !aggregator.isDistinct()) {
            long[] sizes = new long[frames.count()];
            Arrays.setAll(sizes, frames::size);
            return Columns.ofLongs(sizes);
        }
        boolean onlyFrameSoFar = frames.count() == 1 && lastFrames.count() == 0;
        if (onlyFrameSoFar || frames.totalSize() <= (long) SHORT_FRAME * resultRows) {
            return rowByRow(frames);
        }
        if (forLongFrames == null) {
            forLongFrames = chooseForLongFrames();
        }
        return forLongFrames.apply(frames);
    }

    private Function<Frames, FlatVector> chooseForLongFrames() {
        if (aggregator.mergesCheaply()) {
            return new StateTree(aggregator, arguments, context)::aggregate;
        }
        if (aggregator.isPercentile() && !aggregator.isDistinct()) {
            return SlidingFrame.percentiles(call.function(), arguments, aggregator.order(), context);
        }
        return function == AggregateFunction.COUNT ? SlidingFrame.distinctCounts(arguments, context) : this::rowByRow;
    }

    private FlatVector rowByRow(Frames frames) {
        VectorBuilder results = VectorBuilder.of(lastResults.type(), frames.count());
        int first = 0;
        while (first < frames.count()) {
            int end = first;
            for (long rows = 0; end < frames.count() && rows < (long) PORTION_BATCHES * context.batchSize(); end++) {
                rows += frames.size(end);
            }
            Accumulator accumulator = aggregator.newAccumulator();
            accumulator.grow(end - first);
            Feed feed = new Feed(
                    arguments, aggregator.isDistinct() ? distinctRows(accumulator) : accumulator::add, context);
            for (int i = first; i < end; i++) {
                for (int piece = 0; piece < frames.pieces(); piece++) {
                    feed.add(i - first, frames.from(i, piece), frames.to(i, piece));
                }
            }
            feed.flush();
            results.append(accumulator.result(0, end - first));
            first = end;
        }
        return results.build();
    }

    private Feed.Target distinctRows(Accumulator accumulator) {
        Batch shape = Columns.beside(arguments.slice(0, 0), List.of(Columns.ofInts(new int[0], 0)));
        KeyTable seen = KeyTable.of(shape.types(), context);
        KeyTable.Lookup inserter = seen.inserter();
        return (groups, rows) -> {
            int before = seen.size();
            int[] ids = inserter.ids(Columns.beside(rows, List.of(Columns.ofInts(groups, rows.size()))));
            int[] firstRows = KeyTable.firstRows(ids, before, seen.size());
            int[] theirGroups = Arrays.stream(firstRows).map(row -> groups[row]).toArray();
            accumulator.add(theirGroups, rows.gather(firstRows, firstRows.length));
        };
    }
}
