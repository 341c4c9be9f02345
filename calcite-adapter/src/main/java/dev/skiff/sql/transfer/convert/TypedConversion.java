package dev.skiff.sql.transfer.convert;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that already have types, rearranged and converted to a table's columns. A value that does not fit is named with its row. */
public final class TypedConversion implements BatchReader {
    private final BatchReader rows;
    private final String source;
    private final Destination destination;
    private final Map<Integer, String> folderValues;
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
                context);
    }

    public TypedConversion(
            BatchReader rows,
            RowType columns,
            String source,
            Destination destination,
            Map<Integer, String> folderValues,
            TaskContext context) {
        this.rows = rows;
        this.source = source;
        this.destination = destination;
        this.folderValues = folderValues;
        this.context = context;
        try {
            targets = ColumnMatch.allPositions(destination.table(), columns.names(), source);
        } catch (SkiffException e) {
            rows.close();
            throw e;
        }
    }

    @Override
    public @Nullable Batch next() {
        context.checkCancelled();
        Batch batch = rows.next();
        if (batch == null) {
            return null;
        }
        List<Vector> converted = new ArrayList<>();
        for (ColumnConversion column : destination.columns()) {
            converted.add(column.convert(
                    valuesFor(converted.size(), batch), row -> source + ", row " + (rowsBefore + row + 1)));
        }
        rowsBefore += batch.size();
        return new Batch(converted, batch.size());
    }

    @Override
    public void close() {
        rows.close();
    }

    private Vector valuesFor(int column, Batch batch) {
        int given = targets.indexOf(column);
        if (given >= 0) {
            return batch.column(given);
        }
        return ConstantVector.of(StringType.STRING, folderValues.get(column), batch.size());
    }
}
