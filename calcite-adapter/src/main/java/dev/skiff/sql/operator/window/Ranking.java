package dev.skiff.sql.operator.window;

import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/** The functions of a row's place in its partition. */
record Ranking(WindowFunction function, List<Integer> arguments) implements WindowColumn {
    @Override
    public void add(Batch rows) {}

    @Override
    public Vector compute(Places at) {
        return switch (function) {
            case ROW_NUMBER -> numbers(at, i -> at.row(i) - at.partitionStart(i) + 1L);
            case RANK -> numbers(at, i -> at.peerStart(i) - at.partitionStart(i) + 1L);
            case DENSE_RANK -> numbers(at, i -> at.groupsBefore(i) + 1L);
            case PERCENT_RANK ->
                shares(at, i -> (at.peerStart(i) - at.partitionStart(i)) / Math.max(1.0, at.partitionSize(i) - 1));
            case CUME_DIST -> shares(at, i -> (at.peerEnd(i) - at.partitionStart(i)) / (double) at.partitionSize(i));
            default -> tiles(at);
        };
    }

    private static Vector numbers(Places places, IntToLongFunction number) {
        long[] values = new long[places.count()];
        Arrays.setAll(values, number);
        return OutputColumns.ofLongs(values);
    }

    private static Vector shares(Places places, IntToDoubleFunction share) {
        double[] values = new double[places.count()];
        Arrays.setAll(values, share);
        return new DoubleVector(SimpleType.DOUBLE, values, null, values.length);
    }

    private Vector tiles(Places places) {
        LongVector counts = (LongVector) places.rows().column(arguments.get(0)).flatten();
        LongVector.Builder out = new LongVector.Builder(SimpleType.BIGINT, places.count());
        for (int i = 0; i < places.count(); i++) {
            if (counts.isNull(i)) {
                out.appendNull();
                continue;
            }
            long tiles = counts.get(i);
            if (tiles < 1) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT, "The argument of ntile must be at least 1, not " + tiles);
            }
            // The first tiles have one row more than the others.
            int place = places.row(i) - places.partitionStart(i);
            long small = places.partitionSize(i) / tiles;
            long largeTiles = places.partitionSize(i) % tiles;
            out.append(1 + (place < largeTiles * (small + 1) ? place / (small + 1) : (place - largeTiles) / small));
        }
        return out.build();
    }
}
