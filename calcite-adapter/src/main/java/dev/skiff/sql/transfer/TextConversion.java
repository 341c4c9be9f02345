package dev.skiff.sql.transfer;

import dev.skiff.sql.function.Casts;
import dev.skiff.sql.function.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the strings of a text file the types of their columns. A value that does not fit is named with its line. */
record TextConversion(RowType table, Spellings spellings, TaskContext context) {
    private static final Pattern HEXADECIMAL = Pattern.compile("(?:[xX]'|\\\\x|0x)((?:\\p{XDigit}{2})*+)'?");
    private static final Pattern FRACTION = Pattern.compile("\\.\\d*[1-9]\\d*$|[eE]-");

    BatchReader reader(TextRows.Source source) {
        ParseAhead<Batch> batches = new ParseAhead<>(source, this::convert, context);
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                return batches.next();
            }

            @Override
            public void close() {
                batches.close();
            }
        };
    }

    /** Whether a value of a column that is not text says that there is none. */
    static boolean meansNull(String trimmed) {
        return trimmed.isEmpty() || trimmed.equalsIgnoreCase("null");
    }

    private Batch convert(TextRows rows) {
        return new Batch(
                IntStream.range(0, table.size())
                        .mapToObj(column -> convert(rows, column))
                        .toList(),
                rows.size());
    }

    /** Most files spell their values as CAST does, so a whole column is tried that way first. */
    private Vector convert(TextRows rows, int column) {
        Field field = table.field(column);
        BytesVector texts = rows.columns().get(column);
        if (isPlainlySpelled(texts, field.type()) && !(BadValues.refusesNull(field) && texts.mayHaveNulls())) {
            try {
                return Casts.assign(texts, field, zone());
            } catch (SkiffException e) {
                return convertEach(rows, texts, field);
            }
        }
        return convertEach(rows, texts, field);
    }

    private Vector convertEach(TextRows rows, BytesVector texts, Field field) {
        VectorBuilder values = VectorBuilder.of(field.type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            String text = texts.isNull(row) ? null : texts.getString(row);
            try {
                Object value = text == null ? null : scalar(text, field.type());
                if (value == null && BadValues.refusesNull(field)) {
                    throw BadValues.missing();
                }
                values.appendObject(value);
            } catch (SkiffException e) {
                throw BadValues.at(
                        rows.file() + ", line " + rows.lines()[row],
                        field,
                        ValueText.quoted(text, StringType.STRING, zone()),
                        e);
            }
        }
        return values.build();
    }

    private @Nullable Object scalar(String spelled, DataType type) {
        TypeKind kind = type.kind();
        if (type instanceof StringType string) {
            return withinLength(spelled, spelled.codePointCount(0, spelled.length()), string.length(), type);
        }
        if (type instanceof BinaryType binary) {
            Matcher digits = HEXADECIMAL.matcher(spelled);
            byte[] bytes = digits.matches()
                    ? HexFormat.of().parseHex(digits.group(1))
                    : spelled.getBytes(StandardCharsets.UTF_8);
            return withinLength(new Bytes(bytes), bytes.length, binary.length(), type);
        }
        String text = Spellings.trim(spelled);
        if (meansNull(text)) {
            return null;
        } else if (kind.isNested()) {
            return JsonValues.parse(text, type, this::scalar);
        } else if (kind.isNumeric()) {
            text = spellings.number(text);
            if (kind.isInteger() && FRACTION.matcher(text).find()) {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST,
                        "it is not a whole number; if the point parts thousands, set 'decimal-separator' to ','");
            }
        } else if (kind == TypeKind.DATE || kind.isTimestamp()) {
            text = spellings.dateTime(text.replaceFirst(
                    "^(\\d{4})(\\d\\d)(\\d\\d)$", spellings.options().dateFormat() == null ? "$1-$2-$3" : "$0"));
        } else if (kind == TypeKind.TIME) {
            text = Spellings.clock(text).strip();
        }
        return Casts.castScalar(text, StringType.STRING, type, zone());
    }

    /** False where CAST would accept a value and yet read it otherwise than the file means it. */
    private boolean isPlainlySpelled(BytesVector texts, DataType type) {
        TypeKind kind = type.kind();
        if (kind.isNumeric()) {
            Character point = spellings.options().decimalSeparator();
            return (point == null || point == '.') && !(kind.isInteger() && hasOtherThanDigits(texts));
        }
        return (kind == TypeKind.DATE || kind.isTimestamp())
                ? spellings.options().dateFormat() == null
                : kind != TypeKind.BINARY && !kind.isNested();
    }

    private static boolean hasOtherThanDigits(BytesVector texts) {
        byte[] data = texts.data();
        for (int i = texts.start(0); i < texts.offsets()[texts.size()]; i++) {
            if (data[i] == '.' || data[i] > '9') {
                return true;
            }
        }
        return false;
    }

    private static Object withinLength(Object value, int length, int limit, DataType type) {
        if (length > limit) {
            throw new SkiffException(ErrorCode.VALUE_TOO_LONG, "it is too long for " + type);
        }
        return value;
    }

    private ZoneId zone() {
        return context.settings().zone();
    }
}
