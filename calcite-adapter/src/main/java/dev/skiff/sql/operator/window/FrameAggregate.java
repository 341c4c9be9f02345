package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.aggregate.Accumulator;
import dev.skiff.sql.operator.aggregate.Aggregation;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over each row's frame. Rows with the same frame share the work. Short frames are aggregated row by row;
 * long ones through a {@link StateTree} or a {@link SlidingAggregate}, where the aggregate allows it.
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
    private final WindowSection section;
    private final TaskContext context;
    private final EligibleRows eligible;
    private final PagedRows arguments;
    private @Nullable StateTree tree;
    private @Nullable Function<Places, Vector> sliding;

    /** Long frames are gone through too until they have had this many rows, which is enough if each is a whole partition. */
    private long rowsToSpare;

    /** The distinct frames of the batch before, and their results. */
    private Frames lastFrames = new Frames(0, 1);

    private FlatVector lastResults;

    FrameAggregate(AggregateCall call, List<DataType> types, WindowSection section, FrameFinder finder) {
        this.call = call;
        this.section = section;
        this.finder = finder;
        context = section.workspace().context();
        function = (AggregateFunction) call.function().function();
        aggregator = new Aggregator(call, types, context);
        eligible =
                new EligibleRows(aggregator.columns().stream().map(types::get).toList(), section);
        arguments = eligible.arguments();
        lastResults = VectorBuilder.of(call.function().resultType(), 0).build();
    }

    @Override
    public void add(Batch rows) {
        finder.add(rows);
        eligible.add(rows.project(aggregator.columns()), aggregator.eligibleRows(rows));
        rowsToSpare = arguments.size();
    }

    @Override
    public Vector compute(Places places) {
        if (sliding != null) {
            return sliding.apply(places);
        }
        int[] ids = new int[places.count()];
        Frames frames = framesOf(places).withoutRepeats(ids);
        int last = lastFrames.count() - 1;
        int reused = last >= 0 && frames.isSame(0, lastFrames, last) ? 1 : 0;
        Frames fresh = frames.skip(reused);
        boolean areLong = areLong(fresh, ids.length);
        sliding = areLong ? slideIfPossible() : null;
        if (sliding != null) {
            return sliding.apply(places);
        }
        if (fresh.count() > 0 || last > 0) {
            VectorBuilder results = VectorBuilder.of(lastResults.type(), frames.count());
            if (reused == 1) {
                results.appendRow(lastResults, last);
            }
            results.append(aggregate(fresh, areLong));
            lastResults = results.build();
            lastFrames = frames;
        }
        return OutputColumns.pick(lastResults, ids, ids.length);
    }

    private Frames framesOf(Places places) {
        return finder.find(places).within(eligible);
    }

    private boolean areLong(Frames frames, int resultRows) {
        long rows = frames.totalSize();
        if (rows <= (long) SHORT_FRAME * resultRows) {
            return false;
        }
        rowsToSpare -= rows;
        return rowsToSpare < 0;
    }

    private @Nullable Function<Places, Vector> slideIfPossible() {
        SlidingAggregate aggregate = new SlidingAggregate(section, arguments, this::framesOf);
        if (aggregator.isDistinct()) {
            return function == AggregateFunction.COUNT ? aggregate.distinctCounts() : null;
        }
        return aggregator.isPercentile() ? aggregate.percentiles(call.function(), aggregator.order()) : null;
    }

    private FlatVector aggregate(Frames frames, boolean areLong) {
        boolean counts = function == AggregateFunction.COUNT || function == AggregateFunction.COUNT_IF;
        if (counts && !aggregator.isDistinct()) {
            long[] sizes = new long[frames.count()];
            Arrays.setAll(sizes, frames::size);
            return OutputColumns.ofLongs(sizes);
        }
        if (!areLong || !aggregator.mergesCheaply()) {
            return rowByRow(frames);
        }
        if (tree == null) {
            tree = new StateTree(aggregator, arguments, section);
        }
        return tree.aggregate(frames);
    }

    private FlatVector rowByRow(Frames frames) {
        long portion = (long) PORTION_BATCHES * context.batchSize();
        VectorBuilder results = VectorBuilder.of(lastResults.type(), frames.count());
        int first = 0;
        while (first < frames.count()) {
            int end = first + 1;
            long rows = frames.size(first);
            while (end < frames.count() && rows + frames.size(end) <= portion) {
                rows += frames.size(end++);
            }
            results.append(rows > portion ? asOneGroup(frames, first) : inMemory(frames, first, end));
            first = end;
        }
        return results.build();
    }

    /** A frame that may not fit in memory is aggregated as GROUP BY would, which spills. */
    private Vector asOneGroup(Frames frames, int i) {
        List<Integer> positions = OutputColumns.range(0, call.arguments().size());
        AggregateCall onArguments = new AggregateCall(
                call.function(), positions, call.distinct(), AggregateCall.NO_FILTER, aggregator.order());
        try (Workspace workspace = section.workspace().newPart(context)) {
            Aggregation aggregation = new Aggregation(arguments.types(), List.of(), List.of(onArguments), workspace);
            Consumer<Batch> sink = aggregation.sink(0);
            for (int piece = 0; piece < frames.pieces(); piece++) {
                BatchReader rows = arguments.read(frames.from(i, piece), frames.to(i, piece));
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    sink.accept(batch);
                }
            }
            return aggregation.finish().readSerially().readAll().get(0).column(0);
        }
    }

    private Vector inMemory(Frames frames, int first, int end) {
        Accumulator accumulator = aggregator.newAccumulator();
        accumulator.grow(end - first);
        Feed feed =
                new Feed(arguments, aggregator.isDistinct() ? distinctRows(accumulator) : accumulator::add, context);
        for (int i = first; i < end; i++) {
            for (int piece = 0; piece < frames.pieces(); piece++) {
                feed.add(i - first, frames.from(i, piece), frames.to(i, piece));
            }
        }
        feed.flush();
        return accumulator.result(0, end - first);
    }

    private Feed.Target distinctRows(Accumulator accumulator) {
        List<DataType> types = new ArrayList<>(arguments.types());
        types.add(SimpleType.INT);
        KeyTable seen = KeyTable.of(types, context);
        KeyTable.Lookup inserter = seen.inserter();
        return (groups, rows) -> {
            int before = seen.size();
            int[] ids = inserter.ids(OutputColumns.beside(rows, List.of(OutputColumns.ofInts(groups, rows.size()))));
            int[] firstRows = KeyTable.firstRows(ids, before, seen.size());
            int[] theirGroups = Arrays.stream(firstRows).map(row -> groups[row]).toArray();
            accumulator.add(theirGroups, rows.gather(firstRows, firstRows.length));
        };
    }
}
