package dev.skiff.shell;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The forms in which results are written. */
enum Format {
    TABLE,
    /** With a header line. NULL is an empty field, and the empty string a pair of quotes. */
    CSV,
    /** An array of objects, one on each line. */
    JSON,
    MARKDOWN;

    /** Starts a result. One that is {@code endless} has each row written as it comes. */
    Printer start(List<Column> columns, Screen screen, boolean endless) {
        return switch (this) {
            case TABLE -> new TablePrinter(columns, screen, endless);
            case CSV -> csv(columns, screen.out());
            case JSON -> json(columns, screen.out());
            case MARKDOWN -> markdown(columns, screen.out());
        };
    }

    private static Printer csv(List<Column> columns, PrintWriter out) {
        CsvWriter csv = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(columns.stream().map(Column::label).toList());
        return csv::writeRecord;
    }

    private static Printer json(List<Column> columns, PrintWriter out) {
        out.print('[');
        return new Printer() {
            private String separator = "\n";

            @Override
            public void row(List<@Nullable String> values) {
                out.print(IntStream.range(0, columns.size())
                        .mapToObj(i -> quoted(columns.get(i).label()) + ":"
                                + jsonValue(values.get(i), columns.get(i).kind()))
                        .collect(Collectors.joining(",", separator + "{", "}")));
                separator = ",\n";
            }

            @Override
            public void finish() {
                out.print("\n]\n");
            }
        };
    }

    private static String jsonValue(@Nullable String text, Column.Kind kind) {
        if (text == null) {
            return "null";
        }
        // JSON has no NaN or Infinity.
        boolean isFinite = kind == Column.Kind.NUMBER && Character.isDigit(text.charAt(text.length() - 1));
        return isFinite || kind == Column.Kind.JSON ? text : quoted(text);
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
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
