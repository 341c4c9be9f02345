package dev.skiff.sql.adapter;

import dev.skiff.sql.command.dml.RowChanges;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.core.TableModify.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Hands Calcite's rows to the driver's write path. A row has a value for each of the columns, and in an UPDATE or DELETE
 * the {@link OldRow} after them.
 *
 * @param columns the positions in the table of the columns that get values
 */
record Write(SkiffTable table, Operation operation, List<Integer> columns) {
    /** Commits the change, and returns the number of rows. */
    long run(DataContext run, Supplier<Enumerable<Object[]>> source) {
        return table.mount().write(run, execution -> {
            RowChanges changes = new RowChanges(execution, new QualifiedName(execution.database(), table.name()));
            table.checkColumns(changes.columns());
            if (changes.columns().size() != table.columns().size()) {
                throw table.changed();
            }
            Supplier<BatchReader> rows = () -> batches(source.get().enumerator(), execution.context());
            return switch (operation) {
                case INSERT -> changes.insert(rows);
                case UPDATE -> changes.update(columns, rows);
                case DELETE -> changes.delete(rows);
                case MERGE ->
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED, "MERGE is not supported in Calcite; run it through jdbc:paimon:");
            };
        });
    }

    private BatchReader batches(Enumerator<Object[]> source, TaskContext context) {
        return new BatchReader() {
            private boolean more = true;

            @Override
            public @Nullable Batch next() {
                List<Object[]> rows = new ArrayList<>();
                while (more && rows.size() < context.batchSize()) {
                    more = source.moveNext();
                    if (more) {
                        rows.add(source.current());
                    }
                }
                // A source that is cancelled may just end, and its rows so far must not be committed.
                context.checkCancelled();
                return rows.isEmpty() ? null : batch(rows);
            }

            @Override
            public void close() {
                source.close();
            }
        };
    }

    /** The old rows' columns come first. */
    private Batch batch(List<Object[]> rows) {
        List<Vector> vectors = new ArrayList<>();
        if (operation != Operation.INSERT) {
            List<OldRow> old =
                    rows.stream().map(row -> (OldRow) row[columns.size()]).toList();
            for (DataType type : old.get(0).batch().types()) {
                VectorBuilder values = VectorBuilder.of(type, rows.size());
                old.forEach(each -> values.appendRow(each.batch().column(vectors.size()), each.row()));
                vectors.add(values.build());
            }
        }
        for (int i = 0; i < columns.size(); i++) {
            Field column = table.columns().field(columns.get(i));
            VectorBuilder values = VectorBuilder.of(FromCalcite.roomyType(column.type()), rows.size());
            for (Object[] row : rows) {
                values.appendObject(FromCalcite.convert(row[i], values.type(), column.name()));
            }
            vectors.add(values.build());
        }
        return new Batch(vectors, rows.size());
    }
}
