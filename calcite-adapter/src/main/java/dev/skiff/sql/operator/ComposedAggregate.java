package dev.skiff.sql.operator;

import dev.skiff.sql.function.core.Declaration;
import java.util.List;

/**
 * Aggregates that are another one between scalar functions. The planner puts that in a call's place, with the call's
 * DISTINCT, ORDER BY, FILTER and OVER. An optional parameter that a call leaves out is left out of the formulas too.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum ComposedAggregate implements GroupFunction {
    GEOMEAN(
            Declaration.of("geomean geometric_mean", "x", "The geometric mean of positive numbers."),
            AggregateFunction.AVG,
            List.of("ln(x)"),
            "exp(result)"),
    APPROX_PERCENTILE(
            Declaration.of(
                    "approx_percentile percentile_approx approx_quantile",
                    "x, fraction, [accuracy]",
                    "`percentile_disc`, which is exact, and so has any accuracy."),
            AggregateFunction.PERCENTILE_DISC,
            List.of("x", "fraction"),
            "result"),
    JSON_GROUP_ARRAY(
            Declaration.of("json_group_array json_agg", "x", "The values as a JSON array, NULLs included."),
            AggregateFunction.STRING_AGG,
            List.of("coalesce(to_json(x), 'null')"),
            "'[' || result || ']'"),
    JSON_GROUP_OBJECT(
            Declaration.of(
                    "json_group_object json_object_agg",
                    "key, value",
                    "The pairs as a JSON object, NULL values included. A key may not be NULL."),
            AggregateFunction.STRING_AGG,
            List.of("left(right(json_object(key, value), -1), -1)"),
            "'{' || result || '}'"),
    JSON_ARRAYAGG(
            Declaration.of(
                    "json_arrayagg",
                    "x, [keepNulls]",
                    "The values as a JSON array; `[]` for no rows. Also `JSON_ARRAYAGG(x NULL ON NULL)`."),
            AggregateFunction.STRING_AGG,
            List.of("coalesce(to_json(x), if(coalesce(keepNulls, FALSE), 'null'))"),
            "concat('[', result, ']')"),
    JSON_OBJECTAGG(
            Declaration.of(
                    "json_objectagg",
                    "key, value, [keepNulls]",
                    "The pairs as a JSON object, sorted, NULL values included; `{}` for no rows."
                            + " Also `JSON_OBJECTAGG(KEY key VALUE value ABSENT ON NULL)`."),
            AggregateFunction.COLLECT_LIST,
            List.of("if(coalesce(keepNulls, TRUE) OR to_json(value) IS NOT NULL,"
                    + " left(right(json_object(key, value), -1), -1))"),
            "'{' || array_join(array_sort(result), ',') || '}'");

    /** Being a constant, this can be read without loading the class. */
    static final String NAMES = " geomean geometric_mean approx_percentile percentile_approx approx_quantile"
            + " json_group_array json_agg json_group_object json_object_agg json_arrayagg json_objectagg ";

    private final Declaration declaration;
    private final AggregateFunction aggregate;
    private final List<String> arguments;
    private final String result;

    ComposedAggregate(Declaration declaration, AggregateFunction aggregate, List<String> arguments, String result) {
        this.declaration = declaration;
        this.aggregate = aggregate;
        this.arguments = arguments;
        this.result = result;
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public boolean isComposed() {
        return true;
    }

    public AggregateFunction aggregate() {
        return aggregate;
    }

    /** The SQL of the aggregate's arguments, in terms of this function's parameters. */
    public List<String> arguments() {
        return arguments;
    }

    /** The SQL of this function's value, in terms of the aggregate's, which is called {@code result}. */
    public String result() {
        return result;
    }

    @Override
    public boolean nullable() {
        return this != JSON_ARRAYAGG && this != JSON_OBJECTAGG;
    }
}
