package dev.skiff.sql.command.dml;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * An assignment pairs the fields of ROWs by position. Where columns go by name, so must fields, which this puts in their column's order.
 *
 * @param fills whether a ROW may lack fields
 */
record FieldsByName(Field column, boolean fills) {
    static boolean hasFields(DataType type) {
        return type instanceof RowType
                || (type instanceof ArrayType array && hasFields(array.element()))
                || (type instanceof MapType map && hasFields(map.value()));
    }

    /** Whether a value of the type can be assigned as it is. */
    boolean linesUp(DataType given) {
        return linesUp(given, column.type());
    }

    /** @param old what has the fields that the value lacks; without it they are NULL */
    SqlNode arrange(SqlNode value, DataType given, @Nullable SqlNode old) {
        return arrange(value, given, column.type(), old);
    }

    private boolean linesUp(DataType given, DataType stored) {
        if (given instanceof RowType input && stored instanceof RowType table) {
            int[] sources = sources(input, table);
            return IntStream.range(0, sources.length)
                    .allMatch(i -> sources[i] == i
                            && linesUp(input.field(i).type(), table.field(i).type()));
        } else if (given instanceof ArrayType input && stored instanceof ArrayType table) {
            return linesUp(input.element(), table.element());
        }
        return !(given instanceof MapType input && stored instanceof MapType table)
                || linesUp(input.value(), table.value());
    }

    /** For each stored field the position of its input, or -1. Fields whose names say nothing against it go by position. */
    private int[] sources(RowType input, RowType table) {
        List<String> names = input.names().stream()
                .map(name -> Names.match(name, table.names()).orElse(name))
                .toList();
        int[] sources = table.names().stream().mapToInt(names::indexOf).toArray();
        long found = Arrays.stream(sources).filter(source -> source >= 0).count();
        boolean isNameless =
                IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals("f" + i));
        if (found == input.size() && (found == table.size() || (fills && !isNameless))) {
            return sources;
        } else if (input.size() == table.size()
                && IntStream.range(0, sources.length).allMatch(i -> sources[i] < 0 || sources[i] == i)) {
            return IntStream.range(0, sources.length).toArray();
        }
        throw new SkiffException(
                ErrorCode.TYPE_MISMATCH,
                "The input of the column '" + column.name() + "' has the fields " + input.names() + ", and must have "
                        + table.names());
    }

    private SqlNode arrange(SqlNode value, DataType given, DataType stored, @Nullable SqlNode old) {
        if (linesUp(given, stored)) {
            return value;
        } else if (given instanceof ArrayType input && stored instanceof ArrayType table) {
            return forEach("transform", value, List.of("part"), input.element(), table.element());
        } else if (given instanceof MapType input && stored instanceof MapType table) {
            return forEach("transform_values", value, List.of("key", "part"), input.value(), table.value());
        }
        RowType input = (RowType) given;
        RowType table = (RowType) stored;
        List<SqlNode> fields = new ArrayList<>();
        for (int source : sources(input, table)) {
            Field field = table.field(fields.size());
            SqlNode kept = old == null ? null : fieldOf(old, field);
            fields.add(
                    source < 0
                            ? Objects.requireNonNullElse(kept, Nodes.cast(nothing(), field.type(), Nodes.NOWHERE))
                            : arrange(
                                    fieldOf(value, input.field(source)),
                                    input.field(source).type(),
                                    field.type(),
                                    kept));
        }
        return new SqlCase(
                Nodes.NOWHERE,
                null,
                SqlNodeList.of(SqlStdOperatorTable.IS_NULL.createCall(Nodes.NOWHERE, value)),
                SqlNodeList.of(nothing()),
                Nodes.call("row", Nodes.NOWHERE, fields.toArray(SqlNode[]::new)));
    }

    private SqlNode forEach(String function, SqlNode value, List<String> parameters, DataType given, DataType stored) {
        SqlNode lambda = Nodes.lambda(parameters, arrange(Nodes.lambdaParameter("part"), given, stored, null));
        return Nodes.call(function, Nodes.NOWHERE, value, lambda);
    }

    private static SqlNode fieldOf(SqlNode row, Field field) {
        return SqlStdOperatorTable.DOT.createCall(Nodes.NOWHERE, row, Nodes.name(field.name()));
    }

    private static SqlNode nothing() {
        return SqlLiteral.createNull(Nodes.NOWHERE);
    }
}
