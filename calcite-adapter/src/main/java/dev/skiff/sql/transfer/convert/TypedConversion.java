package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that already have types, rearranged and converted to a table's columns. A value that does not fit is named with its row. */
public final class TypedConversion implements BatchReader {
    private final BatchReader rows;
    private final String source;
    private final Destination destination;
    private final Map<Integer, String> folderValues;
    private final BadRows badRows;
    private final TaskContext context;
    private final List<Integer> targets;
    private long rowsBefore;

    /** The source is what messages call the rows. */
    public TypedConversion(BatchReader rows, RowType columns, String source, RowType table, TaskContext context) {
        this(
                rows,
                columns,
                source,
                Destination.of(table, FileOptions.parse(Map.of(), FileOption.Use.LOAD), context),
                Map.of(),
                BadRows.REFUSE,
                context);
    }

    public TypedConversion(
            BatchReader rows,
            RowType columns,
            String source,
            Destination destination,
            Map<Integer, String> folderValues,
            BadRows badRows,
            TaskContext context) {
        this.rows = rows;
        this.source = source;
        this.destination = destination;
        this.folderValues = folderValues;
        this.badRows = badRows;
        this.context = context;
        try {
            targets = ColumnMatch.allPositions(destination.table(), columns.names(), source, destination.options());
        } catch (SkiffException e) {
            rows.close();
            throw e;
        }
    }

    @Override
    public @Nullable Batch next() {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            context.checkCancelled();
            Batch converted = destination.convert(new Numbered(batch), badRows).batch();
            rowsBefore += batch.size();
            if (converted.size() > 0) {
                return converted;
            }
        }
        return null;
    }

    @Override
    public void close() {
        rows.close();
    }

    /** The current batch, by the table's columns. */
    private final class Numbered implements Destination.Rows {
        private final Batch batch;

        Numbered(Batch batch) {
            this.batch = batch;
        }

        @Override
        public int size() {
            return batch.size();
        }

        @Override
        public Vector column(int position) {
            int given = targets.indexOf(position);
            return given >= 0
                    ? batch.column(given)
                    : ConstantVector.of(StringType.STRING, folderValues.get(position), batch.size());
        }

        @Override
        public BadRow bad(int row, String column, String cause, SkiffException fault) {
            long number = rowsBefore + row + 1;
            SkiffException refusal = Destination.refusal(source + ", row " + number, column, cause, fault);
            return new BadRow(number, column, cause, null, refusal);
        }
    }
}
