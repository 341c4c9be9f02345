package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.csv.CsvBlock;
import dev.skiff.sql.transfer.csv.CsvReview;
import dev.skiff.sql.transfer.csv.CsvShape;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.sql.transfer.csv.CsvSource;
import dev.skiff.sql.transfer.csv.TypeGuess;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Goes through CSV files once to find their types, because a sample could miss the value that a type would damage. It looks no
 * further at a column that has turned out to be text.
 */
final class CsvSurvey {
    private CsvSurvey() {}

    static Survey of(List<UserFile> all, FileOptions options, BadRows badRows, TaskContext context) {
        // A job leaves an empty file for each task that had no rows.
        List<UserFile> filled = all.stream().filter(file -> file.size() > 0).toList();
        List<UserFile> files = filled.isEmpty() ? all : filled;
        files.forEach(file -> context.tally().planFileBytes(file.size()));
        List<CsvShape> shapes = context.map(files, file -> named(new CsvSniffer(file, options).shape(badRows)));
        RowType texts = textColumns(files, shapes, options);
        // The conversion gets these too, so that its first rows already know what the last ones showed.
        List<Spellings> spellings =
                texts.names().stream().map(name -> new Spellings(options)).toList();
        List<TypeGuess> guesses = spellings.stream().map(TypeGuess::new).toList();
        long[] rowCounts = new long[files.size()];
        for (int i = 0; i < files.size(); i++) {
            rowCounts[i] = guess(
                    source(files.get(i), shapes.get(i), texts, options, context),
                    new CsvReview(shapes.get(i), texts, options, context),
                    options.allText() ? List.of() : guesses,
                    badRows,
                    context);
        }
        RowType columns = typed(texts, guesses, context);
        Destination destination = Destination.of(columns, options, spellings, context);
        List<Survey.Part> parts = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            UserFile file = files.get(i);
            CsvShape shape = shapes.get(i);
            parts.add(new Survey.Part(
                    file,
                    rowCounts[i],
                    file.size(),
                    (wanted, predicate, run) -> source(file, shape, columns, options, run)
                            .convert(destination.only(wanted), TextRows.Review.NONE, BadRows.REFUSE)));
        }
        return new Survey(columns, parts);
    }

    private static CsvShape named(CsvShape shape) {
        return new CsvShape(shape.delimiter(), shape.headerLine(), Survey.distinctNames(shape.names()), shape.spaced());
    }

    private static RowType textColumns(List<UserFile> files, List<CsvShape> shapes, FileOptions options) {
        Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            for (String name : shapes.get(i).names()) {
                if (!known.add(name)) {
                    continue;
                }
                if (i > 0 && !options.unionByName()) {
                    throw new SkiffException(
                            ErrorCode.UNKNOWN_COLUMN,
                            files.get(i) + " has the column '" + name + "', which " + files.get(0)
                                    + " lacks; set union_by_name => true to read the columns of all files");
                }
                fields.add(new Field(name, StringType.STRING));
            }
        }
        return new RowType(fields);
    }

    private static CsvSource source(
            UserFile file, CsvShape shape, RowType columns, FileOptions options, TaskContext context) {
        return new CsvSource(file, shape, columns, FolderValues.ifAsked(file, columns, options), options, context);
    }

    private static long guess(
            CsvSource source, CsvReview review, List<TypeGuess> guesses, BadRows badRows, TaskContext context) {
        long rowCount = 0;
        try (ParseAhead<CsvBlock, TextRows> batches =
                new ParseAhead<>(source, block -> source.rowsOf(block, badRows), context)) {
            for (TextRows next = batches.next(); next != null; next = batches.next()) {
                TextRows rows = next;
                review.add(rows);
                context.workers()
                        .forEach(
                                guesses.size(),
                                context.threads(),
                                column -> guesses.get(column).add(rows, column));
                rowCount += rows.size();
            }
        }
        review.end();
        return rowCount;
    }

    private static RowType typed(RowType texts, List<TypeGuess> guesses, TaskContext context) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            Field field = texts.field(i).withType(guesses.get(i).type());
            fields.add(field);
            guesses.get(i)
                    .stray()
                    .ifPresent(stray -> context.warn(stray.place() + ": the column '" + field.name()
                            + "' is text because of "
                            + ValueText.quoted(stray.text(), StringType.STRING, ZoneOffset.UTC)
                            + "; if that stands for no value, set 'null-string'"));
        }
        return new RowType(fields);
    }
}
