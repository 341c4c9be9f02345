package dev.skiff.sql.adapter;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Calcite from casting a value to its column, which would silently cut long text and round decimals down. Such a value
 * passes {@link AsItIs} for one of the column's type, and the driver's own assignment checks it.
 */
record Assignments(RowType columns, CalciteCatalogReader catalog) {
    private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

    void protect(SqlUpdate update) {
        List<DataType> targets = targets(update.getTargetColumnList());
        SqlNodeList values = update.getSourceExpressionList();
        for (int i = 0; i < targets.size(); i++) {
            values.set(i, protect(values.get(i), targets.get(i)));
        }
    }

    void protect(SqlInsert insert) {
        List<DataType> targets = targets(insert.getTargetColumnList());
        if (insert.getSource() instanceof SqlCall values && values.getKind() == SqlKind.VALUES) {
            for (SqlNode node : values.getOperandList()) {
                SqlCall row = (SqlCall) node;
                for (int i = 0; i < Math.min(row.operandCount(), targets.size()); i++) {
                    row.setOperand(i, protect(row.operand(i), targets.get(i)));
                }
            }
        } else if (targets.stream().anyMatch(target -> mayCut(target))) {
            insert.setSource(protectQuery(insert.getSource(), targets));
        }
    }

    /** {@code SELECT protected(c0), ... FROM (query) AS source (c0, ...)}. */
    private SqlSelect protectQuery(SqlNode query, List<DataType> targets) {
        // Without an offset, a subquery would lose its order, which decides between two rows of one key.
        SqlNode source = query instanceof SqlOrderBy sorted && sorted.offset == null
                ? new SqlOrderBy(NOWHERE, sorted.query, sorted.orderList, Nodes.number(0), sorted.fetch)
                : query;
        List<SqlNode> alias = new ArrayList<>(List.of(source, new SqlIdentifier("source", NOWHERE)));
        List<SqlNode> items = new ArrayList<>();
        for (DataType target : targets) {
            String name = "c" + items.size();
            alias.add(new SqlIdentifier(name, NOWHERE));
            items.add(protect(new SqlIdentifier(name, NOWHERE), target));
        }
        return Nodes.select(items, SqlStdOperatorTable.AS.createCall(NOWHERE, alias), null);
    }

    /** None if a name is unknown, which is the validator's to report. */
    private List<DataType> targets(@Nullable SqlNodeList names) {
        if (names == null) {
            return columns.types();
        }
        List<Integer> positions = names.stream()
                .map(name -> name instanceof SqlIdentifier identifier
                        ? catalog.nameMatcher().indexOf(columns.names(), Util.last(identifier.names))
                        : -1)
                .toList();
        return positions.contains(-1) ? List.of() : columns.project(positions).types();
    }

    private SqlNode protect(SqlNode value, DataType target) {
        if (!mayCut(target) || isSafe(value, target)) {
            return value;
        }
        RelDataTypeFactory factory = catalog.getTypeFactory();
        if (target instanceof DecimalType type
                && ColumnTypes.declared(type, factory.getTypeSystem()).scale() < type.scale()) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW,
                    "Calcite would cut the values for a " + type + ". " + ColumnTypes.MORE_DIGITS);
        }
        // Of two casts in a row Calcite may drop the first, which would be the user's own.
        SqlNode whole = SqlStdOperatorTable.CAST.createCall(
                value.getParserPosition(),
                value instanceof SqlDynamicParam ? value : AsItIs.call(value),
                SqlTypeUtil.convertTypeToSpec(ColumnTypes.of(carrier(target), factory)));
        return AsItIs.call(whole, ColumnTypes.of(target, factory));
    }

    private static boolean mayCut(DataType target) {
        return !carrier(target).equals(target);
    }

    /** Literals that fit stay literals, so that a long VALUES list stays cheap to plan. No decimal parameter is cast. */
    private boolean isSafe(SqlNode value, DataType target) {
        if (value instanceof SqlCharStringLiteral text && target instanceof StringType type) {
            return text.getValueAs(String.class).length() <= type.length();
        }
        if (value instanceof SqlNumericLiteral number && target instanceof DecimalType type) {
            DecimalType declared =
                    ColumnTypes.declared(type, catalog.getTypeFactory().getTypeSystem());
            BigDecimal exact = number.getValueAs(BigDecimal.class);
            return exact.scale() <= declared.scale() && declared.holds(exact);
        }
        return (value instanceof SqlDynamicParam && target instanceof DecimalType)
                || value.getKind() == SqlKind.DEFAULT
                || SqlUtil.isNullLiteral(value, false);
    }

    /** The type in which a value for the column loses nothing. A decimal's digits travel as text. */
    private static DataType carrier(DataType target) {
        return target instanceof DecimalType ? StringType.STRING : unbounded(target);
    }

    private static DataType unbounded(DataType type) {
        return type.withLeaves(leaf ->
                leaf instanceof StringType ? StringType.STRING : leaf instanceof BinaryType ? BinaryType.BYTES : leaf);
    }
}
