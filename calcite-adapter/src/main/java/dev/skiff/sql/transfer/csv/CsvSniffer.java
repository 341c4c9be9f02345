package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextCasts;
import dev.skiff.sql.transfer.csv.CsvSample.Line;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds a CSV file's delimiter and header from its first records, and refuses to guess where they leave it open. */
public final class CsvSniffer {
    private static final String DELIMITERS = ",;\t|";

    private final UserFile file;
    private final FileOptions options;
    private final Spellings spellings;
    private final List<CsvSample> samples;

    public CsvSniffer(UserFile file, FileOptions options) {
        this.file = file;
        this.options = options;
        spellings = new Spellings(options);
        List<CsvSample> all = (options.delimiter() == null
                        ? DELIMITERS
                        : options.delimiter().toString())
                .chars()
                .filter(delimiter -> !options.marks().contains((char) delimiter))
                .mapToObj(delimiter -> CsvSample.read(file, (char) delimiter, options))
                .toList();
        samples = all.size() > 1 && commasAreInNumbers(all.get(1)) ? all.subList(1, all.size()) : all;
        List<Line> first = samples.get(0).lines();
        if (first.stream().limit(1).anyMatch(line -> line.cells().get(0).indexOf(0) >= 0)) {
            throw FileContent.malformed(
                    file, first.get(0).number(), ", column 1: " + FileContent.wrongEncoding(options.encoding()));
        }
    }

    /**
     * For loading a table: the header is the line that names most of its columns.
     *
     * @param inFolders the columns that a file without a header may leave out
     */
    public CsvShape shapeFor(RowType table, Set<Integer> inFolders) {
        boolean byPosition = options.byPosition() || Boolean.FALSE.equals(options.header());
        Optional<CsvShape> named = byPosition ? Optional.empty() : shapeByNames(table);
        if (named.isPresent()) {
            return named.get();
        }
        List<Integer> others = IntStream.range(0, table.size())
                .filter(column -> !inFolders.contains(column))
                .boxed()
                .toList();
        CsvSample sample = table.size() == 1 ? samples.get(0) : mostRegular();
        RowType columns = sample.width() == others.size() ? table.project(others) : table;
        if (byPosition && Boolean.TRUE.equals(options.header())) {
            if (sample.lines().isEmpty()) {
                sample.requireSound();
            }
            long headerLine =
                    sample.lines().stream().mapToLong(Line::number).findFirst().orElse(0);
            return new CsvShape(sample.delimiter(), headerLine, columns.names(), false);
        }
        // A fault in the sample is left to the load, which may pass over its row.
        if (byPosition
                || (sample.lines().isEmpty() && sample.fault() == null)
                || (options.header() == null
                        && !sample.lines().isEmpty()
                        && holdsValuesOf(columns, sample.lines().get(0)))) {
            return new CsvShape(sample.delimiter(), 0, columns.names(), false);
        }
        Line first = sample.requireSound().lines().get(sample.firstFull());
        throw FileContent.malformed(
                file,
                first.number(),
                ": " + first.cells() + " does not name the table's columns " + table.names()
                        + "; to load by position set 'header' = 'false', and 'skip-lines' = '" + first.number()
                        + "' if this line is no data");
    }

    /** For reading the file by itself. A column that has values but no name gets the empty one. */
    public CsvShape shape(BadRows badRows) {
        CsvSample sample = mostRegular();
        if (badRows == BadRows.REFUSE || sample.lines().isEmpty()) {
            sample.requireSound();
        }
        List<Line> lines = sample.lines();
        if (lines.isEmpty()) {
            throw FileContent.malformed(file, 1, ": the file is empty, so it has no columns");
        }
        if (Boolean.FALSE.equals(options.header())) {
            return new CsvShape(sample.delimiter(), 0, Collections.nCopies(sample.width(), ""), false);
        }
        int index = options.skipLines() == null ? findHeader(sample) : 0;
        Line header = lines.get(index);
        Optional<String> value =
                header.cells().stream().filter(spellings::looksLikeNumberOrDate).findFirst();
        if (options.header() == null && value.isPresent()) {
            throw FileContent.malformed(
                    file,
                    header.number(),
                    ", column " + (header.cells().indexOf(value.get()) + 1) + ": '" + value.get()
                            + "' could be a column's name or a value; set 'header' to true or false");
        }
        int used = lines.stream().skip(index).mapToInt(Line::extent).max().orElse(0);
        return new CsvShape(
                sample.delimiter(),
                header.number(),
                header.cells().stream().limit(Math.max(1, used)).toList(),
                header.spaced());
    }

    private Optional<CsvShape> shapeByNames(RowType table) {
        CsvSample best = null;
        int bestIndex = 0;
        long mostNamed = 0;
        for (CsvSample sample : samples) {
            int firstFull = sample.firstFull();
            for (int i = 0; i < sample.lines().size(); i++) {
                Line line = sample.lines().get(i);
                long named = line.cells().stream()
                        .filter(cell -> ColumnMatch.find(table, cell) >= 0)
                        .count();
                // A title or a value may happen to be a column's name, so a header has to be mostly names.
                if (named > mostNamed
                        && 2 * named >= line.filled()
                        && (i == 0 || line.cells().size() > 1 || i == firstFull)) {
                    best = sample;
                    bestIndex = i;
                    mostNamed = named;
                }
                if (i == firstFull && named > 0) {
                    break;
                }
            }
        }
        if (best == null) {
            return Optional.empty();
        }
        Line header = best.lines().get(bestIndex);
        if (!best.startsBlock(bestIndex) && mayBeData(best.lines().get(bestIndex - 1), header, table)) {
            throw FileContent.malformed(
                    file,
                    header.number(),
                    ": this is the header, but the line above it looks like data; move the header to the top, or set"
                            + " 'skip-lines' = '" + (header.number() - 1) + "' to leave out what is above it");
        }
        return Optional.of(new CsvShape(best.delimiter(), header.number(), header.cells(), header.spaced()));
    }

