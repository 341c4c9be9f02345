package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.aggregate.Percentiles;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.PagedRows;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates whose states are too large to merge: COUNT(DISTINCT) and the percentiles. A {@link SlidingFrame} goes
 * through the whole section once for each range of values that fits in memory, lowest first, and carries a few numbers
 * for each row from one pass to the next.
 */
final class SlidingAggregate {
    /** Brings the numbers of some rows up to date with the values that a pass sees. */
    private interface Step {
        void apply(SlidingFrame sliding, int[] numbers, int row);
    }

    private final WindowSection section;
    private final PagedRows arguments;
    private final Function<Places, Frames> finder;

    /** The finder gives frames of the arguments' rows. */
    SlidingAggregate(WindowSection section, PagedRows arguments, Function<Places, Frames> finder) {
        this.section = section;
        this.arguments = arguments;
        this.finder = finder;
    }

    Function<Places, Vector> distinctCounts() {
        List<SortKey> order = OutputColumns.range(0, arguments.types().size()).stream()
                .map(SortKey::ascending)
                .toList();
        List<PagedInts> counts = slide(
                order,
                false,
                frames -> List.of(new int[frames.count()]),
                (sliding, numbers, row) -> numbers[row] += sliding.distinctCount());
        return places -> OutputColumns.ofLongs(Arrays.stream(counts.get(0).range(places.row(0), places.count()))
                .asLongStream()
                .toArray());
    }

    /**
     * The numbers are the places just below and above the percentile, among the rows that no pass has seen yet; and once a
     * place has been found, the complement of its row.
     */
    Function<Places, Vector> percentiles(GroupFunction.Bound function, List<SortKey> order) {
        Function<Frames, List<int[]>> neighbours = frames -> {
            double[] places = places(function, frames);
            return List.of(
                    Arrays.stream(places)
                            .mapToInt(place -> (int) Math.floor(place))
                            .toArray(),
                    Arrays.stream(places)
                            .mapToInt(place -> (int) Math.ceil(place))
                            .toArray());
        };
        List<PagedInts> found = slide(order, true, neighbours, (sliding, numbers, row) -> {
            int place = numbers[row];
            if (place >= 0) {
                numbers[row] = place < sliding.rowCount() ? ~sliding.rowAt(place) : place - sliding.rowCount();
            }
        });
        return places -> {
            int count = places.count();
            int[] rows = new int[2 * count];
            Arrays.setAll(rows, i -> ~found.get(i / count).get(places.row(i % count)));
            // In an empty frame nothing was found, so its rows are negative and give NULL.
            Percentiles results = new Percentiles(function, arguments.gather(rows, rows.length));
            double[] inOrder = places(function, finder.apply(places));
            for (int i = 0; i < count; i++) {
                results.appendBetween(i, count + i, inOrder[i] % 1);
            }
            return results.build();
        };
    }

    private double[] places(GroupFunction.Bound function, Frames frames) {
        int[] firstRows = new int[frames.count()];
        Arrays.setAll(firstRows, i -> frames.rowAt(i, 0));
        Percentiles percentiles = new Percentiles(function, arguments.gather(firstRows, firstRows.length));
        double[] places = new double[firstRows.length];
        Arrays.setAll(places, i -> frames.size(i) == 0 ? 0 : percentiles.place(frames.size(i), i));
        return places;
    }

    private List<PagedInts> slide(
            List<SortKey> order, boolean ordered, Function<Frames, List<int[]>> start, Step step) {
        ValueIds values = ValueIds.of(arguments, order, section);
        Workspace workspace = section.workspace();
        TaskContext context = workspace.context();
        long fitting =
                Math.min(1 << 28, context.memory().limit() / 2 / context.threads() / SlidingFrame.BYTES_PER_VALUE);
        int perPass = (int) Math.min(values.distinctCount(), Math.max(context.batchSize(), fitting));
        List<PagedInts> carried = List.of();
        Resource carriedStore = () -> {};
        try (Memory memory = workspace.newMemory()) {
            memory.hold((long) SlidingFrame.BYTES_PER_VALUE * perPass);
            for (long firstId = 0; firstId < values.distinctCount(); firstId += perPass) {
                SlidingFrame sliding = new SlidingFrame(values.ids(), (int) firstId, perPass, ordered);
                BatchStore store = BatchStore.memoryFirst(workspace);
                carried = pass(sliding, carried, start, step, store);
                carriedStore.close();
                carriedStore = store;
            }
        }
        return carried;
    }

    private List<PagedInts> pass(
            SlidingFrame sliding,
            List<PagedInts> carried,
            Function<Frames, List<int[]>> start,
            Step step,
            BatchStore store) {
        List<PagedInts> updated = new ArrayList<>();
        Supplier<@Nullable Places> rows = section.read();
        for (Places places = rows.get(); places != null; places = rows.get()) {
            Frames frames = finder.apply(places);
            int first = places.row(0);
            List<int[]> numbers = carried.isEmpty()
                    ? start.apply(frames)
                    : carried.stream()
                            .map(column -> column.range(first, frames.count()))
                            .toList();
            for (int i = 0; i < frames.count(); i++) {
                sliding.moveTo(frames, i);
                for (int[] column : numbers) {
                    step.apply(sliding, column, i);
                }
            }
            while (updated.size() < numbers.size()) {
                updated.add(new PagedInts(store, section.workspace().context()));
            }
            for (int i = 0; i < numbers.size(); i++) {
                updated.get(i).add(numbers.get(i), frames.count());
            }
        }
        return updated;
    }
}
