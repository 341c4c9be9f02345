package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.evolution.MergeChanges;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code fields.<column>.*} options of one column, and the aggregate function that they describe.
 *
 * @param exact see {@link SumAndProduct}
 */
record FunctionOptions(Field column, TableOptions options, boolean exact) {
    Optional<String> functionName() {
        return options.string(key("aggregate-function")).or(() -> options.string("fields.default-aggregate-function"));
    }

    /** The column as a total that can overflow, if it is one. */
    Optional<Total> total() {
        return functionName()
                .filter(name -> Set.of("sum", "product").contains(name)
                        && column.type().kind().isNumeric()
                        && !column.type().kind().isApproximate())
                .map(name -> new Total(column, name.equals("product")));
    }

    /** Whether the function fails on some values, whatever they are merged with. */
    boolean refusesSomeValues() {
        return functionName()
                        .filter(name -> name.startsWith("rbm") || name.endsWith("_sketch"))
                        .isPresent()
                || options.string(key("nested-key-null-strategy"), "").equalsIgnoreCase("error");
    }

    /** The named function, with the column's rule for retractions. */
    ColumnFold create(String name) {
        ColumnFold function = function(name);
        if (options.flag(key("ignore-retract"))) {
            if (options.flag(MergeOptions.AGGREGATION_REMOVES)) {
                throw MergeOptions.conflict(key("ignore-retract"), "'" + MergeOptions.AGGREGATION_REMOVES + "'");
            }
            return (values, versions, steps) -> function.fold(values, versions, Step.withoutRetractions(steps));
        }
        if (MergeChanges.RETRACTABLE.contains(name)) {
            return function;
        }
        return (values, versions, steps) -> {
            if (Step.anyRetraction(steps)) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The function " + name + " of column " + column.name() + " cannot take a retraction; set '"
                                + key("ignore-retract") + "' = 'true' to skip them");
            }
            return function.fold(values, versions, steps);
        };
    }

    private ColumnFold function(String name) {
        TypeKind kind = column.type().kind();
        return switch (name) {
            case "sum", "product" ->
                require(name, kind.isNumeric(), "a number", new SumAndProduct(column, name.equals("product"), exact));
            case "min", "max" ->
                require(
                        name,
                        !kind.isNested(),
                        "a type that is not nested",
                        name.equals("min") ? Choice.MIN : Choice.MAX);
            case "bool_and", "bool_or" ->
                require(name, kind == TypeKind.BOOLEAN, "BOOLEAN", name.equals("bool_and") ? Choice.MIN : Choice.MAX);
            case "last_value" -> Choice.LAST;
            case MergeChanges.DEFAULT_FUNCTION -> Choice.LAST_NON_NULL;
            case "first_value" -> Choice.FIRST;
            case "first_non_null_value", "first_not_null_value" -> Choice.FIRST_NON_NULL;
            case "listagg" ->
                require(
                        name,
                        column.type().equals(StringType.STRING),
                        "STRING",
                        new Combiners.JoinStrings(options.string(key("list-agg-delimiter"), ","), distinct()));
            case "collect" -> require(name, kind == TypeKind.ARRAY, "an ARRAY", new Combiners.Collect(distinct()));
            case "merge_map" -> require(name, kind == TypeKind.MAP, "a MAP", new Combiners.MergeMaps());
            case "merge_map_with_keytime" -> mergeMapsByTime(name);
            case "nested_update", "nested_partial_update" -> nestedRows(name);
            case "rbm32", "rbm64" ->
                require(name, kind == TypeKind.BINARY, "BYTES", new BitmapUnion(column.name(), name.equals("rbm64")));
            case "hll_sketch", "theta_sketch" ->
                require(
                        name,
                        column.type() instanceof BinaryType bytes && !bytes.fixed(),
                        "BYTES",
                        new SketchUnion(column.name(), name.equals("theta_sketch")));
            default ->
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Column " + column.name() + " has the unknown aggregate function '" + name + "'");
        };
    }

    private ColumnFold mergeMapsByTime(String name) {
        if (!(column.type() instanceof MapType map && map.value() instanceof RowType row && row.size() >= 2)) {
            throw wrongType(name, "a MAP whose values are ROWs of at least two fields");
        }
        List<Integer> named = nestedFields(row, "ts-field");
        int timeField = named.isEmpty() ? row.size() - 1 : named.get(0);
        return new Combiners.MergeMapsByTime(timeField);
    }

    private ColumnFold nestedRows(String name) {
        if (!(column.type() instanceof ArrayType array && array.element() instanceof RowType row)) {
            throw wrongType(name, "an ARRAY of ROWs");
        }
        boolean partial = name.equals("nested_partial_update");
        List<Integer> key = nestedFields(row, "nested-key");
        List<Integer> sequence = nestedFields(row, "nested-sequence-field");
        if (key.isEmpty() && (partial || !sequence.isEmpty() || options.has(key("nested-key-null-strategy")))) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The function " + name + " of column " + column.name() + " needs the option '" + key("nested-key")
                            + "'");
        }
        return new NestedRows(new NestedRows.Rules(
                column.name(),
                key,
                options.choice(key("nested-key-null-strategy"), NestedRows.NullKeys.MERGE),
                sequence,
                partial ? Integer.MAX_VALUE : options.integer(key("count-limit"), Integer.MAX_VALUE),
                partial));
    }

    private List<Integer> nestedFields(RowType row, String option) {
        List<Integer> positions =
                options.list(key(option)).stream().map(row::indexOf).toList();
        if (positions.contains(-1)) {
            throw options.invalid(key(option), "among the fields " + row.names());
        }
        return positions;
    }

    private boolean distinct() {
        return options.flag(key("distinct"));
    }

    private ColumnFold require(String name, boolean typeFits, String needed, ColumnFold function) {
        if (!typeFits) {
            throw wrongType(name, needed);
        }
        return function;
    }

    private SkiffException wrongType(String name, String needed) {
        return new SkiffException(
                ErrorCode.INVALID_DEFINITION,
                "The aggregate function " + name + " needs " + needed + ", but column " + column.name() + " is "
                        + column.type());
    }

    private String key(String option) {
        return "fields." + column.name() + "." + option;
    }
}
