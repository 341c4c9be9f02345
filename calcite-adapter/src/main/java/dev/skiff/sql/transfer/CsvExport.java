package dev.skiff.sql.transfer;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes CSV that loads back to the same values: NULL is an empty field, and the empty string a pair of quotes. */
final class CsvExport implements QuoteStrategy {
    /** NULL, in a row that has nothing else. Such a row would otherwise be blank, and loads pass over blank rows. */
    static final String NULL_MARK = "\\N";

    /** Text that a spreadsheet would run as a formula, also if it already has the apostrophes that prevent that. */
    private static final Pattern FORMULA = Pattern.compile("'*\\h*[-=+@\\t\\r]");

    private final FileOptions options;
    private final ZoneId zone;
    private final boolean[] isNullMark;

    private CsvExport(FileOptions options, ZoneId zone, int columnCount) {
        this.options = options;
        this.zone = zone;
        isNullMark = new boolean[columnCount];
    }

    static void write(RowType columns, BatchReader rows, Writer out, char delimiter, FileOptions options, ZoneId zone)
            throws IOException {
        if (options.spreadsheet() && options.encoding().equals(StandardCharsets.UTF_8)) {
            // Without it, Excel takes the file to be in the system's code page.
            out.write('\uFEFF');
        }
        CsvExport export = new CsvExport(options, zone, columns.size());
        CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(delimiter)
                .quoteStrategy(export)
                .bufferSize(0)
                .lineDelimiter(options.spreadsheet() ? LineDelimiter.CRLF : LineDelimiter.LF)
                .build(out);
        if (!Boolean.FALSE.equals(options.header())) {
            csv.writeRecord(columns.names().stream()
                    .map(name -> export.cell(name, StringType.STRING))
                    .toList());
        }
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            for (int row = 0; row < batch.size(); row++) {
                csv.writeRecord(export.cells(batch.row(row), columns));
            }
        }
    }

    static String withoutFormulaGuard(String text) {
        return text.startsWith("'") && FORMULA.matcher(text).lookingAt() ? text.substring(1) : text;
    }

    @Override
    public boolean quoteEmpty(int line, int field) {
        return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
        boolean looksNull = value.isBlank() || value.equals(NULL_MARK) || value.equals(options.nullString());
        return (looksNull && !isNullMark[field]) || value.indexOf(';') >= 0 || value.indexOf('\t') >= 0;
    }

    private List<@Nullable String> cells(List<@Nullable Object> values, RowType columns) {
        boolean allNull = values.stream().allMatch(Objects::isNull);
        List<@Nullable String> cells = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            isNullMark[i] = value == null;
            boolean needsMark = allNull && i == 0 && options.nullString() == null && !options.spreadsheet();
            cells.add(
                    value != null
                            ? cell(value, columns.field(i).type())
                            : needsMark ? NULL_MARK : options.nullString());
        }
        return cells;
    }

    private String cell(Object value, DataType type) {
        String text = JsonValues.cell(value, type, zone);
        if (type.kind().isNumeric()) {
            return options.decimalSeparator() == null ? text : text.replace('.', options.decimalSeparator());
        }
        if (options.dateFormat() != null && value instanceof LocalDate date) {
            return options.dateFormat().format(date.atStartOfDay());
        }
        return options.spreadsheet() && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
