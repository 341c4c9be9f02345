package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one call of an aggregate is computed: which rows and columns it takes, and with which accumulator. */
public final class Aggregator {
    private final AggregateCall call;
    private final AggregateFunction function;
    private final List<Integer> columns;
    private final List<DataType> types;
    private final List<SortKey> order = new ArrayList<>();
    private final TaskContext context;

    public Aggregator(AggregateCall call, List<DataType> inputTypes, TaskContext context) {
        this.call = call;
        this.context = context;
        function = (AggregateFunction) call.function().function();
        columns = new ArrayList<>(call.arguments());
        for (SortKey given : orderMatters() ? call.orderBy() : List.<SortKey>of()) {
            // The argument of a percentile is its sorted value, at most cast to DOUBLE, which keeps the order.
            SortKey key = isPercentile() && !call.distinct() ? given.withColumn(columns.get(0)) : given;
            if (!columns.contains(key.column())) {
                columns.add(key.column());
            }
            order.add(key.withColumn(columns.indexOf(key.column())));
        }
        if (order.isEmpty() && needsSortedValues()) {
            order.add(SortKey.ascending(0));
        }
        types = columns.stream().map(inputTypes::get).toList();
    }

    /** The input columns that an accumulator takes: the arguments, and then what only ORDER BY needs. */
    public List<Integer> columns() {
        return columns;
    }

    /** The input columns that {@link #add} reads. */
    List<Integer> columnsWithFilter() {
        List<Integer> read = new ArrayList<>(columns);
        if (call.filter() != AggregateCall.NO_FILTER) {
            read.add(call.filter());
        }
        return read;
    }

    /** The order in which the function sees its rows, by positions in {@link #columns}; empty if it is any. */
    public List<SortKey> order() {
        return order;
    }

    public boolean isDistinct() {
        return call.distinct() && function != AggregateFunction.MIN && function != AggregateFunction.MAX;
    }

    public boolean isPercentile() {
        return function == AggregateFunction.MEDIAN
                || function == AggregateFunction.PERCENTILE_CONT
                || function == AggregateFunction.PERCENTILE_DISC;
    }

    /** Whether the result shows the order in which the rows arrive. */
    boolean needsInputOrder() {
        return function.dependsOnOrder() && call.orderBy().isEmpty();
    }

    /** As {@link #needsInputOrder}, or among the rows that tie in the call's own order. */
    boolean showsInputOrder() {
        return function.dependsOnOrder() || !(order.isEmpty() || isPercentile());
    }

    /** Whether this is a percentile that is found among numbers without sorting them. */
    boolean selects() {
        return isPercentile()
                && order.size() == 1
                && order.get(0).column() == 0
                && NormalizedKeys.hasWords(types.get(0))
                && context.allows(FastPath.SELECTION);
    }

    /** Whether a state has a fixed size, and states can be merged in any order. */
    public boolean mergesCheaply() {
        return order.isEmpty() && !function.dependsOnOrder() && !isDistinct();
    }

    /** A bit for each row that passes FILTER and has no NULL that the function skips; null if all do. */
    public long @Nullable [] eligibleRows(Batch input) {
        long[] eligible = null;
        if (call.filter() != AggregateCall.NO_FILTER) {
            eligible = trueRows(input.column(call.filter()));
        }
        if (function == AggregateFunction.COUNT_IF) {
            return Bits.and(eligible, trueRows(input.column(columns.get(0))), input.size());
        }
        for (int i = 0; i < call.arguments().size(); i++) {
            if (skipsNull(i)) {
                eligible = Bits.and(eligible, validity(input.column(columns.get(i))), input.size());
            }
        }
        return eligible;
    }

