package dev.skiff.sql.transfer.csv;

import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.skiff.sql.transfer.FileOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes records in which an escape stands before a quote, as Spark's do. FastCSV can only double the quote. */
record EscapedRecords(Writer out, char delimiter, FileOptions options, QuoteStrategy quoting)
        implements Consumer<List<@Nullable String>> {
    @Override
    public void accept(List<@Nullable String> cells) {
        StringBuilder line = new StringBuilder();
        for (int field = 0; field < cells.size(); field++) {
            String cell = cells.get(field);
            if (field > 0) {
                line.append(delimiter);
            }
            if (cell != null) {
                append(cell, cell.isEmpty() || hasMark(cell) || quoting.quoteValue(0, field, cell), line);
            }
        }
        try {
            out.append(line).append(options.spreadsheet() ? "\r\n" : "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Outside quotes an escape is text, so it calls for none. */
    private boolean hasMark(String cell) {
        return cell.indexOf(delimiter) >= 0
                || cell.indexOf(options.marks().quote()) >= 0
                || cell.indexOf('\n') >= 0
                || cell.indexOf('\r') >= 0;
    }

    private void append(String cell, boolean inQuotes, StringBuilder line) {
        String quote = Character.toString(options.marks().quote());
        String escape = Character.toString(options.marks().escape());
        line.append(
                inQuotes ? quote + cell.replace(escape, escape + escape).replace(quote, escape + quote) + quote : cell);
    }
}
