package dev.skiff.sql.transfer;

import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.TypedConversion;
import dev.skiff.sql.transfer.convert.Widening;
import dev.skiff.sql.transfer.csv.CsvReview;
import dev.skiff.sql.transfer.csv.CsvShape;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.sql.transfer.csv.CsvSource;
import dev.skiff.sql.transfer.json.JsonRecords;
import dev.skiff.sql.transfer.scan.FileTables;
import dev.skiff.storage.format.arrow.ArrowIpcReader;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads files as rows for a table. */
public final class FileImport {
    private final List<UserFile> files;
    private final FileOptions options;
    private final TaskContext context;

    /** The place names a file, or is a glob. */
    public FileImport(FileIo io, String place, Map<String, String> options, TaskContext context) {
        this(FileOptions.parse(options, FileOption.Use.LOAD), io, place, context);
    }

    private FileImport(FileOptions options, FileIo io, String place, TaskContext context) {
        this(FileSearch.find(io, place), options, context);
    }

    public FileImport(List<UserFile> files, FileOptions options, TaskContext context) {
        this.files = List.copyOf(files);
        this.options = options;
        this.context = context;
        options.checkApplyTo(files);
    }

    public List<UserFile> files() {
        return files;
    }

    /** Reads other files in the same way. */
    public FileImport withFiles(List<UserFile> others) {
        return new FileImport(others, options, context);
    }

    /** The columns of all the files, matched by name, with the types that their values need. It reads text files whole. */
    public RowType columns() {
        RowType all = RowType.of();
        Map<FileKind, List<UserFile>> byKind = files.stream()
                .collect(Collectors.groupingBy(
                        file -> FileKind.of(file, options), LinkedHashMap::new, Collectors.toList()));
        for (Map.Entry<FileKind, List<UserFile>> kind : byKind.entrySet()) {
            List<UserFile> alike = kind.getValue();
            if (kind.getKey() == FileKind.ARROW_FILE || kind.getKey() == FileKind.ARROW_STREAM) {
                for (UserFile file : alike) {
                    all = Widening.union(all, arrowColumns(file), file);
                }
            } else {
                all = Widening.union(all, FileTables.columns(kind.getKey(), alike, options, context), alike.get(0));
            }
        }
        return all;
    }

    /** Whether the types of {@link #columns} are guesses from text, and not those that the files declare. */
    public boolean isText() {
        return files.stream()
                .map(file -> FileKind.of(file, options))
                .anyMatch(kind -> kind == FileKind.CSV || kind == FileKind.JSON_LINES);
    }

    /** Whether the files' columns are matched by their names, as far as the options tell. */
    public boolean goesByName() {
        return !options.byPosition() && !Boolean.FALSE.equals(options.header());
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
        Destination destination = destination(table);
        return ChainedReader.of(files, file -> open(file, destination, BadRows.REFUSE));
    }

    /** Begins the load of all the files, which are then opened one by one. */
    public Destination destination(RowType table) {
        files.forEach(file -> context.tally().planFileBytes(file.size()));
        files.stream().findFirst().ifPresent(first -> warnOfUnusedFolders(first, table));
        return Destination.of(table, options, context);
    }

    /** A folder that all the files share tells no rows apart. */
    private void warnOfUnusedFolders(UserFile first, RowType table) {
        FolderValues.of(first).forEach((name, value) -> {
            if (ColumnMatch.find(table, name) < 0
                    && files.stream()
                            .anyMatch(
                                    file -> !value.equals(FolderValues.of(file).get(name)))) {
                context.warn("The table has no column '" + name + "', so the values of folders such as " + name + "="
                        + value + " are not loaded");
            }
        });
    }

    /** As {@link #open(RowType)}, for one of the files. Several may be open at once, each on its own thread. */
    public BatchReader open(UserFile file, Destination destination, BadRows badRows) {
        RowType table = destination.table();
        Map<Integer, String> folderValues = FolderValues.forColumns(file, table, options);
        return switch (FileKind.of(file, options)) {
            case CSV -> {
                CsvShape shape = new CsvSniffer(file, options).shapeFor(table, folderValues.keySet());
                yield new CsvSource(file, shape, table, folderValues, options, context)
                        .convert(destination, new CsvReview(shape, table, options, context::warn), badRows);
            }
            case JSON_LINES -> JsonRecords.read(file, destination, folderValues, badRows, null, context);
            case PARQUET -> {
                ParquetFile parquet = ParquetFile.describe(file, context);
                yield new TypedConversion(
                        parquet.readAll(context),
                        parquet.columns(),
                        file.toString(),
                        destination,
                        folderValues,
                        badRows,
                        context);
            }
            case ARROW_FILE, ARROW_STREAM -> openArrow(file, destination, folderValues, badRows);
        };
    }

    private RowType arrowColumns(UserFile file) {
        try (InputStream input = FileContent.peek(file, options)) {
            return new ArrowIpcReader(input, file.toString()).rowType();
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
    }

    private BatchReader openArrow(
            UserFile file, Destination destination, Map<Integer, String> folderValues, BadRows badRows) {
        InputStream input = FileContent.open(file, options, context);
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
            return new TypedConversion(
                    rows, arrow.rowType(), file.toString(), destination, folderValues, badRows, context);
        } catch (RuntimeException e) {
            FileContent.close(input, file);
            throw e;
        }
    }
}
