package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.MoreThanOneRow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The aggregates that choose one row of each group, by arrival or by their last argument, and return its first argument.
 * The chosen rows are appended to vectors, which are rewritten when most of their rows have been replaced.
 */
final class ChosenRow implements Accumulator {
    private static final int NONE = OutputColumns.NO_ROW;
    private static final int SLACK_ROWS = 64;

    private final AggregateFunction function;
    private final List<DataType> types;
    private List<VectorBuilder> kept;

    /** For each group a row of {@link #kept}, or NONE; while a batch is added, its rows count on after the kept ones. */
    private int[] chosen = {};

    ChosenRow(AggregateFunction function, List<DataType> types) {
        this.function = function;
        this.types = types;
        kept = newBuilders();
    }

    @Override
    public void grow(int groups) {
        int before = chosen.length;
        if (groups > before) {
            chosen = Arrays.copyOf(chosen, ArraySizes.grown(before, groups));
            Arrays.fill(chosen, before, chosen.length, NONE);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        int keptRows = kept.get(0).size();
        switch (function) {
            case MIN, ARG_MIN -> chooseByKey(groups, arguments, -1);
            case MAX, ARG_MAX -> chooseByKey(groups, arguments, 1);
            default -> chooseByArrival(groups, arguments.size());
        }
        int[] winners = new int[arguments.size()];
        int count = 0;
        for (int row = 0; row < winners.length; row++) {
            if (chosen[groups[row]] == keptRows + row) {
                winners[count++] = row;
            }
        }
        for (int i = 0; i < count; i++) {
            chosen[groups[winners[i]]] = keptRows + i;
        }
        for (int i = 0; i < kept.size(); i++) {
            kept.get(i).appendRows(arguments.column(i), winners, 0, count);
        }
        if (keptRows > 2L * chosen.length + SLACK_ROWS) {
            dropReplacedRows();
        }
    }

    private void chooseByKey(int[] groups, Batch arguments, int better) {
        FlatVector keys = arguments.column(types.size() - 1).flatten();
        FlatVector keptKeys = kept.get(types.size() - 1).build();
        int keptRows = keptKeys.size();
        for (int row = 0; row < keys.size(); row++) {
            int best = chosen[groups[row]];
            int order = best == NONE
                    ? better
                    : Comparisons.compareRows(
                            keys, row, best < keptRows ? keptKeys : keys, best < keptRows ? best : best - keptRows);
            if (Integer.signum(order) == better) {
                chosen[groups[row]] = keptRows + row;
            }
        }
    }

    private void chooseByArrival(int[] groups, int size) {
        int keptRows = kept.get(0).size();
        for (int row = 0; row < size; row++) {
            if (chosen[groups[row]] == NONE || function == AggregateFunction.LAST) {
                chosen[groups[row]] = keptRows + row;
            } else if (function == AggregateFunction.SINGLE_VALUE) {
                throw new MoreThanOneRow();
            }
        }
    }

    private void dropReplacedRows() {
        int[] rows = Arrays.stream(chosen).filter(row -> row != NONE).toArray();
        List<VectorBuilder> fresh = newBuilders();
        for (int i = 0; i < kept.size(); i++) {
            fresh.get(i).appendRows(kept.get(i).build(), rows, 0, rows.length);
        }
        kept = fresh;
        int next = 0;
        for (int group = 0; group < chosen.length; group++) {
            chosen[group] = chosen[group] == NONE ? NONE : next++;
        }
    }

    private List<VectorBuilder> newBuilders() {
        return types.stream().map(type -> VectorBuilder.of(type, 0)).toList();
    }

    @Override
    public Batch state(int from, int count) {
        List<Vector> columns = new ArrayList<>();
        kept.forEach(column -> columns.add(OutputColumns.pickOrNull(column.build(), chosen, from, count)));
        long[] any = Bits.none(count);
        for (int i = 0; i < count; i++) {
            any[i >>> 6] |= (chosen[from + i] == NONE ? 0L : 1L) << i;
        }
        columns.add(new BooleanVector(any, null, count));
        return new Batch(columns, count);
    }

    @Override
    public void merge(int[] groups, Batch states) {
        int[] rows = new int[states.size()];
        int count = ((BooleanVector) states.column(types.size()).flatten()).trueRows(rows);
        int[] theirGroups = new int[count];
        Arrays.setAll(theirGroups, i -> groups[rows[i]]);
        add(theirGroups, states.project(OutputColumns.range(0, types.size())).gather(rows, count));
    }

    @Override
    public FlatVector result(int from, int count) {
        return OutputColumns.pickOrNull(kept.get(0).build(), chosen, from, count);
    }

    @Override
    public long retainedBytes() {
        return 4L * chosen.length
                + kept.stream().mapToLong(VectorBuilder::retainedBytes).sum();
    }
}
