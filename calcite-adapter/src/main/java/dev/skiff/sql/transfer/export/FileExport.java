package dev.skiff.sql.transfer.export;

import dev.skiff.sql.function.json.JsonText;
import dev.skiff.sql.transfer.FileKind;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.TypedConversion;
import dev.skiff.sql.transfer.csv.CsvExport;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.format.arrow.ArrowIpcWriter;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BlobSizes;
import dev.skiff.storage.vector.PlainValues;
import java.io.BufferedWriter;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;

/** Writes rows to a file, which appears whole or not at all. */
public final class FileExport {
    /** What a store's client holds of an upload. */
    private static final long UPLOAD_BYTES = 8 << 20;

    private final UserFile file;
    private final RowType columns;
    private final ExportFormat format;
    private final FileOptions options;
    private final TaskContext context;
    private long rowCount;

    FileExport(UserFile file, RowType columns, ExportFormat format, TaskContext context) {
        this.file = file;
        this.columns = columns;
        this.format = format;
        this.options = format.options();
        this.context = context;
    }

    /** Writes the rows, over any file of that name, and returns their number. The caller closes the rows. */
    public static long write(
            UserFile file, RowType columns, BatchReader rows, ExportFormat format, TaskContext context) {
        checkTarget(file);
        checkColumns(file, columns, format);
        FileExport export = new FileExport(file, columns, format, context);
        file.io().writeWhole(file.location(), stored -> export.writeTo(stored, rows));
        return export.rowCount;
    }

    /** Writes the file in place, for a folder that nobody sees yet, and returns the number of rows. */
    long create(BatchReader rows) {
        try (OutputStream stored = file.io().create(file.location())) {
            writeTo(stored, rows);
            return rowCount;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    static void checkColumns(UserFile target, RowType columns, ExportFormat format) {
        for (String name : columns.names()) {
            if (format.kind() != FileKind.CSV
                    && columns.names().indexOf(name) != columns.names().lastIndexOf(name)) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Cannot write " + target + ": two columns are named '" + name + "'; rename one with AS");
            }
        }
        if (format.kind() == FileKind.PARQUET) {
            FileFormats.named("parquet", Map.of()).checkCanWrite(PlainValues.typeOf(columns), format.pages());
        }
    }

    private static void checkTarget(UserFile file) {
        Location target = file.location();
        boolean isOdd = target.isRemote()
                ? file.io().status(target).filter(FileStatus::isDirectory).isPresent()
                : Files.exists(Path.of(target.path())) && !Files.isRegularFile(Path.of(target.path()));
        if (isOdd) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "Cannot write " + file + ": it is not an ordinary file");
        }
        // An object store has no folders to make first.
        if (file.io().movesAtOnce(target) && !file.io().exists(target.parent())) {
            throw new SkiffException(
                    ErrorCode.FILE_NOT_FOUND, "Cannot write " + file + ": there is no folder " + target.parent());
        }
    }

    private void writeTo(OutputStream stored, BatchReader rows) {
        BatchReader counted = () -> {
            Batch batch = rows.next();
            rowCount += batch == null ? 0 : batch.size();
            return batch;
        };
        OutputStream out = new KeptOpen(stored);
        try {
            if (format.kind() == FileKind.PARQUET) {
                writeParquet(counted, out);
            } else {
                writeStream(format.kind(), counted, out);
            }
        } catch (IOException e) {
            throw failure(e);
        } catch (UncheckedIOException e) {
            throw failure(Objects.requireNonNull(e.getCause()));
        }
    }

    private void writeParquet(BatchReader given, OutputStream out) {
        FileIo opened = new ForwardingFileIo() {
            @Override
            public OutputStream create(Location location) {
                return out;
            }

            @Override
            protected FileIo next(Location location) {
                return file.io();
            }
        };
        // The writer is the tables' own, so the file takes only what a table would keep whole.
        RowType plain = PlainValues.typeOf(columns);
        BatchReader rows =
                new TypedConversion(asPlain(BlobSizes.inPieces(given)), plain, "Cannot write " + file, plain, context);
        try (DataFileWriter writer = FileFormats.named("parquet", Map.of())
                .create(opened, file.location(), plain, format.pages(), context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                writer.write(batch);
            }
            writer.finish();
        }
    }

    private BatchReader asPlain(BatchReader rows) {
        return () -> {
            Batch batch = rows.next();
            return batch == null
                    ? null
                    : new Batch(
                            batch.columns().stream()
                                    .map(column -> PlainValues.of(
                                            column, context.settings().zone()))
                                    .toList(),
                            batch.size());
        };
    }

    private void writeStream(FileKind kind, BatchReader rows, OutputStream stored) throws IOException {
        try (MemoryPool.Reservation upload = context.memory().newReservation();
                OutputStream out = format.codec().compress(stored)) {
            upload.resize(file.location().isRemote() ? UPLOAD_BYTES : 0);
            switch (kind) {
                case ARROW_FILE -> ArrowIpcWriter.writeFile(columns, rows, out);
                case ARROW_STREAM -> ArrowIpcWriter.writeStream(columns, rows, out);
                default ->
                    writeText(
                            kind,
                            rows,
                            new BufferedWriter(new OutputStreamWriter(
                                    out, options.encoding().newEncoder())));
            }
        }
    }

    private void writeText(FileKind kind, BatchReader rows, Writer out) throws IOException {
        ZoneId zone = context.settings().zone();
        if (kind == FileKind.CSV) {
            boolean isTabbed = FileKind.extension(file).equals("tsv");
            CsvExport.write(
                    columns,
                    rows,
                    out,
                    Objects.requireNonNullElse(options.delimiter(), isTabbed ? '\t' : ','),
                    options,
                    zone);
        } else {
            DataType written = format.times().typeOf(columns);
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    out.append(JsonText.of(format.times().apply(batch.row(row), zone), written, zone))
                            .append('\n');
                }
            }
        }
        out.flush();
    }

    private SkiffException failure(IOException cause) {
        if (Interrupts.caused(cause)) {
            return Interrupts.cancelled(file.location(), cause);
        }
        String reason = cause instanceof CharacterCodingException
                ? "a value has a character that the 'encoding' " + options.encoding() + " lacks"
                : cause.toString();
        return new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + reason, cause);
    }

    /** Writers close their stream after a failure too, which in a store would publish what there is. */
    private static final class KeptOpen extends FilterOutputStream {
        KeptOpen(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }
}
