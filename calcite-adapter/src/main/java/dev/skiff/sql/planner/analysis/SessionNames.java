package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;

/** Finds the session's temporary tables and variables. A stored view sees none, so that it means the same to everyone. */
final class SessionNames {
    static final String GET_VARIABLE = "getvariable";

    private SessionNames() {}

    /** The database of a table whose name has none. */
    static String databaseOf(String table, Analysis analysis, Scope scope) {
        return !inStoredView(analysis) && analysis.namespace.isTemporary(table)
                ? TemporaryDatabase.NAME
                : scope.database();
    }

    /** A declared variable or a field of one, for a name that is no column's. */
    static Term variable(SqlIdentifier id, ExpressionResolver resolver) {
        List<String> path = QualifiedName.withoutSession(id.names);
        Expression value = inStoredView(resolver.analysis())
                ? null
                : resolver.analysis().namespace.variable(path.get(0), true);
        if (value == null) {
            throw resolver.scope().unknown(id);
        }
        Term term = new Term.Known(value);
        for (String field : path.subList(1, path.size())) {
            term = resolver.field(id, term, field);
        }
        return term;
    }

    /** As in DuckDB, a variable that was never set is NULL. */
    static Term getVariable(SqlCall call, ExpressionResolver resolver) {
        if (inStoredView(resolver.analysis())) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, call, "A stored view cannot read variables");
        }
        if (call.operandCount() != 1
                || !(resolver.resolve(call.operand(0)) instanceof Term.Known known
                        && known.value() instanceof Expression.Literal literal
                        && literal.value() instanceof String name)) {
            throw new QueryError(
                    ErrorCode.INVALID_ARGUMENT,
                    call,
                    GET_VARIABLE + " takes a variable's name as a constant string, since that decides its type");
        }
        Expression value = resolver.analysis().namespace.variable(name, false);
        return new Term.Known(value == null ? new Expression.Literal(SimpleType.NULL, null) : value);
    }

    /** Whoever can write a view could otherwise make its readers open any URL, with any property of its driver. */
    static void checkTableFunction(String name, SqlCall call, Analysis analysis) {
        if (name.equals("read_jdbc") && inStoredView(analysis)) {
            throw new QueryError(ErrorCode.ACCESS_DENIED, call, "A stored view cannot call read_jdbc");
        }
    }

    private static boolean inStoredView(Analysis analysis) {
        return analysis.openViews.stream().anyMatch(view -> !view.startsWith(TemporaryDatabase.NAME + "."));
    }
}
