package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.parser.dialect.NullIsLeast;
import dev.skiff.sql.planner.calcite.GroupOperator;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An item of any ORDER BY, taken apart. Unless it says otherwise, NULL counts as the greatest value.
 *
 * @param foreign the operator by which another engine's item says otherwise, also of a NULL inside the value
 */
record SortItem(
        SqlNode value,
        GroupOperator.Direction direction,
        @Nullable NullIsLeast foreign) {
    static SortItem of(SqlNode item) {
        SqlKind nulls = item.getKind();
        boolean explicit = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
        SqlNode directed = explicit ? ((SqlCall) item).operand(0) : item;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        return new SortItem(
                descending ? ((SqlCall) directed).operand(0) : directed,
                new GroupOperator.Direction(descending, explicit ? nulls == SqlKind.NULLS_FIRST : descending),
                item instanceof SqlCall call && call.getOperator() instanceof NullIsLeast least ? least : null);
    }

    /** What to sort by, given the term of the value. */
    Term key(ExpressionResolver expressions, Term term) {
        return foreign != null && expressions.block().typeOf(term).kind().isNested()
                ? expressions.terms().function("null_is_least", value, List.of(term))
                : term;
    }

    /** An item with the same direction for another value. */
    SqlNode around(SqlNode newValue) {
        SqlParserPos position = value.getParserPosition();
        SqlNode directed = direction.descending() ? SqlStdOperatorTable.DESC.createCall(position, newValue) : newValue;
        if (foreign != null) {
            return foreign.createCall(position, directed);
        }
        if (direction.nullsFirst() == direction.descending()) {
            return directed;
        }
        return (direction.nullsFirst() ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
                .createCall(position, directed);
    }
}
