package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.DataTypeSpec;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Makes the Calcite nodes that the readers, and the commands that rewrite a statement into a query, have in common. */
public final class Nodes {
    /** The position of a node that the user did not write. */
    public static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

    private Nodes() {}

    public static SqlIdentifier name(String... parts) {
        return new SqlIdentifier(List.of(parts), NOWHERE);
    }

    public static SqlNode alias(SqlNode node, String alias) {
        return SqlStdOperatorTable.AS.createCall(node.getParserPosition(), node, name(alias));
    }

    /** The name that an item of FROM goes by, if it has one. */
    public static @Nullable String nameInFrom(SqlNode item) {
        if (item instanceof SqlIdentifier name) {
            return name.names.get(name.names.size() - 1);
        }
        boolean wrapped = item instanceof SqlTableRef || Construct.LOOKUP.is(item) || Construct.NEAREST.is(item);
        if (wrapped || item.getKind() == SqlKind.AS) {
            return nameInFrom(((SqlCall) item).operand(wrapped ? 0 : 1));
        }
        return null;
    }

    public static SqlLiteral number(int value) {
        return SqlLiteral.createExactNumeric(Integer.toString(value), NOWHERE);
    }

    public static SqlLiteral string(String value, SqlParserPos position) {
        return SqlLiteral.createCharString(value, position);
    }

    /** The reverse of {@link #string}. */
    public static String text(SqlNode string) {
        return ((SqlLiteral) string).getValueAs(String.class);
    }

    public static SqlCall cast(SqlNode value, DataType type, SqlParserPos position) {
        return SqlStdOperatorTable.CAST.createCall(position, value, type(type, position));
    }

    public static SqlSelect select(List<? extends SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
        SqlNodeList list = new SqlNodeList(items, NOWHERE);
        return new SqlSelect(NOWHERE, null, list, from, where, null, null, null, null, null, null, null, null);
    }

    public static SqlNode join(SqlNode left, JoinType type, SqlNode right, SqlNode on) {
        SqlLiteral natural = SqlLiteral.createBoolean(false, NOWHERE);
        return new SqlJoin(
                NOWHERE, left, natural, type.symbol(NOWHERE), right, JoinConditionType.ON.symbol(NOWHERE), on);
    }

    /** A reference to a table, with the options as its one hint if there are any. */
    public static SqlNode table(SqlIdentifier name, Map<String, String> options) {
        if (options.isEmpty()) {
            return name;
        }
        SqlParserPos position = name.getParserPosition();
        List<SqlNode> pairs = new ArrayList<>();
        options.forEach((key, value) -> pairs.addAll(List.of(string(key, position), string(value, position))));
        SqlHint hint = new SqlHint(
                position, name("OPTIONS"), new SqlNodeList(pairs, position), SqlHint.HintOptionFormat.KV_LIST);
        return new SqlTableRef(position, name, new SqlNodeList(List.of(hint), position));
    }

    static SqlDataTypeSpec type(DataType type, SqlParserPos position) {
        return new SqlDataTypeSpec(new DataTypeSpec(type, position), position);
    }

    public static SqlCall call(String function, SqlParserPos position, SqlNode... arguments) {
        return call(new SqlIdentifier(function, position), null, position, List.of(arguments));
    }

    static SqlCall call(
            SqlIdentifier function, @Nullable SqlLiteral quantifier, SqlParserPos position, List<SqlNode> arguments) {
        return new SqlUnresolvedFunction(function, null, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION)
                .createCall(quantifier, position, arguments);
    }

    /** A lambda, whose body names its parameters by {@link #lambdaParameter}. */
    public static SqlNode lambda(List<String> parameters, SqlNode body) {
        List<SqlLiteral> names =
                parameters.stream().map(name -> string(name, NOWHERE)).toList();
        return Construct.LAMBDA.call(NOWHERE, new SqlNodeList(names, NOWHERE), body);
    }

    public static SqlNode lambdaParameter(String name) {
        return Construct.VARIABLE.call(NOWHERE, string(name, NOWHERE));
    }

    /** Whether the test holds for the node or for one inside it. */
    public static boolean any(@Nullable SqlNode node, Predicate<SqlNode> test) {
        List<? extends @Nullable SqlNode> children = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        return node != null && (test.test(node) || children.stream().anyMatch(child -> any(child, test)));
    }

    public static boolean hasQuery(@Nullable SqlNode node) {
        return any(node, part -> part.isA(SqlKind.QUERY));
    }
}
