package dev.skiff.storage.table.load;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormat;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.Bookkeeping;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that only grow in number, in Parquet files that never change. New rows are written together with the files before them
 * that are not much larger. So n rows lie in about log n files, and each has been written about as often.
 *
 * @param segments the oldest first
 */
record RowLog(FileIo io, RowType columns, List<Segment> segments) {
    private static final FileFormat.Compression COMPRESSION = new FileFormat.Compression("zstd", 1);

    /** A file of this many rows is not written again. */
    private static final long FULL_ROWS = 250_000;

    record Segment(Location file, long size, long rows) {}

    long rowCount() {
        return segments.stream().mapToLong(Segment::rows).sum();
    }

    BatchReader read(TaskContext context) {
        return ChainedReader.of(segments, segment -> read(segment, context));
    }

    /** The log with so many more rows, in a file that the transaction is to commit. */
    RowLog append(BatchReader rows, long count, Bookkeeping books, TaskContext context) {
        if (count == 0) {
            return this;
        }
        int kept = segments.size();
        long total = count;
        while (kept > 0 && segments.get(kept - 1).rows() < Math.min(FULL_ROWS, 2 * total)) {
            total += segments.get(--kept).rows();
        }
        Location file = books.newFile();
        try (DataFileWriter writer = format().create(books.io(), file, columns, COMPRESSION, context);
                BatchReader older =
                        with(segments.subList(kept, segments.size())).read(context)) {
            for (BatchReader part : List.of(older, rows)) {
                for (Batch batch = part.next(); batch != null; batch = part.next()) {
                    writer.write(batch);
                }
            }
            return with(
                    Stream.concat(segments.stream().limit(kept), Stream.of(new Segment(file, writer.finish(), total)))
                            .toList());
        }
    }

    /** Without the oldest files, as far as so many rows are left. */
    RowLog keeping(long rows) {
        int first = 0;
        for (long left = rowCount();
                first < segments.size() && left - segments.get(first).rows() >= rows;
                first++) {
            left -= segments.get(first).rows();
        }
        return with(segments.subList(first, segments.size()));
    }

    private RowLog with(List<Segment> others) {
        return new RowLog(io, columns, others);
    }

    private BatchReader read(Segment segment, TaskContext context) {
        DataFileReader file = format().open(io, segment.file(), segment.size(), context);
        return new BatchReader() {
            private @Nullable List<ColumnReader> readers;
            private long position;

            @Override
            public @Nullable Batch next() {
                context.checkCancelled();
                if (readers == null) {
                    readers = file.columns(columns.fields(), List.of(new RowRange(0, file.rowCount())));
                }
                long start = position;
                int count = (int) Math.min(context.batchSize(), file.rowCount() - start);
                position += count;
                return count == 0
                        ? null
                        : new Batch(
                                readers.stream()
                                        .map(column -> column.read(start, count))
                                        .toList(),
                                count);
            }

            @Override
            public void close() {
                file.close();
            }
        };
    }

    private static FileFormat format() {
        return FileFormats.named("parquet", Map.of());
    }
}
