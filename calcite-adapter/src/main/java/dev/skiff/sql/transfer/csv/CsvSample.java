package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The first records of a CSV file under one delimiter, up to a fault if it leads to one. */
record CsvSample(char delimiter, List<Line> lines, @Nullable SkiffException fault) {
    private static final int RECORDS = 100;

    /** A record that is not blank, with its cells trimmed. */
    record Line(long number, List<String> cells, boolean spaced, boolean followsBlank) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** The number of cells up to the last that is filled. */
        int extent() {
            int count = cells.size();
            while (count > 0 && cells.get(count - 1).isEmpty()) {
                count--;
            }
            return count;
        }

        String cell(int index) {
            return index < cells.size() ? cells.get(index) : "";
        }
    }

    static CsvSample read(UserFile file, char delimiter, FileOptions options) {
        List<Line> lines = new ArrayList<>();
        try (CsvScanner scanner = new CsvScanner(file, delimiter, false, options, FileContent.peek(file, options))) {
            boolean followsBlank = false;
            while (lines.size() < RECORDS) {
                CsvBlock record = scanner.next(1);
                if (record == null) {
                    break;
                }
                BadRow fault = record.fault(0, file, options.encoding());
                if (fault != null) {
                    throw fault.refusal();
                }
                if (record.isBlank(0)) {
                    followsBlank = true;
                    continue;
                }
                List<String> cells = record.texts(0);
                boolean spaced = cells.size() > 1
                        && !cells.get(0).startsWith(" ")
                        && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
                lines.add(new Line(
                        record.line(0),
                        cells.stream()
                                .map(cell -> options.spreadsheet() ? CsvExport.withoutGuard(cell) : cell)
                                .map(Spellings::trim)
                                .toList(),
                        spaced,
                        followsBlank));
                followsBlank = false;
            }
            return new CsvSample(delimiter, lines, null);
        } catch (SkiffException e) {
            return new CsvSample(delimiter, lines, e);
        }
    }

    CsvSample requireSound() {
        if (fault != null) {
            throw fault;
        }
        return this;
    }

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
                : lines.stream().filter(line -> line.cells().size() == width).count();
    }

    /** The first line that is no title by its shape: a cell or two, which a spreadsheet fills up with empty ones. */
    int firstFull() {
        int width = width();
        int widest = lines.stream().mapToInt(Line::filled).max().orElse(0);
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            if ((2 * line.filled() > widest || (line.cells().size() == width && line.extent() == width))
                    && line.cells().size() >= Math.min(width, widest)) {
                return i;
            }
        }
        return 0;
    }

    /** Whether a blank row parts the line from those above. In a file that has one after every line, they mean nothing. */
    boolean startsBlock(int index) {
        return index == 0
                || (lines.get(index).followsBlank()
                        && !(index + 1 < lines.size() && lines.get(index + 1).followsBlank()));
    }
}
