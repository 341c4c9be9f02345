package dev.skiff.sql.transfer;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.sql.transfer.csv.CsvBlock;
import dev.skiff.sql.transfer.csv.CsvReview;
import dev.skiff.sql.transfer.csv.CsvShape;
import dev.skiff.sql.transfer.csv.CsvSniffer;
import dev.skiff.sql.transfer.csv.CsvSource;
import dev.skiff.sql.transfer.csv.TypeGuess;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Files as tables, for {@code read_csv} and {@code read_parquet}. The files of a glob must have the same columns. */
public final class FileTables {
    private FileTables() {}

    /** Goes through the files once to find their types, because a sample could miss the value that a type would damage.
     * That pass looks no further at a column that has turned out to be text.
     */
    public static Relation csv(FileIo io, String place, Map<String, @Nullable Object> given, TaskContext context) {
        FileOptions options = FileOptions.parse(given, FileOption.Use.READ_CSV);
        List<UserFile> files = FileSearch.find(io, place);
        options.checkApplyTo(files);
        Map<UserFile, CsvShape> shapes = new LinkedHashMap<>();
        for (UserFile file : files) {
            shapes.put(file, named(new CsvSniffer(file, options).shape()));
            context.tally().planFileBytes(2 * file.size());
        }
        List<String> names = shapes.values().iterator().next().names();
        RowType texts = new RowType(
                names.stream().map(name -> new Field(name, StringType.STRING)).toList());
        // The conversion gets these too, so that its first rows already know what the last ones showed.
        List<Spellings> spellings =
                names.stream().map(name -> new Spellings(options)).toList();
        List<TypeGuess> guesses = spellings.stream().map(TypeGuess::new).toList();
        long rowCount = 0;
        for (Map.Entry<UserFile, CsvShape> file : shapes.entrySet()) {
            CsvSource source = new CsvSource(file.getKey(), file.getValue(), texts, Map.of(), options, context);
            rowCount += survey(
                    source,
                    new CsvReview(file.getValue(), texts, options, context),
                    options.allText() ? List.of() : guesses,
                    context);
        }
        List<Field> fields = new ArrayList<>();

        for (int i = 0; i < names.size(); i++) {
            Field field = texts.field(i).withType(guesses.get(i).type());
            fields.add(field);

            guesses.get(i)
                    .stray()
                    .ifPresent(stray -> context.warn(stray.place() + ": the column '" + field.name()
                            + "' is text because of "
                            + ValueText.quoted(stray.text(), StringType.STRING, ZoneOffset.UTC)
                            + "; if that stands for no value, set 'null-string'"));
        }
        RowType columns = new RowType(fields);
        Destination destination = Destination.of(columns, options, spellings, context);
        return new ComputedRelation(
                "read_csv(" + place + ")",
                columns,
                rowCount,
                run -> ChainedReader.of(
                        files,
                        file -> new CsvSource(
                                        file, Objects.requireNonNull(shapes.get(file)), columns, Map.of(), options, run)
                                .convert(destination, TextRows.Review.NONE, BadRows.REFUSE)));
    }

    public static Relation parquet(FileIo io, String place, TaskContext context) {
        return new ParquetRelation(
                "read_parquet(" + place + ")",
                context.map(FileSearch.find(io, place), file -> ParquetFile.describe(file, context)));
    }

    private static long survey(CsvSource source, CsvReview review, List<TypeGuess> guesses, TaskContext context) {
        long rowCount = 0;
        try (ParseAhead<CsvBlock, TextRows> batches =
                new ParseAhead<>(source, block -> source.rowsOf(block, BadRows.REFUSE), context)) {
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

    /** Makes up the names that are missing or repeated. */
    private static CsvShape named(CsvShape shape) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String given : shape.names()) {
            String name = given.isEmpty() ? "column" + (names.size() + 1) : given;
            while (!taken.add(name)) {
                name += "_" + (names.size() + 1);
            }
            names.add(name);
        }
        return new CsvShape(shape.delimiter(), shape.headerLine(), names, shape.spaced());
    }
}
