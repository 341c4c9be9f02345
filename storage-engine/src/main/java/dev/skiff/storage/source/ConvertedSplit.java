package dev.skiff.storage.source;

import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A split whose rows are converted before the caller's filters see them.
 *
 * @param read the positions, in the converted relation, of the columns that the conversion gives
 * @param wanted the positions of those to return
 */
public record ConvertedSplit(
        Split source, UnaryOperator<BatchReader> conversion, List<Integer> read, List<Integer> wanted)
        implements Split {
    /** The columns that a scan returns or tests, each once. */
    public static List<Integer> columnsOf(ScanRequest request) {
        return Stream.concat(request.columns().stream(), request.tested().stream())
                .distinct()
                .toList();
    }

    /** A conversion that takes one batch at a time. */
    public static UnaryOperator<BatchReader> eachBatch(UnaryOperator<Batch> step) {
        return rows -> rows.map(step);
    }

    @Override
    public long estimatedRows() {
        return source.estimatedRows();
    }

    @Override
    public BatchReader open(List<RowFilter> filters, TaskContext context) {
        List<RowFilter> moved = filters.stream()
                .<RowFilter>map(filter -> new Moved(filter, amongRead(filter.columns())))
                .toList();
        return ComputedRelation.narrow(conversion.apply(source.open(List.of(), context)), moved, amongRead(wanted));
    }

    private List<Integer> amongRead(List<Integer> positions) {
        if (!read.containsAll(positions)) {
            throw new IllegalStateException("A filter needs a column that its scan has not named");
        }
        return positions.stream().map(read::indexOf).toList();
    }

    /** A filter, with its columns as positions among those that are read. */
    private record Moved(RowFilter filter, List<Integer> columns) implements RowFilter {
        @Override
        public int select(Batch batch, int[] passed) {
            return filter.select(batch, passed);
        }
    }
}
