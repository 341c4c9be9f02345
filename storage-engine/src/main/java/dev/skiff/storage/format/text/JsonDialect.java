package dev.skiff.storage.format.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.FormatOptions;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON as Paimon writes it: a ROW or a MAP is an object, and every scalar is a string, even a number. */
record JsonDialect(String lineDelimiter) implements Dialect {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    static JsonDialect of(FormatOptions options) {
        return new JsonDialect(options.verbatim("\n", "json.line-delimiter"));
    }

    @Override
    public String extension() {
        return "json";
    }

    @Override
    public boolean hasHeader() {
        return false;
    }

    @Override
    public void checkColumn(Field column) {
        if (!canStore(column.type())) {
            throw ScalarText.cannotStore("JSON", column.name(), "the type " + column.type());
        }
    }

    @Override
    public String print(RowType columns, List<@Nullable Object> row) {
        StringWriter line = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(line)) {
            write(row, columns, "", out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }

    @Override
    public Function<String, List<@Nullable Object>> parser(RowType stored, RowType wanted) {
        return line -> {
            try (JsonParser in = JSON.createParser(line)) {
                in.nextToken();
                return readRow(in, wanted);
            } catch (JsonProcessingException e) {
                throw new Corruption(e.getOriginalMessage());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static boolean canStore(DataType type) {
        if (type instanceof RowType row) {
            return row.types().stream().allMatch(JsonDialect::canStore);
        }
        if (type instanceof MapType map) {
            return ScalarText.hasText(map.key())
                    && map.key().kind() != TypeKind.BINARY
                    && !map.key().kind().isTimestamp()
                    && canStore(map.value());
        }
        return type instanceof ArrayType array ? canStore(array.element()) : ScalarText.hasText(type);
    }

    private static void write(@Nullable Object value, DataType type, String column, JsonGenerator out)
            throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (type instanceof RowType row) {
            out.writeStartObject();
            for (int i = 0; i < row.size(); i++) {
                Field field = row.field(i);
                out.writeFieldName(field.name());
                write(((List<?>) value).get(i), field.type(), column.isEmpty() ? field.name() : column, out);
            }
            out.writeEndObject();
        } else if (type instanceof MapType map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                if (entry.getKey() == null) {
                    throw ScalarText.cannotStore("JSON", column, "a map with a NULL key");
                }
                out.writeFieldName(ScalarText.print(entry.getKey(), column));
                write(entry.getValue(), map.value(), column, out);
            }
            out.writeEndObject();
        } else if (type instanceof ArrayType array) {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                write(element, array.element(), column, out);
            }
            out.writeEndArray();
        } else {
            out.writeString(ScalarText.print(value, column));
        }
    }

    private static List<@Nullable Object> readRow(JsonParser in, RowType type) throws IOException {
        expect(in.currentToken() == JsonToken.START_OBJECT, type);
        @Nullable Object[] values = new Object[type.size()];
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            int position = type.indexOf(name);
            if (position < 0) {
                in.skipChildren();
            } else {
                values[position] = read(in, type.field(position).type());
            }
        }
        return Arrays.asList(values);
    }

    private static @Nullable Object read(JsonParser in, DataType type) throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            return null;
        }
        if (type instanceof RowType row) {
            return readRow(in, row);
        }
        if (type instanceof MapType map) {
            expect(in.currentToken() == JsonToken.START_OBJECT, type);
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
                in.nextToken();
                entries.put(ScalarText.parse(key, map.key()), read(in, map.value()));
            }
            return entries;
        }
        if (type instanceof ArrayType array) {
            expect(in.currentToken() == JsonToken.START_ARRAY, type);
            List<@Nullable Object> elements = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(in, array.element()));
            }
            return elements;
        }
        expect(in.currentToken().isScalarValue(), type);
        return ScalarText.parse(in.getText(), type);
    }

    private static void expect(boolean fits, DataType type) {
        if (!fits) {
            throw new Corruption("a value is no " + type);
        }
    }
}
