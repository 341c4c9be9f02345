package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.function.Supplier;

/** One window function over one section. */
interface WindowColumn {
    /** Sees all the section's rows, in order, before the first result is asked for. */
    void add(Batch rows);

    /** The results for the next rows; they are asked for in order. */
    Vector compute(Places places);

    static WindowColumn of(
            WindowCall call,
            List<DataType> types,
            List<SortKey> orderBy,
            WindowSection section,
            Environment environment) {
        GroupFunction function = call.call().function().function();
        Supplier<FrameFinder> frames = () -> new FrameFinder(call.frame(), types, orderBy, section, environment);
        if (function instanceof WindowFunction window) {
            return switch (window) {
                case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                    new Ranking(window, call.call().arguments());
                case LAG, LEAD -> new OtherRowValue.Shifted(call, types, section, window == WindowFunction.LEAD);
                case FIRST_VALUE, NTH_VALUE, LAST_VALUE ->
                    new OtherRowValue.InFrame(call, types, section, frames.get(), window == WindowFunction.LAST_VALUE);
            };
        }
        boolean byPosition = function == AggregateFunction.FIRST || function == AggregateFunction.LAST;
        if (byPosition && call.call().orderBy().isEmpty()) {
            return new OtherRowValue.InFrame(call, types, section, frames.get(), function == AggregateFunction.LAST);
        }
        return new FrameAggregate(call.call(), types, section, frames.get());
    }
}
