package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.Columns;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that return their argument as it is in another row. */
final class OtherRowValue {
    private final Batch arguments;
    private final EligibleRows eligible;

    /** Of the eligible rows. */
    private final Vector values;

    /** The second argument, which counts rows; it is 1 if there is none. */
    private final @Nullable LongVector counts;

    OtherRowValue(WindowCall call, Batch rows) {
        arguments = rows.project(call.call().arguments());
        long[] bits = call.ignoreNulls() ? Aggregator.validity(arguments.column(0)) : null;
        if (call.call().filter() != AggregateCall.NO_FILTER) {
            bits = Bits.and(bits, Aggregator.trueRows(rows.column(call.call().filter())), rows.size());
        }
        eligible = new EligibleRows(bits, rows.size());
        values = eligible.of(arguments.project(List.of(0))).column(0);
        counts = arguments.columnCount() > 1 ? (LongVector) arguments.column(1).flatten() : null;
    }

    /** FIRST_VALUE and NTH_VALUE, or LAST_VALUE. */
    WindowColumn inFrame(FrameFinder finder, boolean last) {
        return places -> {
            Frames frames = finder.find(places).within(eligible);
            int[] sources = new int[places.count()];
            for (int i = 0; i < sources.length; i++) {
                int row = places.row(i);
                sources[i] = hasCount(row) ? frames.rowAt(i, (last ? frames.size(i) : place(row)) - 1) : Columns.NO_ROW;
            }
            return Columns.pickOrNull(values, sources, 0, sources.length);
        };
    }

    /** LEAD, or LAG. */
    WindowColumn shifted(boolean forward) {
        return places -> {
            VectorBuilder out = VectorBuilder.of(values.type(), places.count());
            for (int i = 0; i < places.count(); i++) {
                if (hasCount(places.row(i))) {
                    appendShifted(out, places, i, forward);
                } else {
                    out.appendNull();
                }
            }
            return out.build();
        };
    }

    private void appendShifted(VectorBuilder out, Places places, int i, boolean forward) {
        int row = places.row(i);
        long steps = Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, count(row))) * (forward ? 1 : -1);
        long source = steps > 0 ? eligible.countBefore(row + 1) + steps - 1 : eligible.countBefore(row) + steps;
        if (steps == 0) {
            out.appendRow(arguments.column(0), row);
        } else if (source >= eligible.countBefore(places.partitionStart(i))
                && source < eligible.countBefore(places.partitionEnd(i))) {
            out.appendRow(values, (int) source);
        } else if (arguments.columnCount() > 2) {
            out.appendRow(arguments.column(2), row);
        } else {
            out.appendNull();
        }
    }

    private boolean hasCount(int row) {
        return counts == null || !counts.isNull(row);
    }

    private long count(int row) {
        return counts == null ? 1 : counts.get(row);
    }

    private long place(int row) {
        if (count(row) < 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The second argument of nth_value must be at least 1, not " + count(row));
        }
        return count(row);
    }
}
