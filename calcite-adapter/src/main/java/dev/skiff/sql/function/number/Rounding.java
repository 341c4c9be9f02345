package dev.skiff.sql.function.number;

import dev.skiff.sql.function.cast.ScalarCasts;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** ROUND, FLOOR and their kin. A decimal loses the places that are rounded away, if their number is written out. */
final class Rounding {
    private static final int MAX_PLACES = 400;

    private Rounding() {}

    static BoundFunction bind(Binding call, RoundingMode mode) {
        if (call.kind(0).isApproximate()) {
            return call.kernel(invocation -> approximate(invocation, mode));
        }
        Object places =
                call.count() == 1 ? Integer.valueOf(0) : call.argument(1).constant();
        if (call.type(0) instanceof DecimalType type) {
            int scale = places instanceof Integer count ? Math.max(0, Math.min(count, type.scale())) : type.scale();
            call.returns(TypeRules.decimal(TypeRules.wholeDigits(type) + 1, scale, scale));
        }
        return call.kernel(invocation -> {
            FlatVector quick = unscaled(invocation, mode);
            return quick != null ? quick : Row.map(invocation, row -> exact(row, mode));
        });
    }

    private static Object exact(Row row, RoundingMode mode) {
        int places = Math.max(-MAX_PLACES, Math.min(MAX_PLACES, row.integer(1, 0)));
        return ScalarCasts.number(Decimals.of(row.value(0)).setScale(places, mode), row.resultType());
    }

    /** For values that fit a long, where rounding does no more than change the scale to the result's. */
    private static @Nullable FlatVector unscaled(Invocation call, RoundingMode mode) {
        int size = call.size();
        int scale = Decimals.scale(call.resultType());
        int dropped = Decimals.scale(call.argument(0).type()) - scale;
        boolean toScale = call.argumentCount() == 1 || (call.isConstant(1) && call.ints(1)[0] >= scale);
        long[] values =
                toScale && dropped <= DecimalType.MAX_LONG_PRECISION ? Decimals.narrow(call.expanded(0), size) : null;
        if (values == null) {
            return null;
        }
        long unit = Decimals.powerOfTen(dropped);
        long[] results = new long[size];
        for (int i = 0; i < size; i++) {
            long quotient = values[i] / unit;
            long rest = values[i] - quotient * unit;
            long pastHalf = 2 * Math.abs(rest) - unit;
            boolean away = switch (mode) {
                case FLOOR -> rest < 0;
                case CEILING -> rest > 0;
                case HALF_UP -> pastHalf >= 0;
                case HALF_EVEN -> pastHalf + (quotient & 1) > 0;
                default -> false;
            };
            results[i] = away ? quotient + Long.signum(rest) : quotient;
        }
        return Decimals.vector(call.resultType(), results, call.validity(), size);
    }

    private static FlatVector approximate(Invocation call, RoundingMode mode) {
        double[] values = call.doubles(0);
        int[] places = call.argumentCount() > 1 ? call.ints(1) : new int[call.size()];
        boolean single = call.resultType().kind() == TypeKind.FLOAT;
        double[] results = new double[call.size()];
        double unit = 1;
        for (int i = 0; i < results.length; i++) {
            if (i == 0 || places[i] != places[i - 1]) {
                unit = Math.pow(10, Math.min(308, Math.abs((double) places[i])));
            }
            double rounded =
                    places[i] >= 0 ? whole(values[i] * unit, mode) / unit : whole(values[i] / unit, mode) * unit;
            double result = Double.isFinite(rounded) ? rounded : values[i];
            results[i] = single ? (float) result : result;
        }
        return call.result(results);
    }

    private static double whole(double value, RoundingMode mode) {
        return switch (mode) {
            case FLOOR -> Math.floor(value);
            case CEILING -> Math.ceil(value);
            case HALF_EVEN -> Math.rint(value);
            case HALF_UP ->
                Math.abs(value - Math.rint(value)) == 0.5 ? value + Math.copySign(0.5, value) : Math.rint(value);
            default -> value < 0 ? Math.ceil(value) : Math.floor(value);
        };
    }
}
