package dev.skiff.sql.transfer;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's delimiter and header from its first records, and refuses to guess where they leave it open. */
final class CsvSniffer {
    private static final String DELIMITERS = ",;\t|";
    private static final int SAMPLE_RECORDS = 100;

    private record Line(long number, List<String> cells, boolean spaced) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    /** The first records under one delimiter, up to a fault if it leads to one. */
    private record Sample(
            char delimiter, List<Line> lines, @Nullable SkiffException fault) {
        /** The most common number of fields. */
        int width() {
            return lines.stream()
                    .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .map(Map.Entry::getKey)
                    .orElse(0);
        }

        long regularLines() {
            int width = width();
            return width < 2
                    ? 0
                    : lines.stream()
                            .filter(line -> line.cells().size() == width)
                            .count();
        }
    }

    private final Path file;
    private final FileOptions options;
    private final List<Sample> samples;

    CsvSniffer(Path file, FileOptions options) {
        this.file = file;
        this.options = options;
        samples = (options.delimiter() == null
                        ? DELIMITERS
                        : options.delimiter().toString())
                .chars()
                .mapToObj(delimiter -> sample((char) delimiter))
                .toList();
        Sample first = samples.get(0);
        if (first.lines().stream().limit(1).anyMatch(line -> line.cells().get(0).indexOf(0) >= 0)) {
            throw LocalFiles.undecodable(file, first.lines().get(0).number(), "1", options.encoding());
        }
    }

    /** For loading a table: the header is the line that names most of its columns. */
    CsvShape shapeFor(RowType table, Spellings spellings) {
        CsvShape best = null;
        long mostNamed = 0;
        for (Sample sample : Boolean.FALSE.equals(options.header()) ? List.<Sample>of() : samples) {
            for (Line line : sample.lines()) {
                long named = line.cells().stream()
                        .filter(cell -> ColumnMatch.find(table, cell) >= 0)
                        .count();
                // A title or a value may happen to be a column's name, so a header has to be mostly names.
                if (named > mostNamed
                        && 2 * named >= line.filled()
                        && (line == sample.lines().get(0) || line.cells().size() > 1 || line == headerOf(sample))) {
                    best = new CsvShape(sample.delimiter(), line.number(), line.cells(), line.spaced());
                    mostNamed = named;
                }
                if (line == headerOf(sample) && named > 0) {
                    break;
                }
            }
        }
        if (best != null) {
            return best;
        }
        Sample sample = table.size() == 1 ? samples.get(0) : mostRegular();
        if (sample.lines().isEmpty()
                || Boolean.FALSE.equals(options.header())
                || (options.header() == null
                        && holdsValuesOf(table, sample.lines().get(0), spellings))) {
            return new CsvShape(sample.delimiter(), 0, table.names(), false);
        }
        Line first = headerOf(sample);
        throw LocalFiles.malformed(
                file,
                first.number(),
                ": " + first.cells() + " does not name the table's columns " + table.names()
                        + "; to load by position set 'header' = 'false', and 'skip-lines' = '" + first.number()
                        + "' if this line is no data");
    }

    /** For reading the file by itself: the header is the first line that is as wide as the data. */
    CsvShape shape(Spellings spellings) {
        Sample sample = mostRegular();
        if (sample.lines().isEmpty()) {
            throw LocalFiles.malformed(file, 1, ": the file is empty, so it has no columns");
        }
        if (Boolean.FALSE.equals(options.header())) {
            return new CsvShape(
                    sample.delimiter(),
                    0,
                    IntStream.rangeClosed(1, sample.width())
                            .mapToObj(i -> "column" + i)
                            .toList(),
                    false);
        }
        Line header = options.skipLines() > 0 ? sample.lines().get(0) : headerOf(sample);
        Optional<String> value =
                header.cells().stream().filter(spellings::looksLikeNumberOrDate).findFirst();
        if (options.header() == null && value.isPresent()) {
            throw LocalFiles.malformed(
                    file,
                    header.number(),
                    ", column " + (header.cells().indexOf(value.get()) + 1) + ": '" + value.get()
                            + "' could be a column's name or a value; set 'header' to true or false");
        }
        return new CsvShape(sample.delimiter(), header.number(), header.cells(), header.spaced());
    }

    /** A title is a cell or two at the start of a line, which a spreadsheet fills up with empty ones. */
    private static Line headerOf(Sample sample) {
        int width = sample.width();
        long widest = sample.lines().stream().mapToLong(Line::filled).max().orElse(0);
        return sample.lines().stream()
                .filter(line -> 2 * line.filled() > widest
                        || (line.cells().size() == width
                                && !line.cells().get(width - 1).isEmpty()))
                .filter(line -> line.cells().size() >= Math.min(width, widest))
                .findFirst()
                .orElse(sample.lines().get(0));
    }

    private Sample mostRegular() {
        List<Sample> ranked = samples.stream()
                .sorted(Comparator.comparingLong(Sample::regularLines).reversed())
                .toList();
        Sample best = ranked.get(0);
        if (ranked.size() > 1 && best.regularLines() > 0 && ranked.get(1).regularLines() == best.regularLines()) {
            throw LocalFiles.malformed(
                    file,
                    best.lines().get(0).number(),
                    ": both '" + best.delimiter() + "' and '" + ranked.get(1).delimiter()
                            + "' divide the lines evenly; set 'delimiter'");
        }
        if (best.fault() != null) {
            throw best.fault();
        }
        return best;
    }

    /** True only if some value proves it, by having a type that no name has. */
    private static boolean holdsValuesOf(RowType table, Line line, Spellings spellings) {
        return line.cells().size() == table.size()
                && IntStream.range(0, table.size())
                        .anyMatch(i -> table.field(i).type().kind() != TypeKind.STRING
                                && spellings.looksLikeNumberOrDate(line.cells().get(i)));
    }

    private Sample sample(char delimiter) {
        List<Line> lines = new ArrayList<>();
        try (CsvRecords records = new CsvRecords(file, delimiter, false, options, new Tally())) {
            while (lines.size() < SAMPLE_RECORDS && records.next()) {
                List<String> cells = records.texts();
                boolean spaced = cells.size() > 1
                        && !cells.get(0).startsWith(" ")
                        && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
                lines.add(new Line(
                        records.line(), cells.stream().map(Spellings::trim).toList(), spaced));
            }
            return new Sample(delimiter, lines, null);
        } catch (SkiffException e) {
            return new Sample(delimiter, lines, e);
        }
    }
}
