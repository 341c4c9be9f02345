package dev.skiff.sql.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.JsonText;
import dev.skiff.sql.function.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values as JSON. A ROW is an object with its field names, and so is a map, with the text of its keys. */
public final class JsonValues {
    /** JSON has no NaN or Infinity, but Python and others write them bare. */
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private JsonValues() {}

    /** The text of a value where it stands alone: JSON if it is nested, and otherwise plain. */
    public static String cell(@Nullable Object value, DataType type, ZoneId zone) {
        return type.kind().isNested() ? JsonText.of(value, type, zone) : ValueText.of(value, type, zone);
    }

    /** Reads a nested value; {@code cells} converts the text of each part that is not written as an object or array. */
    static @Nullable Object parse(String text, DataType type, BiFunction<String, DataType, @Nullable Object> cells) {
        try (JsonParser json = FACTORY.createParser(text)) {
            if (json.nextToken() == null || json.currentToken().isScalarValue()) {
                throw mismatch(type);
            }
            Object value = read(json, type, cells);
            if (json.nextToken() != null) {
                throw mismatch(type);
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, "it is not JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Object read(
            JsonParser json, DataType type, BiFunction<String, DataType, @Nullable Object> cells) throws IOException {
        if (json.currentToken().isScalarValue()) {
            return json.hasToken(JsonToken.VALUE_NULL) ? null : cells.apply(json.getText(), type);
        }
        if (!type.kind().isNested() || json.hasToken(JsonToken.START_ARRAY) != (type instanceof ArrayType)) {
            throw mismatch(type);
        }
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(json, array.element(), cells));
            }
            return elements;
        }
        RowType parts = (RowType) (type instanceof ListType map ? map.entryType() : type);
        Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int part = type instanceof RowType ? ColumnMatch.find(parts, name) : 1;
            if (part < 0) {
                throw new SkiffException(ErrorCode.INVALID_CAST, type + " has no field '" + name + "'");
            }
            json.nextToken();
            members.put(
                    type instanceof RowType
                            ? part
                            : cells.apply(name, parts.field(0).type()),
                    read(json, parts.field(part).type(), cells));
        }
        return type instanceof RowType
                ? IntStream.range(0, parts.size()).mapToObj(members::get).toList()
                : members;
    }

    private static SkiffException mismatch(DataType type) {
        return new SkiffException(ErrorCode.INVALID_CAST, "its JSON does not have the shape of " + type);
    }
}
