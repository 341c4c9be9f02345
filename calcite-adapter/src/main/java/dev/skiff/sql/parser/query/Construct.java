package dev.skiff.sql.parser.query;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The parts of a query that Calcite has no fitting node for. Each is a call with the operands that its comment lists. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Construct {
    /** The list of its parameters' names, as strings; its body. */
    LAMBDA,
    /** A lambda's parameter in its body: the name, as a string. */
    VARIABLE,
    /** The right side of LIKE ANY: the patterns. */
    ANY_PATTERN,
    /** The right side of LIKE ALL: the patterns. */
    ALL_PATTERNS,
    /** An item of the select list with several aliases: the call; the list of names. */
    NAMED_COLUMNS,
    /** A star with EXCLUDE and then REPLACE: the first; the list of the replacements. */
    EXCLUDE_AND_REPLACE,
    /** The right side of an ASOF join: that item of FROM. */
    NEAREST,
    /** FOR SYSTEM_TIME AS OF a time that belongs to the rows on the left: the table; the time. */
    LOOKUP,
    /** The source; the list of aggregates; the list of {@link #AXIS} calls; the list of GROUP BY, which may be empty. */
    PIVOT,
    /** The value or row of values whose cases become columns; the list of the cases, empty if the rows decide them. */
    AXIS,
    /**
     * The source; whether NULLs stay; the name of the column of labels; the list of the names of the columns of values;
     * the list of the columns, or rows of columns, that become rows.
     */
    UNPIVOT,
    /** The count of FETCH ... WITH TIES. */
    WITH_TIES,
    /** One of the {@link NameChecks}: the expressions. */
    DISTRIBUTE_BY,
    /** One of the {@link NameChecks}: the names of tables or columns. */
    FOR_UPDATE_OF;

    private final SqlOperator operator =
            new SqlFunction(name(), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);

    SqlCall call(SqlParserPos position, SqlNode... operands) {
        return operator.createCall(position, operands);
    }

    /** Whether the node is the right side of LIKE ANY or LIKE ALL. */
    public static boolean isPatterns(SqlNode node) {
        return ANY_PATTERN.is(node) || ALL_PATTERNS.is(node);
    }

    public boolean is(@Nullable SqlNode node) {
        return node instanceof SqlCall call && call.getOperator().equals(operator);
    }
}
