package dev.skiff.sql.transfer;

import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.read.ChainedReader;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads files as rows for a table. */
public final class FileImport {
    private FileImport() {}

    /**
     * The rows of the files that {@code place} names, which may be a glob, with exactly the given columns and their types.
     * A file's columns are matched by name; those that it lacks are NULL.
     */
    public static BatchReader open(String place, RowType table, Map<String, String> options, TaskContext context) {
        FileOptions parsed = FileOptions.parse(options);
        List<Path> files = LocalFiles.find(place);
        files.forEach(file ->
                context.tally().add(Tally.Counter.WORK_PLANNED, file.toFile().length()));
        return ChainedReader.of(files, file -> openFile(file, table, parsed, context));
    }

    private static BatchReader openFile(Path file, RowType table, FileOptions options, TaskContext context) {
        Spellings spellings = new Spellings(options);
        TextConversion conversion = new TextConversion(table, spellings, context);
        return switch (FileKind.of(file, options)) {
            case CSV ->
                conversion.reader(new CsvSource(
                        file, new CsvSniffer(file, options).shapeFor(table, spellings), table, options, context));
            case JSON_LINES -> conversion.reader(new JsonLinesSource(file, table, options, context));
            case PARQUET -> {
                ParquetFile parquet = ParquetFile.describe(file, context);

                yield new TypedConversion(parquet.readAll(context), parquet.columns(), file.toString(), table, context);
            }
            case ARROW_FILE, ARROW_STREAM -> openArrow(file, table, context);
        };
    }

    private static BatchReader openArrow(Path file, RowType table, TaskContext context) {
        InputStream input;
        try {
            input = LocalFiles.open(file, context.tally());
        } catch (IOException e) {
            throw LocalFiles.failure(file, e);
        }
        try {
            ArrowIpcReader arrow = new ArrowIpcReader(input, file.toString());
            BatchReader rows = new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    return arrow.next();
                }

                @Override
                public void close() {
                    LocalFiles.close(input, file);
                }
            };
            return new TypedConversion(rows, arrow.rowType(), file.toString(), table, context);
        } catch (RuntimeException e) {
            LocalFiles.close(input, file);
            throw e;
        }
    }
}
