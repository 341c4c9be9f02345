package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Finds the columns of CSV files from their headers, and the types from the records that it is shown. It looks no further at a column
 * that has turned out to be text. Several threads may use it.
 */
public final class CsvColumns {
    /** How much of a file has been read. */
    public record Count(long rows, long bytes) {}

    private record Parsed(TextRows rows, int bytes) {}

    private final List<UserFile> files;
    private final Map<UserFile, CsvShape> shapes = new HashMap<>();
    private final FileOptions options;
    private final RowType texts;
    /** The conversion gets these too, so that its first rows already know what the last ones showed. */
    private final List<Spellings> spellings;

    private final List<TypeGuess> guesses;

    /** There is a shape for each file. */
    public CsvColumns(List<UserFile> files, List<CsvShape> shapes, FileOptions options) {
        this.files = files;
        this.options = options;
        for (int i = 0; i < files.size(); i++) {
            this.shapes.put(files.get(i), shapes.get(i));
        }
        texts = textColumns(files, shapes, options);
        spellings = texts.names().stream().map(name -> new Spellings(options)).toList();
        guesses = spellings.stream().map(TypeGuess::new).toList();
    }

    public List<UserFile> files() {
        return files;
    }

    /** Whether a folder's name stands in for a column that a file lacks. */
    public boolean takesFolderValues() {
        return files.stream()
                .anyMatch(file -> !FolderValues.ifAsked(file, texts, options).isEmpty());
    }

    /** Takes in the file's records for as long as the test allows. The review is told of the end only if that is reached. */
    public Count read(
            UserFile file, TextRows.Review review, BadRows badRows, Predicate<Count> goesOn, TaskContext context) {
        CsvSource source = source(file, texts, context);
        Count count = new Count(0, 0);
        try (ParseAhead<CsvBlock, Parsed> batches = new ParseAhead<>(
                source, block -> new Parsed(source.rowsOf(block, badRows), block.byteCount()), context)) {
            for (Parsed next = batches.next(); next != null; next = batches.next()) {
                review.add(next.rows());
                add(next.rows(), context);
                count = new Count(count.rows() + next.rows().size(), count.bytes() + next.bytes());
                if (!goesOn.test(count)) {
                    return count;
                }
            }
        }
        review.end();
        return count;
    }

    public void add(TextRows rows, TaskContext context) {
        if (!options.allText()) {
            context.workers()
                    .forEach(
                            guesses.size(),
                            context.threads(),
                            column -> guesses.get(column).add(rows, column));
        }
    }

    public List<TypeGuess.Verdict> verdicts() {
        return guesses.stream().map(TypeGuess::verdict).toList();
    }

    /** A warning names each value that alone keeps a column from having a type. */
    public RowType rowType(Consumer<String> warnings) {
        List<Field> fields = new ArrayList<>();
        for (TypeGuess.Verdict verdict : verdicts()) {
            Field field = texts.field(fields.size()).withType(verdict.type());
            fields.add(field);
            verdict.stray()
                    .ifPresent(stray -> warnings.accept(stray.place() + ": the column '" + field.name()
                            + "' is text because of "
                            + ValueText.quoted(stray.text(), StringType.STRING, ZoneOffset.UTC)
                            + "; if that stands for no value, set 'null-string'"));
        }
        return new RowType(fields);
    }

    public Destination destination(RowType columns, TaskContext context) {
        return Destination.of(columns, options, spellings, context);
    }

    public CsvReview reviewOf(UserFile file, Consumer<String> warnings) {
        return new CsvReview(shapeOf(file), texts, options, warnings);
    }

    public CsvSource source(UserFile file, RowType columns, TaskContext context) {
        return new CsvSource(
                file, shapeOf(file), columns, FolderValues.ifAsked(file, columns, options), options, context);
    }

    private CsvShape shapeOf(UserFile file) {
        return Objects.requireNonNull(shapes.get(file));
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
}
