package dev.skiff.sql.transfer;

import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.TextConversion;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.convert.TypedConversion;
import dev.skiff.sql.transfer.csv.CsvReview;
import dev.skiff.sql.transfer.csv.CsvShape;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.sql.transfer.csv.CsvSource;
import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads files as rows for a table. */
public final class FileImport {
    private final List<UserFile> files;
    private final FileOptions options;
    private final TaskContext context;

    /** The place names a file, or is a glob. */
    public FileImport(FileIo io, String place, Map<String, String> options, TaskContext context) {
        this.options = FileOptions.parse(options, FileOption.Use.LOAD);
        this.context = context;
        files = FileSearch.find(io, place);
        this.options.checkApplyTo(files);
    }

    /** The named columns of the table, and after them those that the files' folders have values for. */
    public List<String> withFolderColumns(List<String> names, RowType table) {
        Set<Integer> taken = new HashSet<>();
        names.forEach(name -> taken.add(ColumnMatch.find(table, name)));
        List<String> all = new ArrayList<>(names);
        for (UserFile file : files) {
            for (int column : FolderValues.forColumns(file, table, options).keySet()) {
                if (taken.add(column)) {
                    all.add(table.field(column).name());
                }
            }
        }
        return all;
    }

    /**
     * The rows, with exactly the given columns and their types. A file's columns are matched by name; those that it lacks
     * come from its folders, or are NULL.
     */
    public BatchReader open(RowType table) {
        files.forEach(file -> context.tally().add(Tally.Counter.WORK_PLANNED, file.size()));
        warnOfUnusedFolders(table);
        Destination destination = Destination.of(table, options, context);
        return ChainedReader.of(files, file -> openFile(file, destination));
    }

    /** A folder that all the files share tells no rows apart. */
    private void warnOfUnusedFolders(RowType table) {
        FolderValues.of(files.get(0)).forEach((name, value) -> {
            if (ColumnMatch.find(table, name) < 0
                    && files.stream()
                            .anyMatch(
                                    file -> !value.equals(FolderValues.of(file).get(name)))) {
                context.warn("The table has no column '" + name + "', so the values of folders such as " + name + "="
                        + value + " are not loaded");
            }
        });
    }

    private BatchReader openFile(UserFile file, Destination destination) {
        RowType table = destination.table();
        Map<Integer, String> folderValues = FolderValues.forColumns(file, table, options);
        return switch (FileKind.of(file, options)) {
            case CSV -> {
                CsvShape shape = new CsvSniffer(file, options).shapeFor(table, folderValues.keySet());
                CsvSource source = new CsvSource(file, shape, table, folderValues, options, context);
                yield new TextConversion(
                        source, new CsvReview(shape, table, options, context), destination.columns(), context);
            }
            case JSON_LINES ->
                new TextConversion(
                        new JsonLinesSource(file, table, folderValues, options, context),
                        TextRows.Review.NONE,
                        destination.columns(),
                        context);
            case PARQUET -> {
                ParquetFile parquet = ParquetFile.describe(file, context);
                yield new TypedConversion(
                        parquet.readAll(context),
                        parquet.columns(),
                        file.toString(),
                        destination,
                        folderValues,
                        context);
            }
            case ARROW_FILE, ARROW_STREAM -> openArrow(file, destination, folderValues);
        };
    }

    private BatchReader openArrow(UserFile file, Destination destination, Map<Integer, String> folderValues) {
        InputStream input = FileContent.open(file, context);
        try {
            ArrowIpcReader arrow = new ArrowIpcReader(input, file.toString());
            BatchReader rows = new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    return arrow.next();
                }

                @Override
                public void close() {
                    FileContent.close(input, file);
                }
            };
            return new TypedConversion(rows, arrow.rowType(), file.toString(), destination, folderValues, context);
        } catch (RuntimeException e) {
            FileContent.close(input, file);
            throw e;
        }
    }
}
