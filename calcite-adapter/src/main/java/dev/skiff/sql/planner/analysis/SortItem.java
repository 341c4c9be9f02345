package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.planner.calcite.GroupOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An item of any ORDER BY, taken apart. Unless it says otherwise, NULL counts as the greatest value. */
record SortItem(SqlNode value, GroupOperator.Direction direction) {
    static SortItem of(SqlNode item) {
        SqlKind nulls = item.getKind();
        boolean explicit = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
        SqlNode directed = explicit ? ((SqlCall) item).operand(0) : item;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        return new SortItem(
                descending ? ((SqlCall) directed).operand(0) : directed,
                new GroupOperator.Direction(descending, explicit ? nulls == SqlKind.NULLS_FIRST : descending));
    }

    /** An item with the same direction for another value. */
    SqlNode around(SqlNode newValue) {
        SqlParserPos position = value.getParserPosition();
        SqlNode directed = direction.descending() ? SqlStdOperatorTable.DESC.createCall(position, newValue) : newValue;
        if (direction.nullsFirst() == direction.descending()) {
            return directed;
        }
        return (direction.nullsFirst() ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
                .createCall(position, directed);
    }
}
