package dev.skiff.sql.transfer.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.skiff.sql.transfer.CsvMarks;
import dev.skiff.sql.transfer.DatePattern;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.convert.JsonValues;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes CSV that loads back to the same values: NULL is an empty field, and the empty string a pair of quotes. */
public final class CsvExport implements QuoteStrategy {
    /** NULL, in a row that has nothing else. Such a row would otherwise be blank, and loads pass over blank rows. */
    static final String NULL_MARK = "\\N";

    /** Text that a spreadsheet would run as a formula, also if it already has the apostrophes that prevent that. */
    private static final Pattern FORMULA = Pattern.compile("'*\\h*[-=+@\\t\\r]");

    /** Text that a spreadsheet would turn into a number, date, time or boolean: 007, 1E5, 3-4, SEPT2, 5%. */
    private static final Pattern CONVERTED = Pattern.compile(
            "(?i)'*+\\h*+(true|false|(?=\\D*+\\d)"
                    + "(?:[-+\\d\\h.,:/%()\\p{Sc}]|(?<=\\d)e|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+){1,40}+)\\h*+");

    /** A spreadsheet keeps no more digits of a number. */
    private static final int SPREADSHEET_DIGITS = 15;

    private final FileOptions options;
    private final @Nullable String nullString;
    private final ZoneId zone;
    private final boolean[] isNullMark;

    private CsvExport(FileOptions options, ZoneId zone, int columnCount) {
        this.options = options;
        this.zone = zone;
        nullString = options.nullStrings().stream().findFirst().orElse(null);
        isNullMark = new boolean[columnCount];
    }

    public static void write(
            RowType columns, BatchReader rows, Writer out, char delimiter, FileOptions options, ZoneId zone)
            throws IOException {
        int quote = options.marks().quote();
        if (quote == CsvMarks.NONE) {
            throw FileOptions.refusal(FileOption.QUOTE, "cannot be empty in an export, since some values need quotes");
        }
        for (String mark : options.nullStrings()) {
            if (mark.isBlank() || mark.chars().anyMatch(c -> c == delimiter || c == quote || c == '\r' || c == '\n')) {
                throw FileOptions.refusal(
                        FileOption.NULL_STRING,
                        "cannot be blank or have the delimiter, a quote or a line break: it would not load as NULL");
            }
        }
        // The encoder of plain UTF-16 writes the mark itself.
        if (options.spreadsheet() && options.encoding().name().matches("UTF-(8|16[BL]E)")) {
            // Without it, Excel takes the file to be in the system's code page.
            out.write('\uFEFF');
        }
        CsvExport export = new CsvExport(options, zone, columns.size());
        CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter((char) quote)
                .quoteStrategy(export)
                .bufferSize(0)
                .lineDelimiter(options.spreadsheet() ? LineDelimiter.CRLF : LineDelimiter.LF)
                .build(out);
        Consumer<List<@Nullable String>> records =
                options.marks().hasEscape() ? new EscapedRecords(out, delimiter, options, export) : csv::writeRecord;
        if (!Boolean.FALSE.equals(options.header())) {
            records.accept(columns.names().stream()
                    .map(name -> export.cell(name, StringType.STRING))
                    .toList());
        }
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            for (int row = 0; row < batch.size(); row++) {
                records.accept(export.cells(batch.row(row), columns));
            }
        }
    }

    static String withoutGuard(String text) {
        return text.startsWith("'") && needsGuard(text) ? text.substring(1) : text;
    }

    private static boolean needsGuard(String text) {
        return FORMULA.matcher(text).lookingAt() || CONVERTED.matcher(text).matches();
    }

    @Override
    public boolean quoteEmpty(int line, int field) {
        return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
        boolean looksNull = value.isBlank() || value.equals(NULL_MARK) || value.equals(nullString);
        boolean looksDivided = value.indexOf(';') >= 0 || value.indexOf('\t') >= 0 || value.indexOf('|') >= 0;
        return !isNullMark[field] && (looksNull || looksDivided);
    }

    private List<@Nullable String> cells(List<@Nullable Object> values, RowType columns) {
        boolean allNull = values.stream().allMatch(Objects::isNull);
        List<@Nullable String> cells = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            isNullMark[i] = value == null;
            boolean needsMark = allNull && i == 0 && nullString == null;
            cells.add(value != null ? cell(value, columns.field(i).type()) : needsMark ? NULL_MARK : nullString);
        }
        return cells;
    }

    private String cell(Object value, DataType type) {
        String text = JsonValues.cell(value, type, zone);
        TypeKind kind = type.kind();
        if (kind.isNumeric()) {
            boolean guarded = options.spreadsheet()
                    && !kind.isApproximate()
                    && new BigDecimal(text).stripTrailingZeros().precision() > SPREADSHEET_DIGITS;
            return (guarded ? "'" : "") + (options.hasDecimalComma() ? text.replace('.', ',') : text);
        }
        DatePattern pattern = options.dateFormat();
        if (pattern != null && value instanceof LocalDate date) {
            return pattern.format(date.atStartOfDay(zone), "");
        }
        if (pattern != null && kind.isTimestamp()) {
            return pattern.format(zoned(value), text.substring(text.indexOf(' ')));
        }
        boolean guarded = options.spreadsheet()
                && (kind == TypeKind.STRING
                        ? needsGuard(text)
                        : FORMULA.matcher(text).lookingAt());
        return guarded ? "'" + text : text;
    }

    /** A wall clock stays as it is, also in an hour that the zone skips. */
    private ZonedDateTime zoned(Object timestamp) {
        return timestamp instanceof LocalDateTime clock
                ? clock.atZone(zone.getRules().getOffset(clock))
                : ((Instant) timestamp).atZone(zone);
    }
}