    /** As when a file was sorted together with its header. */
    private boolean mayBeData(Line line, Line header, RowType table) {
        return line.cells().size() == header.cells().size()
                && 2 * line.filled() > header.filled()
                && (hasValues(line) || table.types().stream().allMatch(type -> type.kind() == TypeKind.STRING));
    }

    /** A wrong choice would lose a row or make one up, so a line is passed over only where it is plainly a title. */
    private int findHeader(CsvSample sample) {
        List<Line> lines = sample.lines();
        int full = sample.firstFull();
        Line line = lines.get(full);
        // A title block ends at a blank row, and comments where their mark does.
        int nextBlock = IntStream.range(full + 1, lines.size())
                .filter(i -> sample.startsBlock(i)
                        || (line.cell(0).startsWith("#")
                                && !lines.get(i).cell(0).startsWith("#")))
                .findFirst()
                .orElse(-1);
        if (nextBlock > 0 && standsOverValues(lines, nextBlock)) {
            throw eitherIsHeader(line, lines.get(nextBlock), "");
        }
        if (sample.startsBlock(full) || standsOverValues(lines, full)) {
            return full;
        }
        Line above = lines.get(full - 1);
        boolean alone = above.cells().size() == 1;
        // One column of phrases with commas looks just like a short title over several columns.
        boolean title = above.filled() == 1
                && !hasValues(line)
                && line.filled() > 2
                && (!alone || (above.cell(0).contains(" ") && !line.spaced()));
        if (title || above.cell(0).startsWith("sep=")) {
            return full;
        }
        if (above.filled() > 1
                && above.filled() == above.extent()
                && !hasValues(above)
                && sample.startsBlock(full - 1)) {
            return full - 1;
        }
        throw eitherIsHeader(
                above,
                line,
                alone ? "; in one column, a value with '" + sample.delimiter() + "' in it needs quotes" : "");
    }

    /** Whether the line has only words, and one of them has only numbers or dates below it. */
    private boolean standsOverValues(List<Line> lines, int index) {
        Line line = lines.get(index);
        return !hasValues(line)
                && IntStream.range(0, line.cells().size()).anyMatch(column -> {
                    List<String> below = lines.stream()
                            .skip(index + 1L)
                            .map(other -> other.cell(column))
                            .filter(cell -> !isNull(cell))
                            .toList();
                    return !isNull(line.cell(column))
                            && !below.isEmpty()
                            && below.stream().allMatch(spellings::looksLikeNumberOrDate);
                });
    }

    private SkiffException eitherIsHeader(Line upper, Line lower, String remark) {
        return FileContent.malformed(
                file,
                upper.number(),
                ": the header may be " + upper.cells() + " or, on line " + lower.number() + ", " + lower.cells()
                        + "; set 'skip-lines' to the number of lines above it, such as " + (upper.number() - 1) + " or "
                        + (lower.number() - 1) + remark);
    }

    private CsvSample mostRegular() {
        List<CsvSample> ranked = samples.stream()
                .sorted(Comparator.comparingLong(CsvSample::regularLines).reversed())
                .toList();
        CsvSample best = ranked.get(0);
        if (ranked.size() > 1 && best.regularLines() > 0 && ranked.get(1).regularLines() == best.regularLines()) {
            throw FileContent.malformed(
                    file,
                    best.lines().get(0).number(),
                    ": both '" + best.delimiter() + "' and '" + ranked.get(1).delimiter()
                            + "' divide the lines evenly; set 'delimiter'");
        }

        return best;
    }

    /** Whether the option says that commas start fractions, and all those in the sample can. */
    private boolean commasAreInNumbers(CsvSample bySemicolon) {
        return options.hasDecimalComma()
                && bySemicolon.fault() == null
                && bySemicolon.lines().stream()
                        .flatMap(line -> line.cells().stream())
                        .allMatch(cell -> cell.indexOf(',') < 0
                                || (Spellings.looksLikeNumber(cell) && cell.indexOf(',') == cell.lastIndexOf(',')));
    }

    /** True only if some value proves it, by having a type that no name has. */
    private boolean holdsValuesOf(RowType table, Line line) {
        return line.cells().size() == table.size()
                && IntStream.range(0, table.size())
                        .anyMatch(i -> table.field(i).type().kind() != TypeKind.STRING
                                && spellings.looksLikeNumberOrDate(line.cells().get(i)));
    }

    private boolean hasValues(Line line) {
        return line.cells().stream().anyMatch(spellings::looksLikeNumberOrDate);
    }

    private boolean isNull(String cell) {
        return TextCasts.meansNull(cell)
                || cell.equals(CsvExport.NULL_MARK)
                || options.nullStrings().contains(cell);
    }
}
