package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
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

    private final int firstWithoutColumn;

    private final FileOptions options;
    private final int columnCount;
    private final Map<Integer, String> folderValues;
    private final int batchSize;
    private final CsvScanner scanner;
    /** The spellings of NULL besides the empty field, in UTF-8. */
    private final byte[][] nullMarks;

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
        columnOfField =
                ColumnMatch.positions(table, shape.names(), file + ", line " + shape.headerLine() + ",").stream()
                        .mapToInt(Integer::intValue)
                        .toArray();
        fieldsNeeded = IntStream.range(0, columnOfField.length)
                        .filter(field -> columnOfField[field] >= 0)
                        .max()
                        .orElse(0)
                + 1;
        firstWithoutColumn = (int)
                Arrays.stream(columnOfField).takeWhile(column -> column >= 0).count();
        columnCount = table.size();
        this.folderValues = folderValues;
        batchSize = context.batchSize();
        scanner = new CsvScanner(file, shape.delimiter(), shape.spaced(), options, FileContent.open(file, context));
        if (context.allows(FastPath.TEXT_AS_BYTES)) {
            scanner.useShortcut();
        }
    }

    @Override
    public @Nullable Supplier<TextRows> next() {
        CsvBlock block = scanner.next(batchSize);
        return block == null ? null : () -> rowsOf(block);
    }

    @Override
    public void close() {
        scanner.close();
    }

    private TextRows rowsOf(CsvBlock block) {
        int[] records = new int[block.size()];
        long[] lines = new long[block.size()];
        int decodable = block.firstUndecodable();
        int count = 0;
        for (int record = 0; record < decodable; record++) {
            if (block.line(record) > shape.headerLine() && !block.isBlank(record)) {
                checkFields(block, record);
                lines[count] = block.line(record);
                records[count++] = record;
            }
        }
        if (decodable < block.size()) {
            throw block.undecodable(decodable, file, options.encoding());
        }
        int size = count;
        return new TextRows(file, columnCount, column -> column(column, block, records, size), lines, size);
    }

    private void checkFields(CsvBlock block, int record) {
        int count = block.fieldCount(record);
        if (count < fieldsNeeded) {
            throw FileContent.malformed(
                    file,
                    block.line(record),
                    ", column '" + shape.names().get(count) + "': the record " + shown(block, record) + " ends after "
                            + count + " of " + fieldsNeeded + " fields");
        }
        for (int field = firstWithoutColumn; field < count; field++) {
            if ((field >= columnOfField.length || columnOfField[field] < 0)
                    && !block.text(record, field).isBlank()) {
                throw FileContent.malformed(file, block.line(record), homeless(block, record, field));
            }
        }
    }

    private String homeless(CsvBlock block, int record, int field) {
        String start = ", column " + (field + 1) + ": the record " + shown(block, record);
        if (field < columnOfField.length) {
            return start + " has a value here, but column " + (field + 1)
                    + " has no name in the header; name it, or leave it out with INSERT ... SELECT from read_csv";
        }
        return start + " has " + block.fieldCount(record) + " fields for the columns " + shape.names()
                + "; a value with '" + shape.delimiter() + "' in it needs quotes"
                + (shape.headerLine() > 0 ? ", and every column a name in the header, also one of row labels" : "");
    }

    private BytesVector column(int column, CsvBlock block, int[] records, int count) {
        for (int field = 0; field < columnOfField.length; field++) {
            if (columnOfField[field] == column) {
                BytesVector texts = block.column(field, records, count, nullMarks);
                return options.spreadsheet() ? withoutGuards(texts) : texts;
            }
        }
        return (BytesVector) ConstantVector.of(StringType.STRING, folderValues.get(column), count)
                .flatten();
    }

    private static BytesVector withoutGuards(BytesVector texts) {
        BytesVector.Builder bare = new BytesVector.Builder(StringType.STRING, texts.size(), texts.start(texts.size()));
        for (int row = 0; row < texts.size(); row++) {
            bare.appendObject(texts.isNull(row) ? null : CsvExport.withoutGuard(texts.getString(row)));
        }
        return bare.build();
    }

    private String shown(CsvBlock block, int record) {
        return ValueText.quoted(
                String.join(String.valueOf(shape.delimiter()), block.texts(record)), StringType.STRING, ZoneOffset.UTC);
    }
}
