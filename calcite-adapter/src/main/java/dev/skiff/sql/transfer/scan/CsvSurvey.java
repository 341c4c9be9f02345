package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.csv.CsvColumns;
import dev.skiff.sql.transfer.csv.CsvShape;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through CSV files once to find their types, because a sample could miss the value that a type would damage. */
final class CsvSurvey {
    private CsvSurvey() {}

    /** With guesses, large files get the types of the first one's start, which their readers then check. */
    static Survey of(
            List<UserFile> all,
            FileOptions options,
            BadRows badRows,
            @Nullable GuessedTypes guesses,
            TaskContext context) {
        // A job leaves an empty file for each task that had no rows.
        List<UserFile> filled = all.stream().filter(file -> file.size() > 0).toList();
        List<UserFile> files = filled.isEmpty() ? all : filled;
        CsvColumns found = new CsvColumns(
                files, context.map(files, file -> named(new CsvSniffer(file, options).shape(badRows))), options);
        // How a folder's value is spelled depends on its column's type, so a reader could not check that type.
        if (guesses != null && TypeSample.paysFor(files) && !found.takesFolderValues()) {
            CsvTypeSample sample = new CsvTypeSample(found, context);
            guesses.add(sample);
            return survey(found, found.rowType(warning -> {}), sample.estimatedRows(), sample, context);
        }
        files.forEach(file -> context.tally().planFileBytes(file.size()));
        List<Long> rowCounts = files.stream()
                .map(file -> found.read(file, found.reviewOf(file, context::warn), badRows, count -> true, context)
                        .rows())
                .toList();
        return survey(found, found.rowType(context::warn), rowCounts, null, context);
    }

    private static Survey survey(
            CsvColumns found,
            RowType columns,
            List<Long> rowCounts,
            @Nullable CsvTypeSample sample,
            TaskContext context) {
        Destination destination = found.destination(columns, context);
        List<Survey.Part> parts = new ArrayList<>();
        for (UserFile file : found.files()) {
            parts.add(new Survey.Part(
                    file,
                    rowCounts.get(parts.size()),
                    file.size(),
                    (wanted, predicate, run) -> found.source(file, columns, run)
                            .convert(
                                    destination.only(wanted),
                                    sample == null ? TextRows.Review.NONE : sample.checkOf(file, run),
                                    BadRows.REFUSE)));
        }
        return new Survey(columns, parts);
    }

    private static CsvShape named(CsvShape shape) {
        return new CsvShape(shape.delimiter(), shape.headerLine(), Survey.distinctNames(shape.names()), shape.spaced());
    }
}
