package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** Skewness and kurtosis, from the mean and the sums of the deviations' powers, which merge by Pébay's formulas. */
final class HigherMoments extends DoubleFold {
    private static final int MEAN = VALUE;
    private static final int SQUARES = 2;
    private static final int CUBES = 3;
    private static final int FOURTHS = 4;

    private final AggregateFunction function;

    HigherMoments(AggregateFunction function) {
        super(FOURTHS + 1);
        this.function = function;
    }

    @Override
    void combine(double[] target, int at, double[] other) {
        double a = target[at + COUNT];
        double b = other[COUNT];
        double squares = target[at + SQUARES];
        double gap = other[MEAN] - target[at + MEAN];
        double step = gap / (a + b);
        double spread = gap * step * a * b;
        target[at + FOURTHS] += other[FOURTHS]
                + spread * step * step * (a * a - a * b + b * b)
                + 6 * step * step * (a * a * other[SQUARES] + b * b * squares)
                + 4 * step * (a * other[CUBES] - b * target[at + CUBES]);
        target[at + CUBES] += other[CUBES] + spread * step * (a - b) + 3 * step * (a * other[SQUARES] - b * squares);
        target[at + SQUARES] += other[SQUARES] + spread;
        target[at + MEAN] += step * b;
    }

    @Override
    @Nullable
    Double finish(double[] source, int at) {
        double n = source[at + COUNT];
        double variance = source[at + SQUARES] / n;
        if (variance == 0) {
            return null;
        }
        double skewness = source[at + CUBES] / n / (variance * Math.sqrt(variance));
        double kurtosis = source[at + FOURTHS] / n / (variance * variance) - 3;
        return switch (function) {
            case SKEWNESS -> n < 3 ? null : skewness * Math.sqrt(n * (n - 1)) / (n - 2);
            case KURTOSIS -> n < 4 ? null : ((n + 1) * kurtosis + 6) * (n - 1) / ((n - 2) * (n - 3));
            case SKEWNESS_POP -> skewness;
            default -> kurtosis;
        };
    }
}
