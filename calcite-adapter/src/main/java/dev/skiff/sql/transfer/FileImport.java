package dev.skiff.sql.transfer;

import dev.skiff.sql.function.Casts;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
        return concat(files, file -> openFile(file, table, parsed, context));
    }

    /** The rows of one file after another; each is opened only when it is reached. */
    static BatchReader concat(Iterable<Path> files, Function<Path, BatchReader> opener) {
        Iterator<Path> rest = files.iterator();
        return new BatchReader() {
            private BatchReader current = BatchReader.of(List.of());

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                while (batch == null && rest.hasNext()) {
                    current.close();
                    current = opener.apply(rest.next());
                    batch = current.next();
                }
                return batch;
            }

            @Override
            public void close() {
                current.close();
            }
        };
    }

    /**
     * Rows that already have types, rearranged and converted to the table's columns.
     *
     * @param source what messages call the rows
     */
    public static BatchReader adapt(
            BatchReader rows, RowType columns, String source, RowType table, TaskContext context) {
        List<Integer> targets = ColumnMatch.positions(table, columns.names(), source);
        if (targets.contains(-1)) {
            throw new SkiffException(ErrorCode.UNKNOWN_COLUMN, source + " has a column without a name");
        }
        return new BatchReader() {
            private long rowsBefore;

            @Override
            public @Nullable Batch next() {
                context.checkCancelled();
                Batch batch = rows.next();
                if (batch == null) {
                    return null;
                }
                List<Vector> converted = new ArrayList<>();
                for (int i = 0; i < table.size(); i++) {
                    Field field = table.field(i);
                    converted.add(
                            targets.contains(i)
                                    ? assign(batch.column(targets.indexOf(i)), field)
                                    : ConstantVector.of(field.type(), null, batch.size()));
                }
                rowsBefore += batch.size();
                return new Batch(converted, batch.size());
            }

            private Vector assign(Vector values, Field field) {
                try {
                    return Casts.assign(values, field, context.settings().zone());
                } catch (SkiffException e) {
                    throw new SkiffException(
                            e.code(),
                            source + ", in the rows " + (rowsBefore + 1) + " to " + (rowsBefore + values.size()) + ": "
                                    + e.getMessage(),
                            e);
                }
            }

            @Override
            public void close() {
                rows.close();
            }
        };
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
                ColumnMatch.positions(table, parquet.columns().names(), file.toString());
                yield adapt(parquet.readAll(context), parquet.columns(), file.toString(), table, context);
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
            return adapt(rows, arrow.rowType(), file.toString(), table, context);
        } catch (RuntimeException e) {
            LocalFiles.close(input, file);
            throw e;
        }
    }
}
