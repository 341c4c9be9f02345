package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.sql.transfer.FileContent;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.Destination;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.convert.TextConversion;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data of a CSV file, with each field under its column of the table. */
public final class CsvSource implements ParseAhead.Source<CsvBlock> {
    private final UserFile file;
    private final CsvShape shape;

    private final int[] columnOfField;
    /** A record may lack the unnamed fields that a delimiter at the end of the header makes, but no others. */
    private final int fieldsNeeded;

    private final int firstWithoutColumn;

    private final FileOptions options;
    private final int columnCount;
    private final Map<Integer, String> folderValues;
    private final TaskContext context;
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
                ColumnMatch.positions(table, shape.names(), file + ", line " + shape.headerLine() + ",", options)
                        .stream()
                        .mapToInt(Integer::intValue)
                        .toArray();
        fieldsNeeded = IntStream.range(0, columnOfField.length)
                        .filter(field -> !shape.names().get(field).isEmpty())
                        .max()
                        .orElse(0)
                + 1;
        firstWithoutColumn = (int)
                Arrays.stream(columnOfField).takeWhile(column -> column != -1).count();
        columnCount = table.size();
        this.folderValues = folderValues;
        this.context = context;
        scanner = new CsvScanner(
                file, shape.delimiter(), shape.spaced(), options, FileContent.open(file, options, context));
        scanner.keepFaultyRecords();
        if (context.allows(FastPath.TEXT_AS_BYTES)) {
            scanner.useShortcut();
        }
    }

    /** Reads the records as rows; closing those closes this. */
    public BatchReader convert(Destination destination, TextRows.Review review, BadRows badRows) {
        return new TextConversion<>(this, this::rowsOf, review, destination, badRows, context);
    }

    @Override
    public @Nullable CsvBlock next() {
        return scanner.next(context.batchSize());
    }

    @Override
    public void close() {
        scanner.close();
    }

    /** The sound records. Any thread may call it. */
    public TextRows rowsOf(CsvBlock block, BadRows badRows) {
        int[] records = new int[block.size()];
        long[] lines = new long[block.size()];
        int sound = block.firstFaulty();
        int count = 0;
        for (int record = 0; record < block.size(); record++) {
            boolean isData = block.line(record) > shape.headerLine() && !block.isBlank(record);
            BadRow fault = record < sound ? null : block.fault(record, file, options.encoding());
            fault = fault == null && isData ? checkFields(block, record) : fault;
            if (fault != null && !isData) {
                throw fault.refusal();
            } else if (fault != null) {
                badRows.add(fault);
            } else if (isData) {
                lines[count] = block.line(record);
                records[count++] = record;
            }
        }
        int size = count;
        return new TextRows(
                file,
                columnCount,
                column -> column(column, block, records, size),
                lines,
                row -> block.spelling(records[row]),
                size);
    }

    private @Nullable BadRow checkFields(CsvBlock block, int record) {
        int count = block.fieldCount(record);
        if (count < fieldsNeeded) {
            return BadRow.malformed(
                    file,
                    block.line(record),
                    shape.names().get(count),
                    "the record " + shown(block, record) + " ends after " + count + " of " + fieldsNeeded + " fields",
                    block.spelling(record));
        }
        for (int field = firstWithoutColumn; field < count; field++) {
            if ((field >= columnOfField.length || columnOfField[field] == -1)
                    && !block.text(record, field).isBlank()) {
                return BadRow.malformedField(
                        file, block.line(record), field, homeless(block, record, field), block.spelling(record));
            }
        }
        return null;
    }

    private String homeless(CsvBlock block, int record, int field) {
        String start = "the record " + shown(block, record);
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
                BytesVector texts = block.column(field, records, count, nullMarks, options.emptyAsNull());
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
