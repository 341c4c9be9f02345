package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.expression.Lambda;
import dev.skiff.sql.function.json.JsonEntries;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The functions that give rows for each row, in FROM or in the SELECT list. Each comes down to UNNEST of one collection:
 * its argument, or else an array of ROWs whose fields are its columns.
 */
enum Generator {
    UNNEST,
    /** Another name for UNNEST. */
    EXPLODE,
    /** What {@code explode} is in LATERAL VIEW and in Spark's dialect. */
    SPARK_EXPLODE,
    EXPLODE_OUTER,
    POSEXPLODE,
    POSEXPLODE_OUTER,
    INLINE,
    INLINE_OUTER,
    STACK,
    GENERATE_SUBSCRIPTS,
    JSON_EACH,
    JSON_EACH_TEXT,
    JSON_TUPLE;

    private static final int MAX_STACKED_ROWS = 10_000;
    private static final Column PLACE = new Column(1, SimpleType.INT);

    /** The columns that UNNEST defines for a collection, and the generator's columns in terms of them. */
    record Output(List<Column> defined, List<Named> columns) {}

    /** Null unless the node calls one. */
    static @Nullable Generator of(@Nullable SqlNode node) {
        for (Generator generator : values()) {
            if (node instanceof SqlCall call
                    && generator.name().equalsIgnoreCase(call.getOperator().getName())) {
                return generator;
            }
        }
        return null;
    }

    String sqlName() {
        return (this == SPARK_EXPLODE ? EXPLODE : this).name().toLowerCase(Locale.ROOT);
    }

    boolean isUnnest() {
        return this == UNNEST || this == EXPLODE;
    }

    /** In a SELECT list, Spark's give each combination of their rows. Those of PostgreSQL and DuckDB come side by side. */
    boolean multipliesOthers() {
        return !isUnnest() && this != GENERATE_SUBSCRIPTS && this != JSON_EACH && this != JSON_EACH_TEXT;
    }

    Expression collection(List<Expression> arguments) {
        return switch (this) {
            case UNNEST, EXPLODE, SPARK_EXPLODE ->
                only(arguments, "an ARRAY, MAP or MULTISET", TypeKind.ARRAY, TypeKind.MAP, TypeKind.MULTISET);
            case EXPLODE_OUTER -> orOneOfNulls(entries(arguments, false));
            case POSEXPLODE -> entries(arguments, true);
            case POSEXPLODE_OUTER -> orOneOfNulls(entries(arguments, true));
            case INLINE -> rows(arguments);
            case INLINE_OUTER -> orOneOfNulls(rows(arguments));
            case STACK -> stack(arguments);
            case GENERATE_SUBSCRIPTS -> subscripts(arguments);
            case JSON_EACH, JSON_EACH_TEXT -> members(arguments);
            case JSON_TUPLE -> tuple(arguments);
        };
    }

    Output output(DataType collection, ColumnFactory factory) {
        if (collection instanceof MapType map) {
            List<Column> pair = List.of(factory.create(map.key()), factory.create(map.value()));
            return new Output(
                    pair, List.of(new Named("key", pair.get(0), false), new Named("value", pair.get(1), false)));
        }
        Column entry = factory.create(
                collection instanceof MultisetType bag ? bag.element() : ((ArrayType) collection).element());
        boolean whole = isUnnest() || this == SPARK_EXPLODE;
        return new Output(
                List.of(entry),
                whole ? List.of(new Named(isUnnest() ? sqlName() : "col", entry, false)) : fields(entry));
    }

    /** A column for each field of a ROW. */
    static List<Named> fields(Expression row) {
        List<Named> fields = new ArrayList<>();
        for (String name : ((RowType) row.type()).names()) {
            fields.add(new Named(name, Expressions.field(row, fields.size()), false));
        }
        return fields;
    }

    private Expression only(List<Expression> arguments, String wanted, TypeKind... kinds) {
        if (arguments.size() != 1
                || !List.of(kinds).contains(arguments.get(0).type().kind())) {
            throw misuse(wanted, arguments);
        }
        return arguments.get(0);
    }

    private Expression entries(List<Expression> arguments, boolean numbered) {
        Expression collection = only(arguments, "an ARRAY or MAP", TypeKind.ARRAY, TypeKind.MAP);
        Column entry = new Column(0, ((ListType) collection.type()).entryType());
        List<Named> columns =
                collection.type() instanceof MapType ? fields(entry) : List.of(new Named("col", entry, false));
        return forEach(collection, numbered ? Plans.concat(List.of(new Named("pos", PLACE, false)), columns) : columns);
    }

