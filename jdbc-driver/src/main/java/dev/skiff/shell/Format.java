package dev.skiff.shell;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** The forms in which results are written. */
enum Format {
    TABLE,
    /** A line for each column, for rows that are too wide for a table. */
    VERTICAL,
    /** With a header line. NULL is an empty field, and the empty string a pair of quotes. */
    CSV,
    /** An array of objects, one on each line. */
    JSON,
    MARKDOWN;

    /** Starts a result. One that is {@code endless} has each row written as it comes. */
    Printer start(List<Column> columns, Screen screen, boolean endless) {
        return switch (this) {
            case TABLE -> new TablePrinter(columns, screen, endless);
            case VERTICAL -> new VerticalPrinter(columns, screen.out());
            case CSV -> csv(columns, screen);
            case JSON -> new JsonPrinter(columns, screen.out());
            case MARKDOWN -> markdown(columns, screen.out());
        };
    }

    /** Whether it is meant for people, so that a result may take a form of its own. */
    boolean isForReading() {
        return this == TABLE || this == VERTICAL;
    }

    private static Printer csv(List<Column> columns, Screen screen) {
        CsvWriter csv = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(screen.out());
        // A terminal would obey the control characters that a file must keep.
        Printer printer = screen.isTerminal()
                ? values -> csv.writeRecord(values.stream()
                        .map(value -> value == null ? null : DisplayText.escape(value))
                        .toList())
                : csv::writeRecord;
        printer.row(columns.stream().map(Column::label).toList());
        return printer;
    }

    private static Printer markdown(List<Column> columns, PrintWriter out) {
        Printer printer = values -> out.print(values.stream()
                .map(value -> value == null
                        ? "NULL"
                        : DisplayText.escape(
                                value.replaceAll("[\\\\|*`<\\[~&]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0")))
                .collect(Collectors.joining(" | ", "| ", " |\n")));
        printer.row(columns.stream().map(Column::label).toList());
        out.print(columns.stream()
                .map(column -> column.kind() == Column.Kind.NUMBER ? "---:" : "---")
                .collect(Collectors.joining(" | ", "| ", " |\n")));
        return printer;
    }
}
