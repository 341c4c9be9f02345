package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.storage.error.ErrorCode;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * The time in Flink's {@code JOIN t FOR SYSTEM_TIME AS OF time}, where it belongs to the rows on the left. The time of
 * processing makes it a join to the table's current rows. Any other asks for the versions that the rows once had.
 */
final class LookupTime {
    private static final String FUNCTION = "proctime";

    private LookupTime() {}

    static boolean isCall(SqlNode node) {
        return node instanceof SqlCall call && call.getOperator().getName().equalsIgnoreCase(FUNCTION);
    }

    static void check(Analysis analysis, SqlNode time, Scope left) {
        if (isCall(time) || (time instanceof SqlIdentifier name && isComputedByFlink(analysis, name, left))) {
            return;
        }
        if (!(new ExpressionResolver(analysis, left).resolve(time) instanceof Term.Known known
                && known.value() instanceof Column column
                && analysis.columns.isProcessingTime(column))) {
            throw new QueryError(
                    ErrorCode.UNSUPPORTED,
                    time,
                    "FOR SYSTEM_TIME AS OF a time other than PROCTIME() asks for the version that each row had then. For"
                            + " the current rows leave the clause out; for a table of versions use ASOF JOIN");
        }
    }

    /** Such a column is not stored, so the query cannot see it otherwise. */
    private static boolean isComputedByFlink(Analysis analysis, SqlIdentifier name, Scope left) {
        if (left.find(name) != null) {
            return false;
        }
        Scope.Range range = name.isSimple() ? null : left.findRange(name.skipLast(1));
        List<Scope.Named> columns = name.isSimple() ? left.columns() : range == null ? List.of() : range.columns();
        return columns.stream()
                .map(each -> each.value() instanceof Column column ? analysis.columns.origin(column) : null)
                .filter(Objects::nonNull)
                .map(origin -> List.of(origin.database(), origin.table()))
                .distinct()
                .flatMap(table -> analysis.namespace.processingTimes(table.get(0), table.get(1)).stream())
                .anyMatch(name.names.get(name.names.size() - 1)::equalsIgnoreCase);
    }
}
