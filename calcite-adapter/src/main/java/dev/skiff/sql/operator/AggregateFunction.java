package dev.skiff.sql.operator;

import dev.skiff.sql.function.core.Declaration;

/** The aggregates. Unless its description says otherwise, each skips NULLs and gives NULL for no rows. */
@SuppressWarnings("ImmutableEnumChecker")
public enum AggregateFunction implements GroupFunction {
    COUNT("count", "[x], [...]", "The number of rows, or of rows where no argument is NULL; 0 for no rows."),
    COUNT_IF("count_if countif", "condition", "The number of rows where the condition is true; 0 for no rows."),
    SUM("sum", "x", "The sum: a BIGINT for integers, and 38 digits for decimals."),
    AVG(
            "avg mean",
            "x",
            "The mean: a DOUBLE for integers, at least 6 decimal places for decimals, and a timestamp for dates and timestamps."),
    TRY_SUM("try_sum", "x", "The sum, or NULL if it overflows."),
    TRY_AVG("try_avg", "x", "The mean, or NULL if it overflows."),
    PRODUCT("product", "x", "The product, as a DOUBLE."),
    MIN("min", "x", "The least value."),
    MAX("max", "x", "The greatest value."),
    ANY_VALUE("any_value arbitrary", "x", "Some value that is not NULL; with ORDER BY, the first."),
    FIRST("first", "x", "The value of the first row, even if it is NULL. Also `first_value` without OVER."),
    LAST("last", "x", "The value of the last row, even if it is NULL. Also `last_value` without OVER."),
    SINGLE_VALUE("single_value", "x", "The value of the only row; more than one row is an error."),
    ARG_MIN("arg_min min_by argmin", "x, key", "The x of a row with the least key."),
    ARG_MAX("arg_max max_by argmax", "x, key", "The x of a row with the greatest key."),
    BOOL_AND("bool_and every", "condition", "Whether every value is true."),
    BOOL_OR("bool_or some any", "condition", "Whether any value is true."),
    BIT_AND("bit_and", "n", "The bitwise AND of integers."),
    BIT_OR("bit_or", "n", "The bitwise OR of integers."),
    BIT_XOR("bit_xor", "n", "The bitwise exclusive OR of integers."),
    BITMAP_CONSTRUCT_AGG(
            "bitmap_construct_agg", "position", "A bitmap of 4,096 bytes with these bits set; all zero for no rows."),
    BITMAP_OR_AGG("bitmap_or_agg", "bitmap", "The union of such bitmaps; all zero for no rows."),
    VAR_SAMP("var_samp variance", "x", "The variance of a sample; NULL for fewer than two values."),
    VAR_POP("var_pop", "x", "The variance of a population."),
    STDDEV_SAMP("stddev_samp stddev std", "x", "The standard deviation of a sample; NULL for fewer than two values."),
    STDDEV_POP("stddev_pop", "x", "The standard deviation of a population."),
    SKEWNESS("skewness", "x", "The skewness of a sample; NULL for fewer than three values, or equal ones."),
    SKEWNESS_POP("skewness_pop", "x", "The skewness of a population, which is Spark's `skewness`."),
    KURTOSIS("kurtosis", "x", "The excess kurtosis of a sample; NULL for fewer than four values, or equal ones."),
    KURTOSIS_POP("kurtosis_pop", "x", "The excess kurtosis of a population, which is Spark's `kurtosis`."),
    COVAR_SAMP("covar_samp", "y, x", "The covariance of a sample; NULL for fewer than two pairs."),
    COVAR_POP("covar_pop", "y, x", "The covariance of a population."),
    CORR("corr", "y, x", "Pearson's correlation coefficient; NULL if either side does not vary."),
    REGR_COUNT("regr_count", "y, x", "The number of pairs without a NULL; 0 for no rows."),
    REGR_AVGX("regr_avgx", "y, x", "The mean of x over the pairs without a NULL."),
    REGR_AVGY("regr_avgy", "y, x", "The mean of y over the pairs without a NULL."),
    REGR_SXX("regr_sxx", "y, x", "The sum of the squared deviations of x."),
    REGR_SYY("regr_syy", "y, x", "The sum of the squared deviations of y."),
    REGR_SXY("regr_sxy", "y, x", "The sum of the products of the deviations of x and y."),
    REGR_SLOPE("regr_slope", "y, x", "The slope of the least-squares line."),
    REGR_INTERCEPT("regr_intercept", "y, x", "Where the least-squares line crosses x = 0."),
    REGR_R2("regr_r2", "y, x", "The square of the correlation coefficient."),
    MEDIAN("median", "x", "The middle number, or the mean of the middle two, as a DOUBLE; of other values, the lower."),
    PERCENTILE_CONT(
            "percentile_cont quantile_cont percentile",
            "x, fraction",
            "The number at a fraction of the way through the order, interpolated, as a DOUBLE."
                    + " Also `percentile_cont(fraction) WITHIN GROUP (ORDER BY x)`."),
    PERCENTILE_DISC(
            "percentile_disc quantile_disc quantile",
            "x, fraction",
            "The first value that reaches a fraction of the way through the order."
                    + " Also `percentile_disc(fraction) WITHIN GROUP (ORDER BY x)`."),
    MODE("mode", "x", "The most frequent value; of several, the first in order."),
    APPROX_COUNT_DISTINCT(
            "approx_count_distinct approx_distinct",
            "x",
            "The number of distinct values, with a standard error of 1.6%; 0 for no rows."),
    STRING_AGG(
            "string_agg listagg group_concat", "text, [separator]", "The texts joined by the separator, or by commas."),
    ARRAY_AGG("array_agg list", "x", "The values as an array, NULLs included."),
    COLLECT_LIST("collect_list", "x", "The values as an array; empty for no rows."),
    COLLECT_SET("collect_set", "x", "The distinct values as an array, in order; empty for no rows."),
    COLLECT("collect", "x", "The values as a multiset; empty for no rows."),
    MAP_AGG("map_agg", "key, value", "A map of the keys that are not NULL, each with its first value.");

    private final Declaration declaration;

    AggregateFunction(String names, String parameters, String doc) {
        declaration = Declaration.of(names, parameters, doc);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public boolean nullable() {
        return switch (this) {
            case COUNT,
                    COUNT_IF,
                    REGR_COUNT,
                    APPROX_COUNT_DISTINCT,
                    COLLECT_LIST,
                    COLLECT_SET,
                    COLLECT,
                    BITMAP_CONSTRUCT_AGG,
                    BITMAP_OR_AGG -> false;
            default -> true;
        };
    }

    public boolean averages() {
        return this == AVG || this == TRY_AVG;
    }

    /** Whether the order of the input rows shows in the result. */
    public boolean dependsOnOrder() {
        return switch (this) {
            case FIRST, LAST, STRING_AGG, ARRAY_AGG, COLLECT_LIST, MAP_AGG -> true;
            default -> false;
        };
    }
}
