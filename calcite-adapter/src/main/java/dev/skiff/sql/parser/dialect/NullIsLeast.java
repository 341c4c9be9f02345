package dev.skiff.sql.parser.dialect;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** NULLS FIRST or NULLS LAST, for a sort key in whose arrays and rows a NULL is the least value either way. */
public final class NullIsLeast extends SqlPostfixOperator {
    private NullIsLeast(SqlPostfixOperator plain) {
        super(
                plain.getName(),
                plain.getKind(),
                plain.getLeftPrec(),
                plain.getReturnTypeInference(),
                plain.getOperandTypeInference(),
                plain.getOperandTypeChecker());
    }

    /** The item of an ORDER BY with this operator. A key that is NULL itself goes where the item says, or else counts as least too. */
    static SqlNode around(SqlNode item) {
        boolean explicit = item.getKind() == SqlKind.NULLS_FIRST || item.getKind() == SqlKind.NULLS_LAST;
        boolean last = item.getKind() == SqlKind.NULLS_LAST || item.getKind() == SqlKind.DESCENDING;
        SqlNode directed = explicit ? ((SqlCall) item).operand(0) : item;
        return new NullIsLeast(last ? SqlStdOperatorTable.NULLS_LAST : SqlStdOperatorTable.NULLS_FIRST)
                .createCall(item.getParserPosition(), directed);
    }
}
