package dev.skiff.storage.write;

import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.Curve;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** An order for an append table's rows, so that filters on its columns skip more files and pages. */
public record Clustering(List<Integer> columns, Strategy strategy) {

    /** From so many columns on, the strategy {@code auto} is Hilbert's curve. */
    private static final int MANY_COLUMNS = 5;

    /** The values of the option {@code clustering.strategy}. */
    public enum Strategy {
        AUTO,
        ORDER,
        ZORDER,
        HILBERT,
        NONE
    }

    /** The order that the table's options ask for, if any. */
    public static Optional<Clustering> of(TableSchema schema) {
        List<Integer> columns = schema.clusteringPositions();
        Strategy strategy = schema.options().choice("clustering.strategy", Strategy.AUTO);
        if (columns.isEmpty() || strategy == Strategy.NONE) {
            return Optional.empty();
        }
        if (strategy == Strategy.AUTO) {
            Strategy curve = columns.size() < MANY_COLUMNS ? Strategy.ZORDER : Strategy.HILBERT;
            strategy = columns.size() == 1 ? Strategy.ORDER : curve;
        }
        // A curve has no bits left for further columns.
        int used = strategy == Strategy.ORDER ? columns.size() : Math.min(columns.size(), Curve.MOST_COLUMNS);
        return Optional.of(new Clustering(columns.subList(0, used), strategy));
    }

    /** The order of the rows that a statement writes. Under incremental clustering that is left to compaction. */
    public static Optional<Clustering> ofWrites(TableSchema schema) {
        TableOptions options = schema.options();
        boolean sorts = options.has("clustering.columns")
                && schema.bucketMode() == BucketMode.UNAWARE
                && (!options.flag("clustering.incremental") || options.flag("clustering.incremental.optimize-write"));
        return sorts ? of(schema) : Optional.empty();
    }

    public boolean isCurve() {
        return strategy != Strategy.ORDER;
    }

    /** The curve through rows of which these are a sample, with only the clustering columns. */
    public Curve curve(Batch sample, TaskContext context) {
        return new Curve(sample, strategy == Strategy.HILBERT, context);
    }

    /** Some row numbers of a batch, in this order. */
    int[] sort(Batch rows, int[] members, TaskContext context) {
        Batch keys = rows.project(columns).gather(members, members.length);
        if (isCurve()) {
            int[] sampled = members.length <= Curve.SAMPLE_ROWS
                    ? IntStream.range(0, members.length).toArray()
                    : new SplittableRandom(0)
                            .ints(Curve.SAMPLE_ROWS, 0, members.length)
                            .toArray();
            keys = Batch.of(curve(keys.gather(sampled, sampled.length), context).positions(keys));
        }
        return Arrays.stream(RowSorter.order(keys, context))
                .map(position -> members[position])
                .toArray();
    }
}