    /** A ROW for each entry. The columns read the entry as column 0, and {@link #PLACE}. */
    private static Expression forEach(Expression collection, List<Named> columns) {
        Column entry = new Column(0, ((ListType) collection.type()).entryType());
        Expression row = row(columns);
        return Lambda.loop(
                Lambda.Use.TRANSFORM, List.of(collection), List.of(entry, PLACE), row, new ArrayType(row.type()));
    }

    private static Expression row(List<Named> columns) {
        List<Expression> namesAndValues = new ArrayList<>();
        columns.forEach(column -> namesAndValues.addAll(List.of(Expressions.literal(column.name()), column.value())));
        return Expressions.call("named_struct", namesAndValues);
    }

    private static Expression orOneOfNulls(Expression rows) {
        Expression any =
                Expressions.call(">", Expressions.call("cardinality", rows), Expressions.literal(SimpleType.INT, 0));
        DataType row = ((ArrayType) rows.type()).element();
        return Expressions.caseWhen(
                List.of(any), List.of(rows), Expressions.call("array", Expressions.literal(row, null)));
    }

    private Expression rows(List<Expression> arguments) {
        if (arguments.size() != 1
                || !(arguments.get(0).type() instanceof ArrayType array && array.element() instanceof RowType)) {
            throw misuse("an ARRAY of ROWs", arguments);
        }
        return arguments.get(0);
    }

    private Expression stack(List<Expression> arguments) {
        if (arguments.size() < 2
                || !(arguments.get(0) instanceof Expression.Literal literal && literal.value() instanceof Integer count)
                || count < 1
                || count > MAX_STACKED_ROWS) {
            throw misuse(
                    "a constant number of rows, from 1 to " + MAX_STACKED_ROWS + ", and then their values", arguments);
        }
        int width = (arguments.size() - 2) / count + 1;
        List<List<Expression>> rows = new ArrayList<>();
        for (int first = 1; rows.size() < count; first += width) {
            rows.add(IntStream.range(first, first + width)
                    .mapToObj(i -> i < arguments.size() ? arguments.get(i) : Expressions.literal(SimpleType.NULL, null))
                    .toList());
        }
        List<DataType> types = CommonTypes.of(rows, List.of(), name());
        return Expressions.call(
                "array", Plans.each(rows, values -> row(numbered("col", QueryResolver.cast(values, types)))));
    }

    private static List<Named> numbered(String prefix, List<Expression> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> new Named(prefix + i, values.get(i), false))
                .toList();
    }

    private Expression subscripts(List<Expression> arguments) {
        Expression one = Expressions.literal(SimpleType.INT, 1);
        if (arguments.size() != 2
                || arguments.get(0).type().kind() != TypeKind.ARRAY
                || !arguments.get(1).equals(one)) {
            throw misuse("an ARRAY and the dimension 1", arguments);
        }
        return forEach(arguments.get(0), List.of(new Named(sqlName(), Expressions.call("+", PLACE, one), false)));
    }

    private Expression members(List<Expression> arguments) {
        if (arguments.isEmpty()
                || arguments.size() > 2
                || arguments.get(0).type().kind().isNested()) {
            throw misuse("JSON and perhaps a path", arguments);
        }
        Expression json = arguments.size() == 1 ? arguments.get(0) : Expressions.call("json_extract", arguments);
        Expression text = json.type().kind() == TypeKind.VARIANT
                ? Expressions.call("to_json", json)
                : Expressions.cast(json, StringType.STRING);
        return new Expression.Call(JsonEntries.bind(this == JSON_EACH_TEXT), List.of(text));
    }

    private Expression tuple(List<Expression> arguments) {
        if (arguments.size() < 2) {
            throw misuse("JSON and then keys", arguments);
        }
        List<Expression> values = Plans.each(
                arguments.subList(1, arguments.size()),
                key -> Expressions.call("json_extract_path_text", arguments.get(0), key));
        return Expressions.call("array", row(numbered("c", values)));
    }

    private SkiffException misuse(String wanted, List<Expression> arguments) {
        String given = String.join(
                ", ", Plans.each(arguments, argument -> argument.type().toString()));
        return new SkiffException(
                ErrorCode.TYPE_MISMATCH,
                sqlName().toUpperCase(Locale.ROOT) + " takes " + wanted + ", not (" + given + ")");
    }
}
