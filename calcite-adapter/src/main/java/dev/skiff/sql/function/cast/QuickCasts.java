package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.time.CivilDays;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The frequent casts as loops over arrays. None raises an error: at the first doubt it leaves the batch to the caller. */
public final class QuickCasts {
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long MAX_DAYS = 365L * 280_000;

    private QuickCasts() {}

    static @Nullable FlatVector attempt(FlatVector values, DataType to) {
        DataType from = values.type();
        TypeKind source = from.kind();
        TypeKind target = to.kind();
        if (!source.isComparable() || !target.isComparable()) {
            return source == TypeKind.VARIANT ? VariantCasts.attempt((BytesVector) values, to) : null;
        }
        boolean sameUnit = from.layout() == to.layout() && Decimals.scale(from) == Decimals.scale(to);
        if (sameUnit && !source.isNested() && TypeRules.isLossless(from, to)) {
            return values.withType(to);
        }
        if (TypeRules.isExact(source) && (TypeRules.isExact(target) || target == TypeKind.DOUBLE)) {
            long[] unscaled = Decimals.narrow(values, values.size());
            if (unscaled == null) {
                return null;
            }
            return target == TypeKind.DOUBLE ? toDouble(values, unscaled) : rescale(values, unscaled, to);
        }
        if (Chars.isChar(to) && !to.equals(TypeRules.UNPADDED_CHAR)) {
            return null;
        }
        if (values instanceof BytesVector given) {
            BytesVector text = Chars.isChar(from) || Chars.isChar(to)
                    ? (BytesVector) Chars.trim(given.withType(TypeRules.UNPADDED_CHAR))
                    : given;
            return source == target || target == TypeKind.BINARY
                    ? relabelIfShort(text, to)
                    : QuickParser.parse(text, to);
        }
        if (source == TypeKind.DATE && target == TypeKind.TIMESTAMP && to.layout() == Layout.LONG) {
            return toMidnight((IntVector) values, to);
        }
        if (source == TypeKind.TIMESTAMP && target == TypeKind.DATE && values instanceof LongVector micros) {
            return new IntVector(
                    to, CivilDays.ofMicros(micros.values(), values.size()), values.validity(), values.size());
        }
        if (source == target && source.isTimestamp() && values instanceof LongVector micros) {
            return changePrecision(micros, (TimestampType) to);
        }
        return null;
    }

    /** Instants as the dates or wall-clock readings of a zone. */
    static @Nullable FlatVector attemptInZone(FlatVector values, DataType to, ZoneId zone) {
        int size = values.size();
        boolean applies = values.type().kind() == TypeKind.TIMESTAMP_LTZ
                && (to.kind() == TypeKind.TIMESTAMP || to.kind() == TypeKind.DATE);
        if (!applies
                || !(values instanceof LongVector instants)
                || !Decimals.allWithin(instants.values(), size, Long.MAX_VALUE / 2)) {
            return null;
        }
        ZoneRules rules = zone.getRules();
        long[] micros = new long[size];
        for (int i = 0; i < size; i++) {
            int offset = rules.getOffset(Timestamps.ofMicros(instants.get(i))).getTotalSeconds();
            micros[i] = instants.get(i) + offset * Timestamps.MICROS_PER_SECOND;
        }
        return attempt(new LongVector(TypeRules.TIMESTAMP, micros, values.validity(), size), to);
    }

    /** Integers or decimals at a scale that is not below their own. */
    public static @Nullable FlatVector withScale(FlatVector values, int scale) {
        return Decimals.scale(values.type()) == scale
                ? values
                : attempt(values, new DecimalType(DecimalType.MAX_PRECISION, scale));
    }

    private static @Nullable FlatVector rescale(FlatVector values, long[] unscaled, DataType to) {
        int size = values.size();
        int shift = Decimals.scale(to) - Decimals.scale(values.type());
        if (Math.abs(shift) > DecimalType.MAX_LONG_PRECISION) {
            return null;
        }
        long factor = Decimals.powerOfTen(Math.abs(shift));
        boolean lossless = TypeRules.isLossless(values.type(), to);
        if (shift >= 0
                && to instanceof DecimalType wide
                && (lossless || TypeRules.wholeDigits(wide) > 18)
                && to.layout() == Layout.INT128) {
            return new Int128Vector(to, Decimals.widen(unscaled, factor, size), values.validity(), size);
        }
        long[] scaled = unscaled;
        if (shift < 0) {
            if (!Decimals.allWithin(unscaled, size, Long.MAX_VALUE / 2)) {
                return null;
            }
            scaled = new long[size];
            for (int i = 0; i < size; i++) {
                scaled[i] = Decimals.divideHalfUp(unscaled[i], factor);
            }
        }
        long limit = Math.min(Decimals.limit(to), Long.MAX_VALUE / 2) / (shift > 0 ? factor : 1);
        if (!lossless && !Decimals.allWithin(scaled, size, limit)) {
            return null;
        }
        if (shift > 0) {
            scaled = new long[size];
            for (int i = 0; i < size; i++) {
                scaled[i] = unscaled[i] * factor;
            }
        }
        return Decimals.vector(to, scaled, values.validity(), size);
    }

    private static @Nullable FlatVector toDouble(FlatVector values, long[] unscaled) {
        int size = values.size();
        int scale = Decimals.scale(values.type());
        // One division of two doubles that are exact is rounded correctly.
        if (scale > DecimalType.MAX_LONG_PRECISION
                || (scale > 0 && !Decimals.allWithin(unscaled, size, EXACT_IN_DOUBLE))) {
            return null;
        }
        double divisor = (double) Decimals.powerOfTen(scale);
        double[] results = new double[size];
        for (int i = 0; i < size; i++) {
            results[i] = (double) unscaled[i] / divisor;
        }
        return new DoubleVector(SimpleType.DOUBLE, results, values.validity(), size);
    }

    private static @Nullable FlatVector relabelIfShort(BytesVector values, DataType to) {
        int limit = to instanceof StringType text ? text.length() : ((BinaryType) to).length();
        for (int row = 0; row < values.size(); row++) {
            if (values.length(row) > limit) {
                return null;
            }
        }
        return values.withType(to);
    }

    private static @Nullable FlatVector toMidnight(IntVector dates, DataType to) {
        long[] micros = Objects.requireNonNull(Decimals.narrow(dates, dates.size()));
        if (!Decimals.allWithin(micros, dates.size(), MAX_DAYS)) {
            return null;
        }
        for (int i = 0; i < dates.size(); i++) {
            micros[i] *= Temporals.MICROS_PER_DAY;
        }
        return new LongVector(to, micros, dates.validity(), dates.size());
    }

    private static FlatVector changePrecision(LongVector values, TimestampType to) {
        int size = values.size();
        if (to.layout() == Layout.INT128) {
            return new Int128Vector(to, Decimals.widen(values.values(), 1000, size), values.validity(), size);
        }
        long unit = Decimals.powerOfTen(TimestampType.MAX_LONG_PRECISION - to.precision());
        return new LongVector(to, CivilDays.floor(values.values(), unit, size), values.validity(), size);
    }
}
