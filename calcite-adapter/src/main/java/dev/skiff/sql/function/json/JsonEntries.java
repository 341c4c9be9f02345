package dev.skiff.sql.function.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of a JSON object, or the elements of an array, as an array of rows: what {@code json_each} unnests. */
public final class JsonEntries {
    private static final DataType ROWS =
            new ArrayType(RowType.of(new Field("key", StringType.STRING), new Field("value", StringType.STRING)));

    private JsonEntries() {}

    /** The function of a document. Its values are JSON, or else text in which a string has lost its quotes. */
    public static BoundFunction bind(boolean asText) {
        return new BoundFunction(
                asText ? "json_each_text" : "json_each",
                List.of(StringType.STRING),
                ROWS,
                true,
                Volatility.NEVER_CHANGES,
                call -> Row.map(call, row -> entries(JsonDocuments.parse(row.string(0), false), asText)));
    }

    private static List<Object> entries(JsonNode document, boolean asText) {
        List<Object> entries = new ArrayList<>();
        if (document.isObject()) {
            document.properties().forEach(member -> entries.add(entry(member.getKey(), member.getValue(), asText)));
        } else if (document.isArray()) {
            document.forEach(element -> entries.add(entry(Integer.toString(entries.size()), element, asText)));
        } else if (!document.isMissingNode()) {
            entries.add(entry(null, document, asText));
        }
        return entries;
    }

    private static List<@Nullable String> entry(@Nullable String key, JsonNode value, boolean asText) {
        return Arrays.asList(key, asText ? JsonDocuments.text(value) : value.toString());
    }
}
