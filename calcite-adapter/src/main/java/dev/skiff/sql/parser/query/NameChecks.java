package dev.skiff.sql.parser.query;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;

/**
 * The clauses that change no result, but whose names must exist. They see the names that ORDER BY sees, so each is kept as a last
 * item of that clause, which the analysis checks and drops.
 */
public final class NameChecks {
    private NameChecks() {}

    /** The query with a {@link Construct#DISTRIBUTE_BY} or a {@link Construct#FOR_UPDATE_OF}. */
    public static SqlNode add(SqlNode query, Construct clause, List<SqlNode> operands) {
        SqlOrderBy ordered = query instanceof SqlOrderBy own
                ? own
                : new SqlOrderBy(query.getParserPosition(), query, SqlNodeList.EMPTY, null, null);
        SqlNodeList items = new SqlNodeList(ordered.orderList, ordered.getParserPosition());
        items.add(clause.call(operands.get(0).getParserPosition(), operands.toArray(SqlNode[]::new)));
        return new SqlOrderBy(ordered.getParserPosition(), ordered.query, items, ordered.offset, ordered.fetch);
    }

    public static boolean is(SqlNode orderItem) {
        return Construct.DISTRIBUTE_BY.is(orderItem) || Construct.FOR_UPDATE_OF.is(orderItem);
    }
}
