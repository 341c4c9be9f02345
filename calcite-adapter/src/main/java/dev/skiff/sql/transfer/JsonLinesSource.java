package dev.skiff.sql.transfer;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON Lines file, or of one JSON array, with each value as text under its column of the table. */
final class JsonLinesSource implements TextRows.Source {
    private final Path file;
    private final RowType table;
    private final FileOptions options;
    private final TextRows.Builder rows;
    private final JsonParser json;
    private final Map<String, Integer> columnOfKey = new HashMap<>();

    JsonLinesSource(Path file, RowType table, FileOptions options, TaskContext context) {
        this.file = file;
        this.table = table;
        this.options = options;
        rows = new TextRows.Builder(table.size(), context.batchSize());
        try {
            json = JsonValues.FACTORY
                    .rebuild()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(options.maxRecordSize())
                            .build())
                    .build()
                    .createParser(LocalFiles.openText(file, options.encoding(), context.tally()));
        } catch (IOException e) {
            throw LocalFiles.failure(file, e);
        }
    }

    @Override
    public @Nullable TextRows next() {

        try {
            while (!rows.isFull() && json.nextToken() != null) {
                boolean isOuterBracket =
                        json.getParsingContext().getNestingDepth() == (json.hasToken(JsonToken.START_ARRAY) ? 1 : 0)
                                && !json.currentToken().isScalarValue();
                if (json.hasToken(JsonToken.START_OBJECT)) {
                    addObject();
                } else if (!isOuterBracket) {
                    throw LocalFiles.malformed(
                            file, line(), ": a row must be a JSON object, but this begins with " + json.getText());
                }
            }
        } catch (JsonProcessingException e) {
            throw LocalFiles.malformed(file, line(), ": " + e.getOriginalMessage());
        } catch (IOException e) {
            throw LocalFiles.failure(file, e);
        }
        return rows.build(file);
    }

    @Override
    public void close() {
        LocalFiles.close(json, file);
    }

    private void addObject() throws IOException {
        long line = line();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            int column = columnOfKey.computeIfAbsent(key, name -> ColumnMatch.find(table, name));
            if (column < 0 || rows.has(column)) {
                throw LocalFiles.malformed(
                        file,
                        line,
                        ", column '" + key + "': "
                                + (column < 0 ? "it is not among " + table.names() : "it occurs twice"));
            }
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                String text = json.currentToken().isScalarValue() ? json.getText() : nestedText(line);
                if (LocalFiles.isUndecodable(text)) {
                    throw LocalFiles.undecodable(file, line, "'" + key + "'", options.encoding());
                }
                rows.set(column, text);
            }
        }
        rows.endRecord(line);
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
                    throw LocalFiles.malformed(
                            file,
                            line,
                            ": a value is longer than " + options.maxRecordSize()
                                    + " characters; raise 'max-record-size'");
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        return text.toString();
    }

    private long line() {
        return json.currentTokenLocation().getLineNr();
    }
}
