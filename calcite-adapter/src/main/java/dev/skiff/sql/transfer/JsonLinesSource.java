package dev.skiff.sql.transfer;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.JsonValues;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.io.IOException;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON Lines file, or of one JSON array, with each value as text under its column of the table. */
final class JsonLinesSource implements TextRows.Source {
    private static final int SHORT_VALUE = 1024;

    private final UserFile file;
    private final RowType table;
    private final FileOptions options;
    private final TextRows.Builder rows;
    private final JsonParser json;
    private final Map<String, Integer> columnOfKey = new HashMap<>();
    private final byte[] ascii;

    JsonLinesSource(
            UserFile file, RowType table, Map<Integer, String> folderValues, FileOptions options, TaskContext context) {
        this.file = file;
        this.table = table;
        this.options = options;
        ascii = new byte[Math.min(SHORT_VALUE, options.maxRecordSize())];
        rows = new TextRows.Builder(table.size(), folderValues, context.batchSize());
        try {
            json = JsonValues.FACTORY
                    .rebuild()
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(options.maxRecordSize())
                            .build())
                    .build()
                    .createParser(FileContent.openText(FileContent.open(file, context), options.encoding()));
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
    }

    @Override
    public @Nullable Supplier<TextRows> next() {
        try {
            while (!rows.isFull() && json.nextToken() != null) {
                boolean isOuterBracket =
                        json.getParsingContext().getNestingDepth() == (json.hasToken(JsonToken.START_ARRAY) ? 1 : 0)
                                && !json.currentToken().isScalarValue();
                if (json.hasToken(JsonToken.START_OBJECT)) {
                    addObject();
                } else if (!isOuterBracket) {
                    throw FileContent.malformed(
                            file, line(), ": a row must be a JSON object, but this begins with " + json.getText());
                }
            }
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw FileContent.failure(file, e);
        }
        TextRows batch = rows.build(file);
        return batch == null ? null : () -> batch;
    }

    @Override
    public void close() {
        FileContent.close(json, file);
    }

    private void addObject() throws IOException {
        long line = line();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            int column = columnOfKey.computeIfAbsent(key, name -> ColumnMatch.find(table, name));
            if (column < 0 && FileContent.isUndecodable(key)) {
                throw FileContent.undecodable(file, line, "", options.encoding());
            }
            if (column < 0 || rows.has(column)) {
                throw FileContent.malformed(
                        file,
                        line,
                        ", column '" + key + "': "
                                + (column < 0
                                        ? "it is not among " + table.names() + "; rename it, or add it to the table"
                                        : "it occurs twice"));
            }
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                rows.setNull(column);
            } else if (table.field(column).type().kind() == TypeKind.VARIANT) {
                boolean isString = json.hasToken(JsonToken.VALUE_STRING);
                String text = text(key, line);
                rows.set(column, isString ? JsonText.of(text, StringType.STRING, ZoneOffset.UTC) : text);
            } else if (json.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                rows.set(
                        column,
                        Spellings.ofPlainNumber(
                                json.getText(), table.field(column).type(), options));
            } else if (!json.currentToken().isScalarValue() || !setIfAscii(column)) {
                rows.set(column, text(key, line));
            }
        }
        rows.endRecord(line);
    }

    /** Most values are, and then need neither a String nor a check. */
    private boolean setIfAscii(int column) throws IOException {
        char[] source = json.getTextCharacters();
        int offset = json.getTextOffset();
        int length = json.getTextLength();
        if (length > ascii.length) {
            return false;
        }
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= source[offset + i];
            ascii[i] = (byte) source[offset + i];
        }
        if (bits < 0x80) {
            rows.set(column, ascii, 0, length);
        }
        return bits < 0x80;
    }

    private String text(String key, long line) throws IOException {
        String text = json.currentToken().isScalarValue() ? json.getText() : nestedText(line);
        if (JsonValues.hasHalfCharacter(text)) {
            String column = ", column '" + key + "'";
            throw FileContent.isUndecodable(text)
                    ? FileContent.undecodable(file, line, column, options.encoding())
                    : FileContent.malformed(file, line, column + ": " + JsonValues.HALF_CHARACTER);
        }
        return text;
    }

    private SkiffException malformed(JsonProcessingException fault) {
        long line = json.currentLocation().getLineNr();
        String problem = fault.getOriginalMessage();
        if (problem.contains("code " + (int) FileContent.UNDECODABLE) || problem.contains("code 0)")) {
            return FileContent.undecodable(file, line, "", options.encoding());
        }
        if (fault instanceof JsonEOFException) {
            return FileContent.malformed(file, line, ": the file ends in the middle of a JSON value");
        }
        return FileContent.malformed(
                file, line, problem.startsWith("String value length") ? tooLong() : ": it is not JSON: " + problem);
    }

    private String tooLong() {
        return ": a value is longer than " + options.maxRecordSize() + " characters; raise 'max-record-size'";
    }

    /** Numbers are copied as they are spelled, so that none passes through a double. */
    private String nestedText(long line) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JsonValues.FACTORY.createGenerator(text)) {
            do {
                if (json.currentToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
                if (text.getBuffer().length() > options.maxRecordSize()) {
                    throw FileContent.malformed(file, line, tooLong());
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        return text.toString();
    }

    private long line() {
        return json.currentTokenLocation().getLineNr();
    }
}
