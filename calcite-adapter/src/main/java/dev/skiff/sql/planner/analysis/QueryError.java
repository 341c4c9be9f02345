package dev.skiff.sql.planner.analysis;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A fault of a query whose message says where in the text it is. */
public final class QueryError extends SkiffException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    QueryError(ErrorCode code, SqlNode node, String message) {
        this(code, node.getParserPosition(), message, null);
    }

    public QueryError(ErrorCode code, SqlParserPos position, String message, @Nullable Throwable cause) {
        super(code, message + where(position), cause);
        reason = message;
    }

    /** The message without the position. */
    String reason() {
        return reason;
    }

    private static String where(SqlParserPos position) {
        return position.getLineNum() > 0
                ? " (line " + position.getLineNum() + ", column " + position.getColumnNum() + ")"
                : "";
    }

    /** Runs a step, and adds the position to a failure that has none. */
    public static <T> T locating(SqlParserPos position, Supplier<T> step) {
        try {
            return step.get();
        } catch (SkiffException e) {
            throw e instanceof QueryError ? e : new QueryError(e.code(), position, e.getMessage(), e);
        }
    }
}
