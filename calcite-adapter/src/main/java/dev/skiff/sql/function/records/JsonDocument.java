package dev.skiff.sql.function.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.json.EngineJson;
import dev.skiff.sql.function.json.JsonDocuments;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantJson;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON in a row's first argument as a value of the result's type.
 *
 * @param converts whether a value of another kind is cast, and is NULL by itself if that fails, as in DuckDB. In Spark it
 *     is not cast, and makes NULL the whole field of the nearest ROW around it
 * @param rewrites whether a number, array or object that is read as a string has Spark's text, and not the document's
 */
record JsonDocument(Row row, RecordOptions options, boolean converts, boolean rewrites) {
    /** Stands for a value that is not of its type. */
    private static final Object MISFIT = new Object();

    @Nullable
    Object read() {
        DataType type = row.resultType();
        if (row.string(0).isBlank() && !converts) {
            return null;
        }
        if (rewrites && (type.contains(TypeKind.MAP) || type.contains(TypeKind.STRING))) {
            // This refuses equal keys, all of which Spark keeps in a map or a text.
            EngineJson.withDoubles(row);
        }
        JsonNode document = parse(converts || options.failsFast());
        if (document.isObject() && !converts && type instanceof ArrayType array && array.element() instanceof RowType) {
            document = JsonNodeFactory.instance.arrayNode().add(document);
        }
        Object value = document.isMissingNode() || (document.isNull() && !converts) ? MISFIT : value(document, type);
        if (value != MISFIT) {
            return value;
        }
        return type instanceof RowType fields ? Collections.nCopies(fields.size(), null) : null;
    }

    /** The document, whose types are wanted. */
    Variant sample() {
        try {
            return VariantJson.parse(parse(true).toString());
        } catch (IllegalArgumentException e) {
            throw row.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** The first document in the text; the missing node if there is none, and none is required. */
    private JsonNode parse(boolean required) {
        try (JsonParser parser = options.parsers().createParser(row.string(0))) {
            JsonNode document = parser.nextToken() == null ? MissingNode.getInstance() : JsonDocuments.read(parser);
            if (required && (document.isMissingNode() || parser.nextToken() != null)) {
                throw row.invalid("it is not one JSON document");
            }
            return document;
        } catch (StreamConstraintsException e) {
            throw JsonDocuments.tooLarge(e);
        } catch (IOException e) {
            if (required) {
                throw row.invalid("it is not JSON");
            }
            return MissingNode.getInstance();
        }
    }

    private @Nullable Object value(JsonNode node, DataType type) {
        if (type.kind() == TypeKind.VARIANT && !node.isMissingNode()) {
            try {
                return VariantJson.parse(node.toString());
            } catch (IllegalArgumentException e) {
                return misfit(node, type);
            }
        }
        String text = node.isContainerNode() && type.kind().isNested() ? "" : JsonDocuments.text(node);
        if (text == null) {
            return null;
        }
        if (rewrites && type.kind() == TypeKind.STRING && !node.isTextual()) {
            return Objects.requireNonNullElse(EngineJson.withDoubles(text), text);
        }
        if (!type.kind().isNested()) {
            Object scalar = converts ? options.convert(text, type) : scalar(node, text, type);
            return scalar == null ? misfit(node, type) : scalar;
        }
        if (type instanceof ArrayType ? !node.isArray() : !node.isObject()) {
            return misfit(node, type);
        }
        return type instanceof RowType fields ? fields(node, fields) : entries(node, (ListType) type);
    }

    private List<@Nullable Object> fields(JsonNode object, RowType type) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : type.fields()) {
            Object value = value(object.path(field.name()), field.type());
            values.add(value == MISFIT ? null : value);
        }
        return values;
    }

    private @Nullable Object entries(JsonNode container, ListType type) {
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = new ArrayList<>();
            container.forEach(element -> elements.add(value(element, array.element())));
            return elements.contains(MISFIT) ? MISFIT : elements;
        }
        List<DataType> types = ((RowType) type.entryType()).types();
        Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
        container
                .properties()
                .forEach(pair ->
                        pairs.put(options.convert(pair.getKey(), types.get(0)), value(pair.getValue(), types.get(1))));
        return pairs.containsKey(null) || pairs.containsValue(MISFIT) ? misfit(container, type) : pairs;
    }

    /** Null unless the JSON is of a kind that Spark reads as the type. */
    private @Nullable Object scalar(JsonNode node, String text, DataType type) {
        boolean whole = node.isPojo() && text.chars().allMatch(each -> each == '-' || Character.isDigit(each));
        if (whole && type.kind() == TypeKind.TIMESTAMP_LTZ) {
            return options.convert(text, SimpleType.BIGINT) instanceof Long seconds ? instant(seconds, type) : null;
        }
        if (type.kind() == TypeKind.BINARY) {
            return node.isTextual() ? base64(text) : null;
        }
        boolean fits = switch (type.kind()) {
            case STRING -> true;
            case BOOLEAN -> node.isBoolean();
            case TINYINT, SMALLINT, INT, BIGINT -> whole;
            case FLOAT, DOUBLE -> node.isPojo() || text.matches("NaN|[+-]?(INF|Infinity)");
            case DECIMAL -> node.isPojo() || node.isTextual();
            default -> node.isTextual();
        };
        return fits ? options.convert(text, type) : null;
    }

    private @Nullable Object instant(long seconds, DataType type) {
        try {
            return Temporals.convert(Instant.ofEpochSecond(seconds), type, row.zone());
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static @Nullable Bytes base64(String text) {
        try {
            return new Bytes(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private @Nullable Object misfit(JsonNode node, DataType type) {
        if (options.failsFast()) {
            throw row.invalid(
                    ValueText.quoted(node.toString(), StringType.STRING, row.zone()) + " is not of the type " + type);
        }
        return converts ? null : MISFIT;
    }
}
