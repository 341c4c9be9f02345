package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams one query's rows, with NULL for the columns that it does not select. Wide rows are fetched fewer at a time. */
final class SourceRows implements BatchReader {
    private static final int FIRST_FETCH = 4;
    private static final int FETCH_GROWTH = 4;
    private static final long BATCH_BYTES = 2 << 20;

    private final SourceLogin login;
    private final SourceTable table;
    private final String sql;
    private final List<Integer> selected;
    private final long limit;
    private final int batchSize;
    private final SourceConnection source;
    private final MemoryPool.Reservation memory;

    private @Nullable ResultSet rows;
    private int fetchSize = FIRST_FETCH;
    private boolean ended;

    SourceRows(
            SourceLogin login, SourceTable table, String sql, List<Integer> selected, long limit, TaskContext context) {
        this.login = login;
        this.table = table;
        this.sql = sql;
        this.selected = selected;
        this.limit = limit;
        batchSize = context.batchSize();
        source = new SourceConnection(login, context.cancellation());
        memory = context.memory().newReservation();
        // One batch here, and its rows in the driver.
        memory.resize(2 * BATCH_BYTES);
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = ended ? null : source.call(this::read);
        if (ended) {
            close();
        }
        return batch == null || batch.size() == 0 ? null : batch;
    }

    @Override
    public void close() {
        ended = true;
        source.close();
        memory.close();
    }

    private Batch read() throws SQLException {
        ResultSet result = rows == null ? source.query(sql, fetchSize, limit) : rows;
        rows = result;
        List<VectorBuilder> builders = selected.stream()
                .map(position -> VectorBuilder.of(table.columns().get(position).type(), fetchSize))
                .toList();
        int count = 0;
        long bytes = 0;
        while (count < fetchSize && (count == 0 || bytes < BATCH_BYTES)) {
            if (!source.next(result)) {
                ended = true;
                break;
            }
            count++;
            bytes = 0;
            for (int i = 0; i < builders.size(); i++) {
                builders.get(i).appendObject(value(result, i));
                bytes += builders.get(i).retainedBytes();
            }
        }
        if (!ended) {
            long fitting = Math.max(1, count * BATCH_BYTES / Math.max(1, 2 * bytes));
            fetchSize = (int) Math.min(fitting, Math.min(batchSize, (long) FETCH_GROWTH * fetchSize));
            source.fetch(result, fetchSize);
        }
        List<Vector> columns = new ArrayList<>(
                Collections.nCopies(table.columns().size(), ConstantVector.of(SimpleType.NULL, null, count)));
        for (int i = 0; i < builders.size(); i++) {
            columns.set(selected.get(i), builders.get(i).build());
        }
        return new Batch(columns, count);
    }

    private @Nullable Object value(ResultSet result, int index) {
        Field field = table.rowType().field(selected.get(index));
        try {
            return table.columns().get(field.id()).getter().get(result, index + 1);
        } catch (SQLException | ArithmeticException | NumberFormatException | DateTimeException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_CAST,
                    "read_jdbc cannot read the column '" + field.name() + "' as " + field.type() + " without loss: "
                            + login.withoutSecrets(String.valueOf(e.getMessage()))
                            + ". Give it a query that casts, rounds or replaces such values");
        }
    }
}
