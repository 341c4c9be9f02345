package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data of a CSV file, with each field under its column of the table. */
public final class CsvSource implements TextRows.Source {
    private final UserFile file;
    private final CsvShape shape;

    private final int[] columnOfField;
    /** A record may lack the unnamed fields that a delimiter at the end of the header makes, but no others. */
    private final int fieldsNeeded;

    private final FileOptions options;
    private final TextRows.Builder rows;
    private final CsvRecords records;
    /** The spellings of NULL besides the empty field, in UTF-8. */
    private final byte[][] nullMarks;

    private final int longestNullMark;

    public CsvSource(
            UserFile file,
            CsvShape shape,
            RowType table,
            Map<Integer, String> folderValues,
            FileOptions options,
            TaskContext context) {
        this.file = file;
        this.shape = shape;
        this.options = options;
        nullMarks = Stream.concat(Stream.of(CsvExport.NULL_MARK), options.nullStrings().stream())
                .map(mark -> mark.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        longestNullMark =
                Arrays.stream(nullMarks).mapToInt(mark -> mark.length).max().orElse(0);
        columnOfField =
                ColumnMatch.positions(table, shape.names(), file + ", line " + shape.headerLine() + ",").stream()
                        .mapToInt(Integer::intValue)
                        .toArray();
        fieldsNeeded = IntStream.range(0, columnOfField.length)
                        .filter(field -> columnOfField[field] >= 0)
                        .max()
                        .orElse(0)
                + 1;
        rows = new TextRows.Builder(table.size(), folderValues, context.batchSize());
        records = new CsvRecords(file, shape.delimiter(), shape.spaced(), options, FileContent.open(file, context));
    }

    @Override
    public @Nullable TextRows next() {
        while (!rows.isFull() && records.next()) {
            if (records.line() > shape.headerLine()) {
                addRecord();
            }
        }
        return rows.build(file);
    }

    @Override
    public void close() {
        records.close();
    }

    private void addRecord() {
        if (records.size() < fieldsNeeded) {
            throw records.malformed(", column '" + shape.names().get(records.size()) + "': the record " + shown()
                    + " ends after " + records.size() + " of " + fieldsNeeded + " fields");
        }
        for (int field = 0; field < records.size(); field++) {
            int column = field < columnOfField.length ? columnOfField[field] : -1;
            if (column < 0 && !records.text(field).isBlank()) {
                throw homeless(field);
            }
            if (column >= 0 && isNull(field)) {
                rows.setNull(column);
            } else if (column >= 0) {
                addField(column, field);
            }
        }
        rows.endRecord(records.line());
    }

    private SkiffException homeless(int field) {
        String start = ", column " + (field + 1) + ": the record " + shown();
        if (field < columnOfField.length) {
            return records.malformed(start + " has a value here, but column " + (field + 1)
                    + " has no name in the header; name it, or leave it out with INSERT ... SELECT from read_csv");
        }
        return records.malformed(start + " has " + records.size() + " fields for the columns " + shape.names()
                + "; a value with '" + shape.delimiter() + "' in it needs quotes"
                + (shape.headerLine() > 0 ? ", and every column a name in the header, also one of row labels" : ""));
    }

    private boolean isNull(int field) {
        int start = records.start(field);
        int end = records.end(field);
        if (end - start > longestNullMark) {
            return false;
        }
        boolean marked = start == end;
        for (byte[] mark : nullMarks) {
            marked |= mark.length == end - start && Arrays.equals(records.bytes(), start, end, mark, 0, mark.length);
        }
        return marked && !records.isQuoted(field);
    }

    private void addField(int column, int field) {
        if (options.spreadsheet()) {
            rows.set(column, CsvExport.withoutGuard(records.text(field)));
        } else {
            rows.set(column, records.bytes(), records.start(field), records.end(field));
        }
    }

    private String shown() {
        return ValueText.quoted(
                String.join(String.valueOf(shape.delimiter()), records.texts()), StringType.STRING, ZoneOffset.UTC);
    }
}
