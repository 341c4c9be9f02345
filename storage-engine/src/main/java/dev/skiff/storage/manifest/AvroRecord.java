package dev.skiff.storage.manifest;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A record as the schema of its own file lays it out, with fields found by name. Avro's generic reader resolves a
 * grammar for each file, which takes longer than decoding a small manifest.
 */
final class AvroRecord {
    private final Schema schema;
    private final @Nullable Object[] values;

    private AvroRecord(Schema schema, @Nullable Object[] values) {
        this.schema = schema;
        this.values = values;
    }

    /** Decodes a record, list, string, byte array, Integer or Long. Values of other types are skipped. */
    static @Nullable Object decode(Schema type, Decoder in) throws IOException {
        return switch (type.getType()) {
            case UNION -> decode(type.getTypes().get(in.readIndex()), in);
            case NULL -> null;
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case STRING -> in.readString();
            case BYTES -> in.readBytes(null).array();
            case RECORD -> {
                List<Schema.Field> fields = type.getFields();
                @Nullable Object[] values = new Object[fields.size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = decode(fields.get(i).schema(), in);
                }
                yield new AvroRecord(type, values);
            }
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
                    for (long i = 0; i < block; i++) {
                        elements.add(decode(type.getElementType(), in));
                    }
                }
                yield elements.isEmpty() ? List.of() : Collections.unmodifiableList(elements);
            }
            default -> {
                GenericDatumReader.skip(type, in);
                yield type;
            }
        };
    }

    /** Encodes the same kinds of values, but a record is the list of its fields. Each union has null first. */
    @SuppressWarnings("NullAway") // Only unions are given null.
    static void encode(Schema type, @Nullable Object value, Encoder out) throws IOException {
        switch (type.getType()) {
            case UNION -> {
                out.writeIndex(value == null ? 0 : 1);
                if (value != null) {
                    encode(type.getTypes().get(1), value, out);
                }
            }
            case INT, LONG -> out.writeLong(((Number) value).longValue());
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeBytes(ByteBuffer.wrap((byte[]) value));
            case RECORD -> {
                for (Schema.Field field : type.getFields()) {
                    encode(field.schema(), ((List<?>) value).get(field.pos()), out);
                }
            }
            case ARRAY -> {
                out.writeArrayStart();
                out.setItemCount(((List<?>) value).size());
                for (Object element : (List<?>) value) {
                    out.startItem();
                    encode(type.getElementType(), element, out);
                }
                out.writeArrayEnd();
            }
            default -> throw new IllegalStateException("No manifest has a field of type " + type);
        }
    }

    /** The field's value; null if the file has no such field. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A wrong type fails the file as corrupt.
    <T> @Nullable T optional(String name) {
        Schema.Field field = schema.getField(name);
        return field == null ? null : (T) values[field.pos()];
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    <T> T required(String name) {
        T value = optional(name);
        if (value == null) {
            throw new IllegalArgumentException("a record lacks " + name);
        }
        return value;
    }

    /** Whether a value would be lost if the record were written again with the given schema. */
    boolean hasValuesOutside(Schema known) {
        for (Schema.Field field : schema.getFields()) {
            Object value = values[field.pos()];
            Schema.Field place = known.getField(field.name());
            if (place == null
                    ? value != null
                    : value instanceof AvroRecord nested
                            && !place.schema().isUnion()
                            && nested.hasValuesOutside(place.schema())) {
                return true;
            }
        }
        return false;
    }
}
