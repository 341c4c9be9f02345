package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Batches;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Writes changes that another engine has worked out. Old rows are as the table gives them to a statement that changes
 * it. Each method opens its rows only once the write has begun, and returns their number.
 */
public final class RowChanges {
    private final TargetTable table;

    public RowChanges(Execution execution, QualifiedName name) {
        table = new TargetTable(execution, new Target(name));
    }

    public RowType columns() {
        return table.columns();
    }

    /** The rows have a value for each column. */
    public long insert(Supplier<BatchReader> rows) {
        return write(
                false,
                rows,
                (writer, batch) -> writer.insert(
                        table.with(table.emptyRows(batch.size()), table.allPositions(), batch.columns())));
    }

    public long delete(Supplier<BatchReader> oldRows) {
        return write(true, oldRows, TableWriter::delete);
    }

    /** Each old row is followed by its new values for the columns at the positions. */
    public long update(List<Integer> positions, Supplier<BatchReader> rows) {
        return write(
                true,
                rows,
                (writer, batch) -> Update.apply(table, writer, AssignedParts.columns(table, positions), batch));
    }

    private long write(boolean changesStoredRows, Supplier<BatchReader> rows, BiConsumer<TableWriter, Batch> change) {
        return table.write(writer -> {
                    if (changesStoredRows) {
                        writer.expectChanges();
                    }
                    return Batches.forEach(rows.get(), batch -> change.accept(writer, batch));
                })
                .rows();
    }
}
