package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Variance, covariance and regression. It keeps means and sums of deviations from them (Welford's method, with Chan's
 * rule for merging), since plain sums of squares lose the spread of large numbers.
 */
final class Moments implements Accumulator {
    private static final int COUNT = 0;
    private static final int MEAN_X = 1;
    private static final int MEAN_Y = 2;
    private static final int XX = 3;
    private static final int YY = 4;
    private static final int XY = 5;
    private static final int WIDTH = 6;

    private final AggregateFunction function;
    private double[] moments = {};

    Moments(AggregateFunction function) {
        this.function = function;
    }

    @Override
    public void grow(int groups) {
        if ((long) WIDTH * groups > moments.length) {
            moments = Arrays.copyOf(moments, ArraySizes.grown(moments.length, (long) WIDTH * groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        double[] ys = values(arguments, 0);
        double[] xs = arguments.columnCount() == 1 ? ys : values(arguments, 1);
        for (int row = 0; row < arguments.size(); row++) {
            shiftMeans(WIDTH * groups[row], 1, xs[row], ys[row]);
        }
    }

    /** Takes in {@code count} points that all lie at (x, y). */
    private void shiftMeans(int at, double count, double x, double y) {
        double before = moments[at + COUNT];
        double share = count / (before + count);
        double dx = x - moments[at + MEAN_X];
        double dy = y - moments[at + MEAN_Y];
        moments[at + COUNT] = before + count;
        moments[at + MEAN_X] += dx * share;
        moments[at + MEAN_Y] += dy * share;
        double weight = before * share;
        moments[at + XX] += weight * dx * dx;
        moments[at + YY] += weight * dy * dy;
        moments[at + XY] += weight * dx * dy;
    }

    @Override
    public Batch state(int from, int count) {
        List<Vector> columns = new ArrayList<>();
        for (int moment = 0; moment < WIDTH; moment++) {
            double[] values = new double[count];
            for (int i = 0; i < count; i++) {
                values[i] = moments[WIDTH * (from + i) + moment];
            }
            columns.add(new DoubleVector(SimpleType.DOUBLE, values, null, count));
        }
        return new Batch(columns, count);
    }

    @Override
    public void merge(int[] groups, Batch states) {
        double[][] other = new double[WIDTH][];
        Arrays.setAll(other, moment -> values(states, moment));
        for (int row = 0; row < states.size(); row++) {
            if (other[COUNT][row] > 0) {
                int at = WIDTH * groups[row];
                shiftMeans(at, other[COUNT][row], other[MEAN_X][row], other[MEAN_Y][row]);
                for (int moment = XX; moment <= XY; moment++) {
                    moments[at + moment] += other[moment][row];
                }
            }
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        DoubleVector.Builder out = new DoubleVector.Builder(SimpleType.DOUBLE, count);
        for (int group = from; group < from + count; group++) {
            out.appendObject(moments[WIDTH * group + COUNT] == 0 ? null : result(WIDTH * group));
        }
        return out.build();
    }

    private @Nullable Double result(int at) {
        double count = moments[at + COUNT];
        double xx = moments[at + XX];
        double yy = moments[at + YY];
        double xy = moments[at + XY];
        boolean defined = switch (function) {
            case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> count > 1;
            case CORR -> xx != 0 && yy != 0;
            case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> xx != 0;
            default -> true;
        };
        if (!defined) {
            return null;
        }
        return switch (function) {
            case VAR_SAMP, COVAR_SAMP -> xy / (count - 1);
            case VAR_POP, COVAR_POP -> xy / count;
            case STDDEV_SAMP -> Math.sqrt(xx / (count - 1));
            case STDDEV_POP -> Math.sqrt(xx / count);
            case CORR -> Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy)));
            case REGR_AVGX -> moments[at + MEAN_X];
            case REGR_AVGY -> moments[at + MEAN_Y];
            case REGR_SXX -> xx;
            case REGR_SYY -> yy;
            case REGR_SXY -> xy;
            case REGR_SLOPE -> xy / xx;
            case REGR_INTERCEPT -> moments[at + MEAN_Y] - moments[at + MEAN_X] * xy / xx;
            case REGR_R2 -> yy == 0 ? 1 : xy * xy / (xx * yy);
            default -> throw new IllegalStateException(function + " is not a statistic");
        };
    }

    private static double[] values(Batch batch, int column) {
        return ((DoubleVector) batch.column(column).flatten()).values();
    }

    @Override
    public long retainedBytes() {
        return 8L * moments.length;
    }
}
