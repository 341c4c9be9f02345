package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of a text file, converted to a table's columns. A value that does not fit is named with its line. */
public final class TextConversion implements BatchReader {
    private final ParseAhead<Batch> batches;

    public TextConversion(
            TextRows.Source source, TextRows.Review review, List<ColumnConversion> columns, TaskContext context) {
        batches = new ParseAhead<>(source, review, rows -> convert(rows, columns), context);
    }

    @Override
    public @Nullable Batch next() {
        return batches.next();
    }

    @Override
    public void close() {
        batches.close();
    }

    private static Batch convert(TextRows rows, List<ColumnConversion> columns) {
        return new Batch(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).convert(rows.column(i), rows::place))
                        .toList(),
                rows.size());
    }
}
