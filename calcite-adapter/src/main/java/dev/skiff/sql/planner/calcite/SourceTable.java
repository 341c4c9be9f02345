package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** An item of FROM as a table of Calcite's schema, whether it is a table, a view, a subquery or a function. */
public final class SourceTable extends AbstractTable {
    private final Plan plan;
    private final List<Column> columns;
    private final RelDataType rowType;

    /** The columns must be distinct. */
    public SourceTable(Plan plan, List<Column> columns) {
        this.plan = plan;
        this.columns = columns;
        this.rowType = CalciteTypes.FACTORY.createStructType(
                Plans.each(columns, column -> CalciteTypes.toCalcite(column.type())),
                Plans.each(columns, SourceTable::fieldName));
    }

    public static String fieldName(Column column) {
        return "c" + column.index();
    }

    /** The reverse of {@link #fieldName}. */
    public static int columnNumber(String fieldName) {
        return Integer.parseInt(fieldName.substring(1));
    }

    Plan plan() {
        return plan;
    }

    List<Column> columns() {
        return columns;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return rowType;
    }
}
