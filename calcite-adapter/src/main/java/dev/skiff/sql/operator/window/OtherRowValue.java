package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.operator.aggregate.Aggregator;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;

/** The functions that return their argument as it is in another row. */
abstract class OtherRowValue implements WindowColumn {
    private final WindowCall call;
    final EligibleRows eligible;

    private OtherRowValue(WindowCall call, List<DataType> types, WindowSection section) {
        this.call = call;
        eligible = new EligibleRows(List.of(types.get(call.call().arguments().get(0))), section);
    }

    @Override
    public void add(Batch rows) {
        Vector values = arguments(rows).column(0);
        long[] bits = call.ignoreNulls() ? Aggregator.validity(values) : null;
        if (call.call().filter() != AggregateCall.NO_FILTER) {
            bits = Bits.and(bits, Aggregator.trueRows(rows.column(call.call().filter())), rows.size());
        }
        eligible.add(Batch.of(values), bits);
    }

    final Batch arguments(Batch rows) {
        return rows.project(call.call().arguments());
    }

    /** The second argument, which counts rows; it is 1 if there is none. */
    final LongVector counts(Places places) {
        Batch arguments = arguments(places.rows());
        Vector counts = arguments.columnCount() > 1
                ? arguments.column(1)
                : ConstantVector.of(SimpleType.BIGINT, 1L, places.count());
        return (LongVector) counts.flatten();
    }

    final Vector valuesAt(int[] eligibleRows) {
        return eligible.valuesAt(eligibleRows);
    }

    /** FIRST_VALUE and NTH_VALUE, or LAST_VALUE. */
    static final class InFrame extends OtherRowValue {
        private final FrameFinder finder;
        private final boolean last;

        InFrame(WindowCall call, List<DataType> types, WindowSection section, FrameFinder finder, boolean last) {
            super(call, types, section);
            this.finder = finder;
            this.last = last;
        }

        @Override
        public void add(Batch rows) {
            super.add(rows);
            finder.add(rows);
        }

        @Override
        public Vector compute(Places places) {
            Frames frames = finder.find(places).within(eligible);
            LongVector counts = counts(places);
            int[] sources = new int[places.count()];
            for (int i = 0; i < sources.length; i++) {
                sources[i] = counts.isNull(i)
                        ? OutputColumns.NO_ROW
                        : frames.rowAt(i, (last ? frames.size(i) : place(counts.get(i))) - 1);
            }
            return valuesAt(sources);
        }

        private static long place(long count) {
            if (count < 1) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The second argument of nth_value must be at least 1, not " + count);
            }
            return count;
        }
    }

    /** LEAD, or LAG. */
    static final class Shifted extends OtherRowValue {
        private final boolean forward;

        Shifted(WindowCall call, List<DataType> types, WindowSection section, boolean forward) {
            super(call, types, section);
            this.forward = forward;
        }

        @Override
        public Vector compute(Places places) {
            LongVector counts = counts(places);
            int[] sources = new int[places.count()];
            boolean anyStays = false;
            for (int i = 0; i < sources.length; i++) {
                boolean stays = !counts.isNull(i) && counts.get(i) == 0;
                sources[i] = stays || counts.isNull(i) ? OutputColumns.NO_ROW : source(places, i, counts.get(i));
                anyStays |= stays;
            }
            Vector shifted = valuesAt(sources);
            Batch arguments = arguments(places.rows());
            boolean hasDefault = arguments.columnCount() > 2;
            if (!anyStays && !hasDefault) {
                return shifted;
            }
            VectorBuilder out = VectorBuilder.of(shifted.type(), sources.length);
            for (int i = 0; i < sources.length; i++) {
                if (sources[i] != OutputColumns.NO_ROW || counts.isNull(i)) {
                    out.appendRow(shifted, i);
                } else if (counts.get(i) == 0) {
                    out.appendRow(arguments.column(0), i);
                } else {
                    out.appendRow(hasDefault ? arguments.column(2) : shifted, i);
                }
            }
            return out.build();
        }

        private int source(Places places, int i, long count) {
            int row = places.row(i);
            long steps = Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, count)) * (forward ? 1 : -1);
            long source = steps > 0 ? eligible.countBefore(row + 1) + steps - 1 : eligible.countBefore(row) + steps;
            boolean inPartition = source >= eligible.countBefore(places.partitionStart(i))
                    && source < eligible.countBefore(places.partitionEnd(i));
            return inPartition ? (int) source : OutputColumns.NO_ROW;
        }
    }
}
