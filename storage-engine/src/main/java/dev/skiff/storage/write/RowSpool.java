package dev.skiff.storage.write;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that wait in a temporary file, which closing deletes. */
public final class RowSpool implements AutoCloseable {
    /** Small row groups and pages, since a merge reads many spools at once. */
    private static final Map<String, String> SMALL_BLOCKS =
            Map.of("parquet.block.size", "4194304", "parquet.page.size", "65536");

    private final ScratchFile io;
    private final FileFormat format = FileFormats.named("parquet", SMALL_BLOCKS);
    private final RowType columns;
    private final Location file;
    private final TaskContext context;
    private long size;

    private RowSpool(RowType columns, TaskContext context) {
        this.columns = columns;
        this.context = context;
        this.io = new ScratchFile(context.settings().tempDirectory());
        this.file = io.location();
    }

    /** Writes all the rows, and closes their reader. */
    public static RowSpool of(RowType columns, BatchReader rows, TaskContext context) {
        RowSpool spool = new RowSpool(columns, context);
        try (rows;
                DataFileWriter writer = spool.format.create(
                        spool.io, spool.file, columns, new FileFormat.Compression("zstd", 1), context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                context.checkCancelled();
                writer.write(batch);
            }
            spool.size = writer.finish();
        } catch (RuntimeException | Error e) {
            spool.close();
            throw e;
        }
        context.tally().add(Tally.Counter.BYTES_SPILLED, spool.size);
        return spool;
    }

    public BatchReader read() {
        DataFileReader reader = format.open(io, file, size, context);
        long rowCount = reader.rowCount();
        List<ColumnReader> readers = reader.columns(columns.fields(), List.of(new RowRange(0, rowCount)));
        return new BatchReader() {
            private long position;

            @Override
            public @Nullable Batch next() {
                long first = position;
                int count = (int) Math.min(context.batchSize(), rowCount - first);
                position += count;
                return count == 0
                        ? null
                        : new Batch(
                                readers.stream()
                                        .map(column -> column.read(first, count))
                                        .toList(),
                                count);
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    @Override
    public void close() {
        io.delete(file);
    }
}
