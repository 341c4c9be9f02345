package dev.skiff.jdbc;

import dev.skiff.sql.function.TypeRules;
import dev.skiff.sql.session.Prepared;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that is parsed once and run many times, with the values that its parameters have at the moment. */
final class SkiffPreparedStatement extends ParameterSetters {
    private final Prepared prepared;
    private final Parameter[] parameters;
    private final ArgumentBatches batches;
    /** Known once something needed them, and forgotten at each execution, because a schema may change. */
    private @Nullable List<DataType> expectedTypes;

    SkiffPreparedStatement(SkiffConnection connection, Prepared prepared) throws SQLException {
        super(connection);
        this.prepared = prepared;
        parameters = new Parameter[prepared.parameterCount()];
        Arrays.setAll(parameters, i -> new Parameter());
        batches = new ArgumentBatches(parameters.length);
        setPoolable(true);
    }

    @Override
    public boolean execute() throws SQLException {
        return run(Expected.EITHER);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        run(Expected.ROWS);
        return currentResult();
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        run(Expected.COUNT);
        return getLargeUpdateCount();
    }

    @Override
    public void addBatch() throws SQLException {
        checkBound();
        batches.add(parameters, this::expectedTypes);
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batches.drain();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<Batch> rows = batches.drain();
        expectedTypes = null;
        return runBatch(context -> {
            checkKind(prepared, Expected.COUNT);
            return rows.isEmpty() ? new long[0] : prepared.executeBatch(rows, context);
        });
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        for (Parameter parameter : parameters) {
            parameter.clear();
        }
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        ResultSet current = getResultSet();
        if (current != null && !current.isClosed()) {
            return current.getMetaData();
        }
        return connection()
                .inSession(context -> Optional.ofNullable(prepared.resultColumns(context)))
                .map(SkiffResultSetMetaData::new)
                .orElse(null);
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new SkiffParameterMetaData(expectedTypes());
    }

    @Override
    public void setObject(int position, @Nullable Object value, int type) throws SQLException {
        setObject(position, value);
        Parameter parameter = parameter(position);
        DataType declared = declaredType(type);
        if (declared != null
                && declared.kind() != parameter.type().kind()
                && TypeRules.canCast(parameter.type(), declared)) {
            Argument given = parameter.argument();
            parameter.clear();
            SqlErrors.perform(() ->
                    parameter.set(declared, given.as(declared, connection().zone())));
        }
    }

    @Override
    Parameter parameter(int position) throws SQLException {
        checkOpen();
        return parameters[SqlErrors.indexOf(position, parameters.length, "parameter")];
    }

    @Override
    void bind(int position, @Nullable Object value, @Nullable Calendar calendar) throws SQLException {
        Parameter parameter = parameter(position);
        if (parameter.trySetUnboxed(value)) {
            return;
        }
        DataType expected = Arguments.needsExpectedType(value) ? expectedTypes().get(position - 1) : SimpleType.NULL;
        try {
            Argument argument = new Arguments(connection().zone()).of(value, expected, calendar);
            parameter.set(argument.type(), argument.value());
        } catch (SkiffException e) {
            throw SqlErrors.of(e.code(), "Parameter " + position + ": " + e.getMessage(), e);
        } catch (RuntimeException e) {
            throw SqlErrors.of(ErrorCode.INVALID_CAST, "Parameter " + position + " cannot take the value " + value, e);
        }
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        throw takesNoText();
    }

    @Override
    boolean runText(String sql, Expected expected) throws SQLException {
        throw takesNoText();
    }

    private boolean run(Expected expected) throws SQLException {
        checkBound();
        expectedTypes = null;
        List<ConstantVector> values = SqlErrors.guard(() -> Arrays.stream(parameters)
                .map(Parameter::argument)
                .map(argument -> ConstantVector.of(argument.type(), argument.value(), 1))
                .toList());
        return run(context -> prepared, values, expected);
    }

    private void checkBound() throws SQLException {
        checkOpen();
        for (int i = 0; i < parameters.length; i++) {
            if (!parameters[i].isSet()) {
                throw SqlErrors.of(ErrorCode.MISSING_PARAMETER, "Parameter " + (i + 1) + " has no value", null);
            }
        }
    }

    private List<DataType> expectedTypes() throws SQLException {
        if (expectedTypes == null) {
            expectedTypes = connection().inSession(prepared::parameterTypes);
        }
        return expectedTypes;
    }

    /** The type that a code of {@link Types} asks for; null where the code leaves too much open to convert to it. */
    private static @Nullable DataType declaredType(int code) {
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> SimpleType.BOOLEAN;
            case Types.TINYINT -> SimpleType.TINYINT;
            case Types.SMALLINT -> SimpleType.SMALLINT;
            case Types.INTEGER -> SimpleType.INT;
            case Types.BIGINT -> SimpleType.BIGINT;
            case Types.REAL -> SimpleType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> SimpleType.DOUBLE;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR ->
                StringType.STRING;
            case Types.DATE -> SimpleType.DATE;
            case Types.TIME -> new TimeType(TimestampType.MAX_PRECISION);
            default -> null;
        };
    }

    private static SQLException takesNoText() {
        return SqlErrors.outOfOrder("A prepared statement runs only its own SQL; use a Statement for other text");
    }
}
