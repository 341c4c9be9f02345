package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of {@code addBatch}, kept as one vector for each parameter. A vector has one type, so a value that its
 * column's type cannot hold as it is starts a new batch.
 */
final class ArgumentBatches {
    private static final int MAX_ROWS = 16_384;
    private static final int FIRST_CAPACITY = 16;
    private static final int SLACK_DIVISOR = 16;

    /** A statement may stay open long after its last batch. */
    private static final int MOST_BYTES_AHEAD = 1 << 20;

    private final List<Batch> finished = new ArrayList<>();
    private final VectorBuilder[] columns;
    private int rows;

    ArgumentBatches(int parameterCount) {
        columns = new VectorBuilder[parameterCount];
        clear();
    }

    /**
     * Adds a row, whole or not at all. If the heap is full, all rows are dropped to make room.
     *
     * @param expected gives the types that the statement will convert its values to, which takes planning
     */
    void add(Parameter[] row, SqlErrors.Work<List<DataType>> expected) throws SQLException {
        try {
            append(row, expected);
        } catch (RuntimeException e) {
            // Some columns have taken their value, which must not become part of the next row.
            finishBatch();
            forgetTypes();
            throw SqlErrors.translate(e instanceof ArithmeticException ? ParameterValue.outOfRange(e) : e);
        } catch (OutOfMemoryError e) {
            clear();
            throw SqlErrors.of(
                    ErrorCode.OUT_OF_MEMORY,
                    "The Java heap is full, so all rows of the batch were dropped; call executeBatch more often, or raise -Xmx",
                    e);
        }
    }

    void clear() {
        finished.clear();
        Arrays.fill(columns, null);
        rows = 0;
        forgetTypes();
    }

    boolean isEmpty() {
        return rows == 0 && finished.isEmpty();
    }

    private void forgetTypes() {
        Arrays.setAll(columns, i -> VectorBuilder.of(SimpleType.NULL, FIRST_CAPACITY));
    }

    private void append(Parameter[] row, SqlErrors.Work<List<DataType>> expected) throws SQLException {
        for (int i = 0; i < columns.length; i++) {
            DataType held = columns[i].type();
            if (!row[i].hasType(held) && !accepts(held, row[i].argument(), i, expected)) {
                retype(i, row[i].type());
            }
        }
        for (int i = 0; i < columns.length; i++) {
            row[i].appendTo(columns[i]);
        }
        if (++rows == MAX_ROWS) {
            finishBatch();
        }
    }

    /** Returns all the rows, and starts afresh. */
    List<Batch> drain() {
        finishBatch();
        List<Batch> all = List.copyOf(finished);
        finished.clear();
        return all;
    }

    private static boolean accepts(
            DataType held, ParameterValue argument, int column, SqlErrors.Work<List<DataType>> expected)
            throws SQLException {
        if (argument.value() == null) {
            return true;
        }
        // Trailing zeros change a decimal's text but not its value.
        if (held instanceof DecimalType decimal && argument.value() instanceof BigDecimal number) {
            return expected.run().get(column).kind().isNumeric()
                    && number.scale() <= decimal.scale()
                    && number.precision() - number.scale() <= decimal.precision() - decimal.scale();
        }
        return held instanceof TimestampType timestamp
                && held.kind() == argument.type().kind()
                && timestamp.precision() == TimestampType.MAX_PRECISION;
    }

    private void retype(int column, DataType type) {
        if (columns[column].type() != SimpleType.NULL) {
            finishBatch();
        }
        columns[column] = VectorBuilder.of(type, FIRST_CAPACITY);
        for (int row = 0; row < rows; row++) {
            columns[column].appendNull();
        }
    }

    /** With room for a batch like the last one, since growing an array copies it. */
    private static VectorBuilder builderLike(Vector last) {
        if (last instanceof BytesVector text) {
            int used = Math.min(text.end(text.size() - 1), MOST_BYTES_AHEAD);
            return new BytesVector.Builder(last.type(), last.size(), used + used / SLACK_DIVISOR);
        }
        return VectorBuilder.of(last.type(), last.size());
    }

    private void finishBatch() {
        if (rows > 0) {
            Batch batch = new Batch(
                    Arrays.stream(columns)
                            .<Vector>map(VectorBuilder::build)
                            .map(values -> values.size() == rows ? values : values.slice(0, rows))
                            .toList(),
                    rows);
            finished.add(batch);
            Arrays.setAll(columns, i -> builderLike(batch.column(i)));
            rows = 0;
        }
    }
}