    public Accumulator newAccumulator() {
        GroupFunction.Bound bound = call.function();
        if (selects()) {
            return new SelectedPercentile(bound, order.get(0).descending(), context);
        }
        return switch (function) {
            case COUNT, COUNT_IF, REGR_COUNT -> new Count();
            case SUM, AVG, TRY_SUM, TRY_AVG ->
                types.get(0).layout() == Layout.DOUBLE
                        ? new DoubleSum(function.averages())
                        : new ExactSum(types.get(0), bound.resultType(), function);
            case PRODUCT -> new Product();
            case SKEWNESS, SKEWNESS_POP, KURTOSIS, KURTOSIS_POP -> new HigherMoments(function);
            case BITMAP_CONSTRUCT_AGG, BITMAP_OR_AGG -> new BitmapUnion();
            case MIN, MAX ->
                switch (types.get(0).layout()) {
                    case BOOLEAN, INT, LONG, DOUBLE -> new WordFold(function, bound.resultType());
                    default -> new ChosenRow(function, types);
                };
            case BOOL_AND, BOOL_OR, BIT_AND, BIT_OR, BIT_XOR -> new WordFold(function, bound.resultType());
            case SINGLE_VALUE -> new ChosenRow(function, types);
            case ANY_VALUE, FIRST, LAST, ARG_MIN, ARG_MAX ->
                order.isEmpty() ? new ChosenRow(function, types) : chosen();
            case APPROX_COUNT_DISTINCT -> new DistinctEstimate();
            case MEDIAN,
                    PERCENTILE_CONT,
                    PERCENTILE_DISC,
                    MODE,
                    STRING_AGG,
                    ARRAY_AGG,
                    COLLECT_LIST,
                    COLLECT_SET,
                    COLLECT,
                    MAP_AGG -> new CollectedRows(types, order, new WholeGroups(bound, context)::results, context);
            default -> new Moments(function);
        };
    }

    void add(Accumulator accumulator, int[] groups, Batch input) {
        Batch arguments = input.project(columns);
        long[] eligible = eligibleRows(input);
        if (eligible == null || Bits.count(eligible, input.size()) == input.size()) {
            accumulator.add(groups, arguments);
            return;
        }
        int[] rows = new int[input.size()];
        int count = Bits.positions(eligible, input.size(), rows);
        int[] theirGroups = new int[count];
        for (int i = 0; i < count; i++) {
            theirGroups[i] = groups[rows[i]];
        }
        accumulator.add(theirGroups, OutputColumns.pick(arguments, rows, count));
    }

    /** A bit for each row that is not NULL; null if none is. */
    public static long @Nullable [] validity(Vector column) {
        if (column instanceof FlatVector flat) {
            return flat.validity();
        }
        if (!column.mayHaveNulls()) {
            return null;
        }
        long[] valid = Bits.none(column.size());
        for (int row = 0; row < column.size(); row++) {
            valid[row >>> 6] |= (column.isNull(row) ? 0L : 1L) << row;
        }
        return valid;
    }

    /** A bit for each row that is TRUE. */
    public static long @Nullable [] trueRows(Vector condition) {
        BooleanVector flat = (BooleanVector) condition.flatten();
        return Bits.and(flat.bits(), flat.validity(), flat.size());
    }

    /** Chooses a row only after each group's rows have been sorted. */
    private Accumulator chosen() {
        int argumentCount = call.arguments().size();
        CollectedRows.Finisher choose = (rows, offsets) -> {
            Accumulator chooser = new ChosenRow(function, types.subList(0, argumentCount));
            chooser.grow(offsets.length - 1);
            chooser.add(CollectedRows.groupsOf(offsets), rows.project(OutputColumns.range(0, argumentCount)));
            return chooser.result(0, offsets.length - 1);
        };
        return new CollectedRows(types, order, choose, context);
    }

    private boolean skipsNull(int argument) {
        return switch (function) {
            case FIRST, LAST, SINGLE_VALUE, ARRAY_AGG -> false;
            case ARG_MIN, ARG_MAX -> argument == 1;
            case STRING_AGG, MAP_AGG -> argument == 0;
            default -> true;
        };
    }

    private boolean orderMatters() {
        return switch (function) {
            case ANY_VALUE, ARG_MIN, ARG_MAX, PERCENTILE_CONT, PERCENTILE_DISC, MODE -> true;
            default -> function.dependsOnOrder();
        };
    }

    private boolean needsSortedValues() {
        return switch (function) {
            case MODE, COLLECT, COLLECT_SET -> true;
            default -> isPercentile();
        };
    }
}
