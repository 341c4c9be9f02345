package dev.skiff.sql.transfer;

import dev.skiff.sql.function.Casts;
import dev.skiff.sql.function.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.read.ChainedReader;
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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
                    converted.add(assign(
                            targets.contains(i)
                                    ? batch.column(targets.indexOf(i))
                                    : ConstantVector.of(field.type(), null, batch.size()),
                            field));
                }
                rowsBefore += batch.size();
                return new Batch(converted, batch.size());
            }

            /** A failure of the whole column does not say which row it is about, so the rows are then tried singly. */
            private Vector assign(Vector values, Field field) {
                try {
                    return stored(values, field, context.settings().zone());
                } catch (SkiffException e) {
                    for (int row = 0; row < values.size() && e.code() != ErrorCode.TYPE_MISMATCH; row++) {
                        assignRow(values, row, field);
                    }
                    throw new SkiffException(e.code(), source + ": " + e.getMessage(), e);
                }
            }

            private void assignRow(Vector values, int row, Field field) {
                try {
                    stored(values.slice(row, 1), field, context.settings().zone());
                } catch (SkiffException e) {
                    String value = ValueText.quoted(
                            values.getObject(row),
                            values.type(),
                            context.settings().zone());
                    throw ColumnMatch.badValue(source + ", row " + (rowsBefore + row + 1), field, value, e);
                }
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private static Vector stored(Vector values, Field column, ZoneId zone) {
        if (values.mayHaveNulls()
                && ColumnMatch.needsValue(column)
                && IntStream.range(0, values.size()).anyMatch(values::isNull)) {
            throw ColumnMatch.missingValue();
        }
        return Casts.assign(values, column, zone);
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
