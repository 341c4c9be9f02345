package dev.skiff.storage.manifest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.jspecify.annotations.Nullable;

/**
 * A record as the schema of its own file lays it out, with fields found by name. Avro's generic reader resolves a
 * grammar for each file, which takes longer than decoding a small manifest.
 */
final class AvroRecord {
    private final AvroType type;
    private final @Nullable Object[] values;

    private AvroRecord(AvroType type, @Nullable Object[] values) {
        this.type = type;
        this.values = values;
    }

    static AvroRecord decode(AvroType type, BinaryDecoder in) throws IOException {
        return asRecord(decode(type, in, Integer.MAX_VALUE));
    }

    /** Decodes the record's own fields, and skips the records within it. */
    static AvroRecord decodeOutermost(AvroType type, BinaryDecoder in) throws IOException {
        return asRecord(decode(type, in, 1));
    }

    /** The field's value; null if the file has no such field. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A wrong type fails the file as corrupt.
    <T> @Nullable T optional(String name) {
        Integer position = type.fieldPositions().get(name);
        return position == null ? null : (T) values[position];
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
        for (Map.Entry<String, Integer> field : type.fieldPositions().entrySet()) {
            Object value = values[field.getValue()];
            Schema.Field place = known.getField(field.getKey());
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

    private static AvroRecord asRecord(@Nullable Object value) {
        if (value instanceof AvroRecord record) {
            return record;
        }
        throw new IllegalArgumentException("it holds something other than records");
    }

    /** A record, list, string, byte array, Integer or Long. For a value that is skipped, its type stands in. */
    private static @Nullable Object decode(AvroType type, BinaryDecoder in, int depth) throws IOException {
        return switch (type.kind()) {
            case UNION -> decode(type.part(in.readIndex()), in, depth);
            case NULL -> null;
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case STRING -> in.readString();
            case BYTES -> in.readBytes(null).array();
            case RECORD -> depth == 0 ? skip(type, in) : decodeFields(type, in, depth - 1);
            case ARRAY -> decodeElements(type.part(0), in, depth);
            default -> skip(type, in);
        };
    }

    private static AvroRecord decodeFields(AvroType type, BinaryDecoder in, int depth) throws IOException {
        @Nullable Object[] values = new Object[type.partCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = decode(type.part(i), in, depth);
        }
        return new AvroRecord(type, values);
    }

    private static List<@Nullable Object> decodeElements(AvroType type, BinaryDecoder in, int depth)
            throws IOException {
        long count = in.readArrayStart();
        if (count == 0) {
            return List.of();
        }
        ArrayList<@Nullable Object> elements = new ArrayList<>();
        for (; count > 0; count = in.arrayNext()) {
            for (long i = 0; i < count; i++) {
                elements.add(decode(type, in, depth));
            }
        }
        elements.trimToSize();
        return Collections.unmodifiableList(elements);
    }

    private static AvroType skip(AvroType type, BinaryDecoder in) throws IOException {
        type.skip(in);
        return type;
    }
}
