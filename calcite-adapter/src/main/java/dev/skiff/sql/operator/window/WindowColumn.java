package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.Environment;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.function.Supplier;

/** One window function over one section. */
interface WindowColumn {
    /** The results for the next rows; they are asked for in order. */
    Vector compute(Places places);

    /** The rows are all those of the section, with values in at least the columns that the call reads. */
    static WindowColumn of(WindowCall call, Batch rows, List<SortKey> orderBy, Environment environment) {
        GroupFunction function = call.call().function().function();
        Supplier<FrameFinder> frames = () -> new FrameFinder(call.frame(), rows, orderBy, environment);
        if (function instanceof WindowFunction window) {
            return switch (window) {
                case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                    new Ranking(window, rows.project(call.call().arguments()));
                case LAG, LEAD -> new OtherRowValue(call, rows).shifted(window == WindowFunction.LEAD);
                case FIRST_VALUE, NTH_VALUE -> new OtherRowValue(call, rows).inFrame(frames.get(), false);
                case LAST_VALUE -> new OtherRowValue(call, rows).inFrame(frames.get(), true);
            };
        }
        boolean byPosition = function == AggregateFunction.FIRST || function == AggregateFunction.LAST;
        if (byPosition && call.call().orderBy().isEmpty()) {
            return new OtherRowValue(call, rows).inFrame(frames.get(), function == AggregateFunction.LAST);
        }
        return new FrameAggregate(call.call(), rows, frames.get(), environment.context());
    }
}
