package dev.skiff.sql.transfer;

import dev.skiff.storage.read.ChainedReader;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Files as tables, for {@code read_csv} and {@code read_parquet}. The files of a glob must have the same columns. */
public final class FileTables {
    private FileTables() {}

    /** Reads the files once to find their types, because a sample could miss the value that a type would damage. */
    public static Relation csv(String place, Map<String, String> given, TaskContext context) {
        FileOptions options = FileOptions.parse(given);
        Spellings spellings = new Spellings(options);
        List<Path> files = LocalFiles.find(place);
        Map<Path, CsvShape> shapes = new LinkedHashMap<>();
        for (Path file : files) {
            shapes.put(file, named(new CsvSniffer(file, options).shape(spellings)));
            context.tally().add(Tally.Counter.WORK_PLANNED, 2 * file.toFile().length());
        }
        List<String> names = shapes.values().iterator().next().names();
        RowType texts = new RowType(
                names.stream().map(name -> new Field(name, StringType.STRING)).toList());
        List<TypeGuess> guesses =
                names.stream().map(name -> new TypeGuess(spellings)).toList();
        long rowCount = 0;
        for (Map.Entry<Path, CsvShape> file : shapes.entrySet()) {
            rowCount += survey(
                    new CsvSource(file.getKey(), file.getValue(), texts, options, context),
                    options.allText() ? List.of() : guesses,
                    context);
        }
        RowType columns = new RowType(IntStream.range(0, names.size())
                .mapToObj(i -> texts.field(i).withType(guesses.get(i).type()))
                .toList());
        return new ComputedRelation(
                "read_csv(" + place + ")",
                columns,
                rowCount,
                run -> ChainedReader.of(
                        files,
                        file -> new TextConversion(columns, spellings, run)
                                .reader(new CsvSource(
                                        file, Objects.requireNonNull(shapes.get(file)), columns, options, run))));
    }

    public static Relation parquet(String place, TaskContext context) {
        return new ParquetRelation(
                "read_parquet(" + place + ")",
                context.map(LocalFiles.find(place), file -> ParquetFile.describe(file, context)));
    }

    private static long survey(CsvSource source, List<TypeGuess> guesses, TaskContext context) {
        long rowCount = 0;
        try (ParseAhead<TextRows> batches = new ParseAhead<>(source, rows -> rows, context)) {
            for (TextRows next = batches.next(); next != null; next = batches.next()) {
                TextRows rows = next;
                context.workers()
                        .forEach(
                                guesses.size(),
                                context.threads(),
                                column -> guesses.get(column).add(rows.columns().get(column)));
                rowCount += rows.size();
            }
        }
        return rowCount;
    }

    /** Drops the empty names that a delimiter at the end of the header makes, and makes up the other missing or repeated ones. */
    private static CsvShape named(CsvShape shape) {
        int count = shape.names().size();
        while (count > 1 && shape.names().get(count - 1).isEmpty()) {
            count--;
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String given : shape.names().subList(0, count)) {
            String name = given.isEmpty() ? "column" + (names.size() + 1) : given;
            while (!taken.add(name)) {
                name += "_" + (names.size() + 1);
            }
            names.add(name);
        }
        return new CsvShape(shape.delimiter(), shape.headerLine(), names, shape.spaced());
    }
}
