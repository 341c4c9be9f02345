package dev.skiff.sql.transfer;

import dev.skiff.sql.function.ValueText;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data of a CSV file, with each field under its column of the table. */
final class CsvSource implements TextRows.Source {
    private final Path file;
    private final CsvShape shape;
    private final int columnCount;
    private final int[] columnOfField;
    /** A record may lack the unnamed fields that a delimiter at the end of the header makes, but no others. */
    private final int fieldsNeeded;

    private final FileOptions options;
    private final int batchSize;
    private final CsvRecords records;
    private byte[] ascii = new byte[256];

    CsvSource(Path file, CsvShape shape, RowType table, FileOptions options, TaskContext context) {
        this.file = file;
        this.shape = shape;
        this.options = options;
        columnCount = table.size();
        columnOfField =
                ColumnMatch.positions(table, shape.names(), file + ", line " + shape.headerLine() + ",").stream()
                        .mapToInt(Integer::intValue)
                        .toArray();
        fieldsNeeded = IntStream.range(0, columnOfField.length)
                        .filter(field -> columnOfField[field] >= 0)
                        .max()
                        .orElse(0)
                + 1;
        batchSize = context.batchSize();
        records = new CsvRecords(file, shape.delimiter(), shape.spaced(), options, context.tally());
    }

    @Override
    public @Nullable TextRows next() {
        TextRows.Builder rows = new TextRows.Builder(columnCount, batchSize);
        while (!rows.isFull() && records.next()) {
            if (records.line() > shape.headerLine()) {
                addRecord(rows);
            }
        }
        return rows.build(file);
    }

    @Override
    public void close() {
        records.close();
    }

    private void addRecord(TextRows.Builder rows) {
        if (records.size() < fieldsNeeded) {
            throw records.malformed(", column '" + shape.names().get(records.size()) + "': the record " + shown()
                    + " ends after " + records.size() + " of " + fieldsNeeded + " fields");
        }
        for (int field = 0; field < records.size(); field++) {
            int column = field < columnOfField.length ? columnOfField[field] : -1;
            if (column < 0 && !records.text(field).isBlank()) {
                throw records.malformed(", column " + (field + 1) + ": the record " + shown()
                        + " has a value that belongs to no column; a value with '" + shape.delimiter()
                        + "' in it needs quotes");
            }
            if (column >= 0 && !isNull(field)) {
                addField(rows, column, field);
            }
        }
        rows.endRecord(records.line());
    }

    private boolean isNull(int field) {
        return !records.isQuoted(field)
                && (records.start(field) == records.end(field)
                        || is(field, CsvExport.NULL_MARK)
                        || (options.nullString() != null && is(field, options.nullString())));
    }

    private boolean is(int field, String text) {
        return records.end(field) - records.start(field) == text.length()
                && records.characters()[records.start(field)] == text.charAt(0)
                && records.text(field).equals(text);
    }

    private void addField(TextRows.Builder rows, int column, int field) {
        char[] characters = records.characters();
        int start = records.start(field);
        int length = records.end(field) - start;
        if (ascii.length < length) {
            ascii = new byte[2 * length];
        }
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= characters[start + i];
            ascii[i] = (byte) characters[start + i];
        }
        if (options.spreadsheet()) {
            rows.set(column, CsvExport.withoutFormulaGuard(records.text(field)));
        } else if (bits < 0x80) {
            rows.set(column, ascii, length);
        } else {
            rows.set(column, records.text(field));
        }
    }

    private String shown() {
        return ValueText.quoted(
                String.join(String.valueOf(shape.delimiter()), records.texts()), StringType.STRING, ZoneOffset.UTC);
    }
}
