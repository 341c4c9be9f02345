package dev.skiff.sql.transfer;

import dev.skiff.sql.function.Casts;
import dev.skiff.sql.function.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows that already have types, rearranged and converted to a table's columns. A value that does not fit is named with its row. */
public final class TypedConversion implements BatchReader {
    private final BatchReader rows;
    private final String source;
    private final RowType table;
    private final TaskContext context;
    private final List<Integer> targets;
    private long rowsBefore;

    /** The source is what messages call the rows. */
    public TypedConversion(BatchReader rows, RowType columns, String source, RowType table, TaskContext context) {
        this.rows = rows;
        this.source = source;
        this.table = table;
        this.context = context;
        try {
            targets = ColumnMatch.positions(table, columns.names(), source);
            if (targets.contains(-1)) {
                throw new SkiffException(ErrorCode.UNKNOWN_COLUMN, source + " has a column without a name");
            }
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
        for (int i = 0; i < table.size(); i++) {
            Field column = table.field(i);
            int given = targets.indexOf(i);
            converted.add(convert(
                    given < 0 ? ConstantVector.of(column.type(), null, batch.size()) : batch.column(given), column));
        }
        rowsBefore += batch.size();
        return new Batch(converted, batch.size());
    }

    @Override
    public void close() {
        rows.close();
    }

    /** A failure of the whole column does not say which row it is about, so the rows are then tried singly. */
    private Vector convert(Vector values, Field column) {
        try {
            return assign(values, column);
        } catch (SkiffException e) {
            for (int row = 0; row < values.size() && e.code() != ErrorCode.TYPE_MISMATCH; row++) {
                check(values, row, column);
            }
            throw new SkiffException(e.code(), source + ": " + e.getMessage(), e);
        }
    }

    private void check(Vector values, int row, Field column) {
        try {
            assign(values.slice(row, 1), column);
        } catch (SkiffException e) {
            String value = ValueText.quoted(
                    values.getObject(row), values.type(), context.settings().zone());
            throw BadValues.at(source + ", row " + (rowsBefore + row + 1), column, value, e);
        }
    }

    private Vector assign(Vector values, Field column) {
        if (values.mayHaveNulls()
                && BadValues.refusesNull(column)
                && IntStream.range(0, values.size()).anyMatch(values::isNull)) {
            throw BadValues.missing();
        }
        return Casts.assign(values, column, context.settings().zone());
    }
}
