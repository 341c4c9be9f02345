package dev.skiff.jdbc;

import dev.skiff.sql.session.Prepared;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.sql.Blob;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement that is parsed once and run many times, with the values that its parameters have at the moment. */
class SkiffPreparedStatement extends ParameterSetters {
    /** A longer stream for a BLOB goes to a temporary file. */
    private static final int LONGEST_BLOB_IN_HEAP = 1 << 20;

    private final Prepared prepared;
    private final Parameter[] parameters;
    private final ArgumentBatches batches;
    private final SqlErrors.Work<List<DataType>> typeFinder = this::expectedTypes;
    /** Known once something needed them, and forgotten at each execution, because a schema may change. */
    private @Nullable List<DataType> expectedTypes;

    private boolean holdsBlobs;

    SkiffPreparedStatement(SkiffConnection connection, Prepared prepared, int resultType) throws SQLException {
        super(connection, resultType);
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
        batches.add(parameters, typeFinder);
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batches.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<Batch> rows = SqlErrors.guard(batches::drain);
        expectedTypes = null;
        try {
            return runBatch(context -> {
                checkKind(prepared, Expected.COUNT);
                return rows.isEmpty() ? new long[0] : prepared.executeBatch(rows, context);
            });
        } finally {
            retireUnboundBlobs();
        }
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
                .map(columns -> new SkiffResultSetMetaData(columns, connection().presentation()))
                .orElse(null);
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new SkiffParameterMetaData(expectedTypes(), connection().presentation());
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
        set(position, () -> argument(position, value, calendar));
    }

    @Override
    void bindAs(int position, @Nullable Object value, int type, @Nullable Integer scale) throws SQLException {
        set(position, () -> {
            ParameterValue given = value instanceof java.util.Date && type == Types.TIMESTAMP_WITH_TIMEZONE
                    ? new Arguments(connection().zone()).of(value, JavaValues.INSTANT, null)
                    : argument(position, value, null);
            ParameterValue converted = new TargetTypes(connection().javaValues())
                    .toCode(given, type, () -> expectedTypes().get(position - 1));
            return scale == null ? converted : TargetTypes.toScale(converted, scale);
        });
    }

    @Override
    ParameterValue streamed(int position, InputStream bytes, long length) throws SQLException {
        byte[] head = StreamArguments.atMost(bytes, Math.min(length, LONGEST_BLOB_IN_HEAP + 1));
        if (head.length <= LONGEST_BLOB_IN_HEAP) {
            StreamArguments.checkWhole(head.length, length);
            return new ParameterValue(BinaryType.BYTES, new Bytes(head));
        }
        if (expectedTypes().get(position - 1) == SimpleType.BLOB) {
            return held(BlobSpool.of(
                    head,
                    bytes,
                    length,
                    connection().session().settings().task().tempDirectory()));
        }
        return new ParameterValue(
                BinaryType.BYTES,
                new Bytes(
                        StreamArguments.bytes(new SequenceInputStream(new ByteArrayInputStream(head), bytes), length)));
    }

    @Override
    void closed() throws SQLException {
        if (holdsBlobs) {
            connection().retireBlobs(this, List.of());
        }
    }

    /** A failure leaves the parameter without a value, so that its last one is not sent in the new one's place. */
    @Override
    void set(int position, SqlErrors.Work<ParameterValue> conversion) throws SQLException {
        Parameter parameter = parameter(position);
        parameter.clear();
        try {
            ParameterValue argument = conversion.run();
            parameter.set(argument.type(), argument.value());
        } catch (SkiffException e) {
            throw SqlErrors.of(e.code(), "Parameter " + position + ": " + e.getMessage(), e);
        } catch (RuntimeException e) {
            throw SqlErrors.of(ErrorCode.INVALID_CAST, "Parameter " + position + " cannot take the value: " + e, e);
        }
    }

    private ParameterValue argument(int position, @Nullable Object value, @Nullable Calendar calendar)
            throws SQLException {
        if (value instanceof InputStream bytes) {
            return streamed(position, bytes, StreamArguments.TO_THE_END);
        }
        DataType expected = Arguments.needsExpectedType(value) ? expectedTypes().get(position - 1) : SimpleType.NULL;
        if (value instanceof Blob blob && expected == SimpleType.BLOB && blob.length() > LONGEST_BLOB_IN_HEAP) {
            try (InputStream bytes = blob.getBinaryStream()) {
                return streamed(position, bytes, blob.length());
            } catch (IOException e) {
                throw StreamArguments.unreadable(e);
            }
        }
        return new Arguments(connection().zone()).of(value, expected, calendar);
    }

    private ParameterValue held(BlobValue.Range blob) {
        holdsBlobs = true;
        connection().blobs().hold(this, (BlobSpool) blob.source());
        return new ParameterValue(SimpleType.BLOB, blob);
    }

    private void retireUnboundBlobs() throws SQLException {
        if (holdsBlobs && batches.isEmpty()) {
            List<BlobSpool> bound = new ArrayList<>();
            for (Parameter parameter : parameters) {
                if (parameter.isSet() && parameter.argument().value() instanceof BlobValue.Range blob) {
                    bound.add((BlobSpool) blob.source());
                }
            }
            connection().retireBlobs(this, bound);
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

    boolean run(Expected expected) throws SQLException {
        checkBound();
        expectedTypes = null;
        List<ConstantVector> values = SqlErrors.guard(() -> Arrays.stream(parameters)
                .map(Parameter::argument)
                .map(ParameterValue::toVector)
                .toList());
        retireUnboundBlobs();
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

    private static SQLException takesNoText() {
        return SqlErrors.outOfOrder("A prepared statement runs only its own SQL; use a Statement for other text");
    }
}
