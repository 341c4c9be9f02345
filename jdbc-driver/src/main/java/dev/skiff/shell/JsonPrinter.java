package dev.skiff.shell;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a result as an array of objects, one on each line. */
final class JsonPrinter implements Printer {
    private final List<Column> columns;
    private final PrintWriter out;
    private final JsonFactory factory = new JsonFactoryBuilder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();
    private String separator = "\n";

    JsonPrinter(List<Column> columns, PrintWriter out) {
        this.columns = columns;
        this.out = out;
        out.print('[');
    }

    @Override
    public void row(List<@Nullable String> values) {
        out.print(separator);
        separator = ",\n";
        try (JsonGenerator json = factory.createGenerator(out)) {
            json.writeStartObject();
            for (int i = 0; i < columns.size(); i++) {
                String text = values.get(i);
                json.writeFieldName(columns.get(i).label());
                if (text != null && isJson(text, columns.get(i).kind())) {
                    json.writeRawValue(text);
                } else {
                    json.writeString(text);
                }
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() {
        out.print("\n]\n");
    }

    /** JSON has no NaN or Infinity. */
    private static boolean isJson(String text, Column.Kind kind) {
        return kind == Column.Kind.JSON
                || (kind == Column.Kind.NUMBER && Character.isDigit(text.charAt(text.length() - 1)));
    }
}
