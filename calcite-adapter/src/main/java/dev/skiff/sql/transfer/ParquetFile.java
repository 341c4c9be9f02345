package dev.skiff.sql.transfer;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.parquet.ParquetFormat;
import dev.skiff.storage.format.parquet.read.ParquetReader;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Parquet file that belongs to no table. */
public record ParquetFile(UserFile stored, RowType columns, long rowCount) {

    public static ParquetFile describe(UserFile file, TaskContext context) {
        try (ParquetReader reader = ParquetFormat.openExternal(file.io(), file.location(), file.size(), context)) {
            return new ParquetFile(file, reader.rowType(), reader.rowCount());
        }
    }

    BatchReader readAll(TaskContext context) {
        return read(columns.fields(), new RowRange(0, rowCount), Predicate.always(), context);
    }

    /** As if all rows took the same room. */
    public long bytesOf(RowRange rows) {
        return bytesBefore(rows.end()) - bytesBefore(rows.start());
    }

    private long bytesBefore(long row) {
        return row == rowCount ? stored.size() : (long) ((double) stored.size() * row / rowCount);
    }

    /** The given columns of those rows in the range that may match. */
    public BatchReader read(List<Field> wanted, RowRange range, Predicate predicate, TaskContext context) {
        DataFileReader file = ParquetFormat.openExternal(stored.io(), stored.location(), stored.size(), context);
        try {
            List<RowRange> candidates = file.candidateRows(predicate).stream()
                    .map(rows -> new RowRange(Math.max(rows.start(), range.start()), Math.min(rows.end(), range.end())))
                    .filter(rows -> rows.length() > 0)
                    .toList();
            List<ColumnReader> readers = file.columns(wanted, candidates);
            context.tally()
                    .countFileBytes(bytesOf(range)
                            - candidates.stream().mapToLong(this::bytesOf).sum());
            Deque<RowRange> rest = new ArrayDeque<>(candidates);
            return new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    context.checkCancelled();
                    RowRange rows = rest.pollFirst();
                    if (rows == null) {
                        return null;
                    }
                    int count = (int) Math.min(rows.length(), context.batchSize());
                    if (count < rows.length()) {
                        rest.addFirst(new RowRange(rows.start() + count, rows.end()));
                    }
                    context.tally().countFileBytes(bytesOf(new RowRange(rows.start(), rows.start() + count)));
                    return new Batch(
                            readers.stream()
                                    .map(reader -> reader.read(rows.start(), count))
                                    .toList(),
                            count);
                }

                @Override
                public void close() {
                    file.close();
                }
            };
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }
}
