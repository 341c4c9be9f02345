package dev.skiff.sql.function.records;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.text.StringFunction;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The line of CSV in a row's first argument, or the line for the ROW there. Inside quotes, a backslash escapes, as in Spark. */
record CsvLine(Row row, RecordOptions options) {
    private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9]+");
    private static final List<DataType> GUESSES = List.of(
            SimpleType.INT,
            SimpleType.BIGINT,
            SimpleType.DOUBLE,
            SimpleType.BOOLEAN,
            SimpleType.DATE,
            TypeRules.INSTANT);

    List<@Nullable Object> read() {
        List<DataType> types = ((RowType) row.resultType()).types();
        List<String> texts = fields();
        if (texts.size() != types.size() && options.failsFast()) {
            throw row.invalid("the schema has " + types.size() + " fields, and the line " + texts.size());
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (DataType type : types) {
            String text = values.size() < texts.size() ? texts.get(values.size()) : "";
            Object value = isNull(text) ? null : value(text, type);
            if (value == null && !isNull(text) && options.failsFast()) {
                throw row.invalid("field " + (values.size() + 1) + " is not of the type " + type);
            }
            values.add(value);
        }
        return values;
    }

    String schema() {
        List<Field> fields = new ArrayList<>();
        fields().forEach(text ->
                fields.add(new Field("_c" + fields.size(), isNull(text) ? StringType.STRING : guess(text))));
        return Schemas.text(new RowType(fields), "STRUCT");
    }

    String write() {
        List<DataType> types = ((RowType) row.type(0)).types();
        List<String> texts = new ArrayList<>();
        for (Object value : row.list(0)) {
            texts.add(
                    value == null ? options.nullText() : quoted(text(value, types.get(texts.size())), texts.isEmpty()));
        }
        return StringFunction.join(String.valueOf(options.separator()), texts);
    }

    /** No library in the jar knows the backslash, so it becomes the doubled quote that they all know. */
    private List<String> fields() {
        char separator = options.separator();
        String line = row.string(0);
        if (line.indexOf('\\') >= 0) {
            line = Pattern.compile(
                            "(?<=^|" + Pattern.quote(String.valueOf(separator)) + ")\"(?:[^\"\\\\]++|\\\\.)*+\"",
                            Pattern.DOTALL)
                    .matcher(line)
                    .replaceAll(field ->
                            Matcher.quoteReplacement(field.group().replaceAll("\\\\(?:(\\\\)|(\"))", "$1$2$2")));
        }
        try {
            return CsvReader.builder()
                    .fieldSeparator(separator)
                    .allowExtraCharsAfterClosingQuote(true)
                    .ofSingleCsvRecord(line)
                    .getFields();
        } catch (CsvParseException e) {
            return List.of("");
        }
    }

    private boolean isNull(String text) {
        return text.isEmpty() || text.equals(options.nullText());
    }

    /** Null if the text is not of the type. A cast would also take "yes" and "1.0". */
    private @Nullable Object value(String text, DataType type) {
        boolean plain = type.kind() == TypeKind.BOOLEAN
                ? text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
                : !type.kind().isInteger() || WHOLE.matcher(text).matches();
        return plain ? options.convert(text, type) : null;
    }

    private DataType guess(String text) {
        DataType type = GUESSES.stream()
                .filter(each -> value(text, each) != null && !(each == SimpleType.DATE && text.contains(":")))
                .findFirst()
                .orElse(StringType.STRING);
        boolean longWhole = type == SimpleType.DOUBLE
                && WHOLE.matcher(text).matches()
                && text.length() <= DecimalType.MAX_PRECISION;
        return longWhole ? TypeRules.literalType(new BigDecimal(text)) : type;
    }

    private String text(Object value, DataType type) {
        if (TypeRules.isDateTime(type.kind())) {
            return options.format(value, type);
        }
        if (value instanceof Bytes bytes) {
            return "[" + HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes.array()) + "]";
        }
        return value instanceof Double || value instanceof Float
                ? value.toString()
                : ValueText.of(value, type, row.zone()).trim();
    }

    private String quoted(String text, boolean first) {
        char separator = options.separator();
        boolean needed = text.isEmpty()
                || (first && text.startsWith("#"))
                || text.chars().anyMatch(each -> each == separator || each == '"' || each == '\n' || each == '\r');
        return needed ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : text;
    }
}
