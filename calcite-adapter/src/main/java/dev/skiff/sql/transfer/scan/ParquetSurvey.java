package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.ParquetFile;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.Widening;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Takes the columns of Parquet files from their footers. A file is read in parts, and only in the columns that a query needs. */
final class ParquetSurvey {
    private static final long ROWS_PER_PART = 1 << 19;

    private final RowType columns;
    private final FileOptions options;

    private ParquetSurvey(RowType columns, FileOptions options) {
        this.columns = columns;
        this.options = options;
    }

    static Survey of(List<UserFile> stored, FileOptions options, TaskContext context) {
        List<ParquetFile> files = context.map(stored, file -> ParquetFile.describe(file, context));
        ParquetSurvey survey = new ParquetSurvey(columnsOf(files, options), options);
        List<Survey.Part> parts = new ArrayList<>();
        for (ParquetFile file : files) {
            for (long start = 0; start < file.rowCount(); start += ROWS_PER_PART) {
                RowRange rows = new RowRange(start, Math.min(file.rowCount(), start + ROWS_PER_PART));
                parts.add(new Survey.Part(
                        file.stored(),
                        rows.length(),
                        file.bytesOf(rows),
                        (wanted, predicate, run) -> survey.read(file, rows, wanted, predicate, run)));
            }
        }
        return new Survey(survey.columns, parts);
    }

    private static RowType columnsOf(List<ParquetFile> files, FileOptions options) {
        RowType first = files.get(0).columns();
        RowType all = new RowType(
                first.fields().stream().map(field -> field.withNullable(true)).toList());
        for (ParquetFile file : files) {
            if (file.columns().names().equals(first.names())
                    && file.columns().types().equals(first.types())) {
                continue;
            }
            if (!options.unionByName()) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        file.stored() + " has the columns " + file.columns() + ", but "
                                + files.get(0).stored() + " has " + first
                                + "; set union_by_name => true to match them by name");
            }
            all = Widening.union(all, file.columns(), file.stored());
        }
        return all;
    }

    private BatchReader read(
            ParquetFile file, RowRange rows, List<Integer> wanted, Predicate predicate, TaskContext context) {
        RowType own = file.columns();
        // For each wanted column, the file's; -1 if it has none.
        List<Integer> targets = own.names().equals(columns.names())
                ? IntStream.range(0, own.size()).boxed().toList()
                : ColumnMatch.positions(columns, own.names(), file.stored().toString(), options);
        List<Integer> sources = wanted.stream().map(targets::indexOf).toList();
        List<Integer> stored = sources.stream().filter(source -> source >= 0).toList();
        Predicate usable = predicate.onlyOn(field -> own.indexOf(field.name()) >= 0
                && own.field(own.indexOf(field.name())).type().equals(field.type()));
        Map<Integer, String> folderValues = FolderValues.ifAsked(file.stored(), columns, options);
        return file.read(own.project(stored).fields(), rows, usable, context).map(batch -> {
            List<Vector> values = new ArrayList<>();
            for (int i = 0, next = 0; i < wanted.size(); i++) {
                Vector given = sources.get(i) >= 0
                        ? batch.column(next++)
                        : ConstantVector.of(StringType.STRING, folderValues.get(wanted.get(i)), batch.size());
                values.add(Widening.apply(given, columns.field(wanted.get(i)), file.stored(), options, context));
            }
            return new Batch(values, batch.size());
        });
    }
}
