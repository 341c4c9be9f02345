package dev.skiff.jdbc;

import dev.skiff.sql.session.Prepared;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.vector.Batch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A call of a procedure or a function. Procedures take values and give rows, so the only parameter that goes out is the one before
 * {@code = call}, which gets the first value of those rows.
 */
final class SkiffCallableStatement extends SkiffPreparedStatement implements NamedSetters, OutParameters {
    private static final Pattern WITH_RESULT = Pattern.compile("\\s*\\{\\s*\\?\\s*=");

    private final Map<String, Integer> named;
    private final boolean returnsValue;
    private @Nullable ResultSet returned;

    SkiffCallableStatement(SkiffConnection connection, String sql, Prepared prepared, int resultType)
            throws SQLException {
        super(connection, prepared, resultType);
        named = prepared.namedParameters();
        returnsValue = WITH_RESULT.matcher(sql).lookingAt();
    }

    /** Programs run a procedure with executeUpdate, and have no use for its report. */
    @Override
    boolean run(Expected expected) throws SQLException {
        returned = null;
        if (returnsValue) {
            setNull(1, Types.NULL);
        }
        if (!super.run(expected == Expected.COUNT ? Expected.EITHER : expected)) {
            return false;
        }
        SkiffResultSet rows = currentResult();
        Batch first = returnsValue ? rows.cursor().peek() : null;
        if (first != null) {
            ResultSet value = SkiffResultSet.of(connection(), rows.columns(), first.slice(0, 1));
            value.next();
            returned = value;
        }
        boolean keepsRows = expected == Expected.ROWS || (expected == Expected.EITHER && !returnsValue);
        if (!keepsRows) {
            replaceResultByCount();
        }
        return keepsRows;
    }

    @Override
    public int positionOf(String name) throws SQLException {
        checkOpen();
        Integer index = named.get(SqlErrors.notNull(name, "parameter's name"));
        if (index == null) {
            throw SqlErrors.invalidArgument(
                    "The call has no ? for an argument '" + name + "'; it has one for " + named.keySet());
        }
        return index + 1;
    }

    @Override
    public void checkGoesOut(int position) throws SQLException {
        parameter(position);
        if (position != 1 || !returnsValue) {
            throw SqlErrors.unsupported(
                    "An OUT parameter",
                    "read the procedure's result set, or its first value with {? = call name(...)}");
        }
    }

    @Override
    public ResultSet valueAt(int position) throws SQLException {
        checkGoesOut(position);
        if (returned == null) {
            throw SqlErrors.of(ErrorCode.MISSING_PARAMETER, "The call has not run, or has returned no row", null);
        }
        return returned;
    }

    @Override
    public boolean wasNull() throws SQLException {
        return valueAt(1).wasNull();
    }
}
