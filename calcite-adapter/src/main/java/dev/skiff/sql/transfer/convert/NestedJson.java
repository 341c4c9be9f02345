package dev.skiff.sql.transfer.convert;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a column of nested values from their JSON. The values are first taken apart into vectors of the same shape with strings at the
 * leaves, and each leaf is then converted as a column is. CAST reads JSON by other rules, in {@code JsonShapes}: only a file may have bare
 * NaN or a nested value in quotes.
 */
final class NestedJson {
    private final TextCasts cells;
    private final FileOptions options;

    NestedJson(TextCasts cells) {
        this.cells = cells;
        options = cells.spellings().options();
    }

    /** A failure does not say which row it is about. */
    FlatVector read(BytesVector texts, DataType type) {
        VectorBuilder parts = VectorBuilder.of(withTextLeaves(type), texts.size());
        try {
            for (int row = 0; row < texts.size(); row++) {
                if (texts.isNull(row)) {
                    parts.appendNull();
                } else {
                    addWhole(
                            JsonValues.FACTORY.createParser(texts.data(), texts.start(row), texts.length(row)),
                            type,
                            parts);
                }
            }
        } catch (JsonProcessingException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, JsonValues.cause(e), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return convert(parts.build(), type);
    }

    private static DataType withTextLeaves(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), withTextLeaves(field.type())))
                    .toList());
        } else if (type instanceof ArrayType array) {
            return new ArrayType(withTextLeaves(array.element()));
        }
        return type instanceof ListType map
                ? new MapType(StringType.STRING, withTextLeaves(valueType(map)))
                : StringType.STRING;
    }

    private static DataType valueType(ListType map) {
        return ((RowType) map.entryType()).field(1).type();
    }

    private void addWhole(JsonParser text, DataType type, VectorBuilder parts) throws IOException {
        try (JsonParser json = text) {
            if (json.nextToken() == null || json.currentToken().isScalarValue()) {
                throw mismatch(type);
            }
            add(json, type, parts);
            if (json.nextToken() != null) {
                throw mismatch(type);
            }
        }
    }

    private void add(JsonParser json, DataType type, VectorBuilder parts) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            parts.appendNull();
        } else if (parts instanceof BytesVector.Builder leaf) {
            leaf.append(leafText(json, type));
        } else if (token == JsonToken.VALUE_STRING) {
            String quoted = Spellings.trim(json.getText());
            if (TextCasts.meansNull(quoted)) {
                parts.appendNull();
            } else {
                addWhole(JsonValues.FACTORY.createParser(quoted), type, parts);
            }
        } else if (token != (type instanceof ArrayType ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            throw mismatch(type);
        } else if (type instanceof RowType row) {
            addRow(json, row, (RowVector.Builder) parts);
        } else {
            addEntries(json, (ListType) type, (ListVector.Builder) parts);
        }
    }

    private String leafText(JsonParser json, DataType type) throws IOException {
        JsonToken token = json.currentToken();
        boolean keepsJson = type.kind() == TypeKind.VARIANT && token != JsonToken.FIELD_NAME;
        if (token.isStructStart() && !keepsJson && type.kind() != TypeKind.STRING) {
            throw mismatch(type);
        }
        String text = keepsJson || token.isStructStart() ? JsonValues.text(json) : json.getText();
        if (JsonValues.hasHalfCharacter(text)) {
            throw new SkiffException(ErrorCode.MALFORMED_INPUT, JsonValues.HALF_CHARACTER);
        }
        // An export writes a map's keys as it writes numbers, but in quotes.
        return token == JsonToken.VALUE_STRING ? text : Spellings.ofPlainNumber(text, type, options);
    }

    private void addRow(JsonParser json, RowType type, RowVector.Builder row) throws IOException {
        int next = 0;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int field =
                    next < type.size() && type.field(next).name().equals(name) ? next : ColumnMatch.find(type, name);
            json.nextToken();
            if (field >= 0 && row.field(field).size() == row.size()) {
                add(json, type.field(field).type(), row.field(field));
                next = field + 1;
            } else if (field < 0 && options.ignoreExtraColumns()) {
                json.skipChildren();
            } else {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST,
                        field < 0 ? type + " has no field '" + name + "'" : "it has the field '" + name + "' twice");
            }
        }
        for (int field = 0; field < type.size(); field++) {
            if (row.field(field).size() == row.size()) {
                row.field(field).appendNull();
            }
        }
        row.endValue();
    }

    private void addEntries(JsonParser json, ListType type, ListVector.Builder list) throws IOException {
        while (!json.nextToken().isStructEnd()) {
            if (type instanceof ArrayType array) {
                add(json, array.element(), list.entries());
            } else {
                RowVector.Builder entry = (RowVector.Builder) list.entries();
                List<Field> pair = ((RowType) type.entryType()).fields();
                add(json, pair.get(0).type(), entry.field(0));
                json.nextToken();
                add(json, pair.get(1).type(), entry.field(1));
                entry.endValue();
            }
        }
        list.endValue();
    }

    private FlatVector convert(FlatVector parts, DataType type) {
        if (parts instanceof RowVector row) {
            List<FlatVector> fields = new ArrayList<>();
            for (Field field : ((RowType) type).fields()) {
                FlatVector values = convert(row.field(fields.size()), field.type());
                for (int i = 0; !field.nullable() && i < row.size(); i++) {
                    NestedValues.require(row.isNull(i) || !values.isNull(i), field.name());
                }
                fields.add(values);
            }
            return new RowVector(type, fields, row.validity(), row.size());
        } else if (parts instanceof ListVector list) {
            FlatVector entries = convert(list.entries(), ((ListType) type).entryType());
            ListVector converted = new ListVector(type, entries, list.offsets(), list.validity(), list.size());
            NestedValues.check(converted);
            return converted;
        }
        return cells.every((BytesVector) parts, type);
    }

    private static SkiffException mismatch(DataType type) {
        return new SkiffException(ErrorCode.INVALID_CAST, "its JSON does not have the shape of " + type);
    }
}
