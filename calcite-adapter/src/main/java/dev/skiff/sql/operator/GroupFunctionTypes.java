package dev.skiff.sql.operator;

import static dev.skiff.storage.type.SimpleType.BIGINT;
import static dev.skiff.storage.type.SimpleType.BOOLEAN;
import static dev.skiff.storage.type.SimpleType.DOUBLE;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.sql.operator.GroupFunction.Bound;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;

/** Decides the argument and result types of one call of an aggregate or window function. */
final class GroupFunctionTypes {
    private static final int MIN_AVERAGE_SCALE = 6;

    private final GroupFunction function;
    private final String spelling;
    private final List<DataType> given;

    private GroupFunctionTypes(GroupFunction function, String spelling, List<DataType> given) {
        this.function = function;
        this.spelling = spelling;
        this.given = given;
    }

    static Bound bind(GroupFunction function, String spelling, List<DataType> given) {
        if (!function.declaration().takes(given.size())) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_FUNCTION, function.declaration().refusal(spelling, given.size()));
        }
        GroupFunctionTypes call = new GroupFunctionTypes(function, spelling, given);
        return function instanceof AggregateFunction aggregate
                ? call.aggregate(aggregate)
                : call.window((WindowFunction) function);
    }

    private Bound aggregate(AggregateFunction aggregate) {
        switch (aggregate) {
            case MIN, MAX, MEDIAN, PERCENTILE_DISC, MODE, APPROX_COUNT_DISTINCT, COLLECT_SET, COLLECT, MAP_AGG ->
                compare(0);
            case ARG_MIN, ARG_MAX -> compare(1);
            default -> {}
        }
        return switch (aggregate) {
            case COUNT, APPROX_COUNT_DISTINCT -> new Bound(function, given, BIGINT);
            case COUNT_IF -> bound(BIGINT, condition());
            case BOOL_AND, BOOL_OR -> bound(BOOLEAN, condition());
            case SUM, AVG, TRY_SUM, TRY_AVG -> total(aggregate.averages());
            case BITMAP_CONSTRUCT_AGG -> bound(BinaryType.BYTES, integer(0));
            case BITMAP_OR_AGG ->
                bound(BinaryType.BYTES, expect(0, kind -> kind == TypeKind.BINARY, "binary", BinaryType.BYTES));
            case MIN, MAX, ANY_VALUE, FIRST, LAST, SINGLE_VALUE, ARG_MIN, ARG_MAX, MODE ->
                new Bound(function, given, given.get(0));
            case BIT_AND, BIT_OR, BIT_XOR -> bound(BIGINT, integer(0));
            case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP, PRODUCT, SKEWNESS, SKEWNESS_POP, KURTOSIS, KURTOSIS_POP ->
                bound(DOUBLE, number(0));
            case REGR_COUNT -> bound(BIGINT, number(0), number(1));
            case COVAR_SAMP,
                    COVAR_POP,
                    CORR,
                    REGR_AVGX,
                    REGR_AVGY,
                    REGR_SXX,
                    REGR_SYY,
                    REGR_SXY,
                    REGR_SLOPE,
                    REGR_INTERCEPT,
                    REGR_R2,
                    PERCENTILE_CONT -> bound(DOUBLE, number(0), number(1));
            case MEDIAN -> given.get(0).kind().isNumeric() ? bound(DOUBLE, DOUBLE) : bound(given.get(0), given.get(0));
            case PERCENTILE_DISC -> bound(given.get(0), given.get(0), number(1));
            case STRING_AGG ->
                new Bound(function, Collections.nCopies(given.size(), StringType.STRING), StringType.STRING);
            case ARRAY_AGG, COLLECT_LIST, COLLECT_SET -> new Bound(function, given, new ArrayType(given.get(0)));
            case COLLECT -> new Bound(function, given, new MultisetType(given.get(0), true));
            case MAP_AGG -> new Bound(function, given, new MapType(given.get(0), given.get(1)));
        };
    }

    private void compare(int argument) {
        TypeRules.requireComparable(given.get(argument), "compared by " + spelling.toUpperCase(Locale.ROOT));
    }

    private Bound total(boolean average) {
        DataType type = given.get(0);
        if (type.equals(MixedInterval.TYPE)) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    "Intervals that have both months and days have no " + spelling.toUpperCase(Locale.ROOT)
                            + "; subtract the timestamps, or use EXTRACT(EPOCH FROM ...)");
        }
        if (average && TypeRules.isDateTime(type.kind())) {
            DataType micros = type.kind() == TypeKind.TIMESTAMP_LTZ ? TypeRules.INSTANT : TypeRules.TIMESTAMP;
            return bound(micros, micros);
        }
        if (type instanceof DecimalType decimal) {
            int wholeDigits = decimal.precision() - decimal.scale();
            int scale = Math.max(decimal.scale(), average ? MIN_AVERAGE_SCALE : 0);
            int precision = Math.min(DecimalType.MAX_PRECISION, average ? wholeDigits + scale : Integer.MAX_VALUE);
            return bound(new DecimalType(precision, scale), type);
        }
        if (type.kind().isInteger()) {
            return bound(average ? DOUBLE : BIGINT, type);
        }
        if (type.kind().isInterval()) {
            return bound(type, type);
        }
        return bound(DOUBLE, number(0));
    }

    private Bound window(WindowFunction window) {
        return switch (window) {
            case ROW_NUMBER, RANK, DENSE_RANK -> bound(BIGINT);
            case PERCENT_RANK, CUME_DIST -> bound(DOUBLE);
            case NTILE -> bound(BIGINT, integer(0));
            case FIRST_VALUE, LAST_VALUE -> bound(given.get(0), given.get(0));
            case NTH_VALUE -> bound(given.get(0), given.get(0), integer(1));
            case LAG, LEAD ->
                switch (given.size()) {
                    case 1 -> bound(given.get(0), given.get(0));
                    case 2 -> bound(given.get(0), given.get(0), integer(1));
                    default -> bound(withDefault(), withDefault(), integer(1), withDefault());
                };
        };
    }

    /** Text that stands for another type, such as a date, takes that type. */
    private DataType withDefault() {
        DataType value = given.get(0);
        DataType otherwise = given.get(2);
        boolean isSpelled = otherwise.kind() == TypeKind.STRING && value.kind() != TypeKind.STRING;
        return isSpelled ? value : Objects.requireNonNullElse(TypeRules.commonType(value, otherwise), value);
    }

    private Bound bound(DataType result, DataType... arguments) {
        return new Bound(function, List.of(arguments), result);
    }

    private DataType number(int argument) {
        return expect(argument, TypeKind::isNumeric, "a number", DOUBLE);
    }

    private DataType integer(int argument) {
        return expect(argument, TypeKind::isInteger, "an integer", BIGINT);
    }

    private DataType condition() {
        return expect(0, kind -> kind == TypeKind.BOOLEAN, "a BOOLEAN", BOOLEAN);
    }

    private DataType expect(int argument, Predicate<TypeKind> accepted, String wanted, DataType castTo) {
        DataType type = given.get(argument);
        if (type.kind() != TypeKind.NULL && !accepted.test(type.kind())) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    "Argument " + (argument + 1) + " of "
                            + function.declaration().signature(spelling) + " must be " + wanted + ", not " + type
                            + "; use CAST to convert it");
        }
        return castTo;
    }
}
