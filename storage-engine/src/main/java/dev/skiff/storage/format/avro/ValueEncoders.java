package dev.skiff.storage.format.avro;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import org.apache.avro.Schema;

/** The encoders for the schemas that {@link AvroSchema} makes. */
final class ValueEncoders {
    private ValueEncoders() {}

    static ValueEncoder ofRecord(Schema record, List<? extends Vector> vectors) {
        return sequence(record.getFields().stream()
                .map(field ->
                        ofNullable(field.schema(), vectors.get(field.pos()).flatten(), "`" + field.name() + "`"))
                .toArray(ValueEncoder[]::new));
    }

    private static ValueEncoder sequence(ValueEncoder... parts) {
        return (row, out) -> {
            for (ValueEncoder part : parts) {
                part.write(row, out);
            }
        };
    }

    private static ValueEncoder ofNullable(Schema schema, FlatVector vector, String name) {
        boolean nullable = schema.isUnion();
        ValueEncoder values = of(nullable ? schema.getTypes().get(1) : schema, vector, name);
        return (row, out) -> {
            boolean isNull = vector.isNull(row);
            if (nullable) {
                out.writeIndex(isNull ? 0 : 1);
            } else if (isNull) {
                throw new SkiffException(ErrorCode.NULL_NOT_ALLOWED, "A NULL cannot be stored as " + name);
            }
            if (!isNull) {
                values.write(row, out);
            }
        };
    }

    private static ValueEncoder of(Schema schema, FlatVector vector, String name) {
        return switch (vector.type().kind()) {
            case BOOLEAN -> (row, out) -> out.writeBoolean(((BooleanVector) vector).get(row));
            case TINYINT, SMALLINT, INT, DATE -> (row, out) -> out.writeInt(((IntVector) vector).get(row));
            case BIGINT -> (row, out) -> out.writeLong(((LongVector) vector).get(row));
            case FLOAT -> (row, out) -> out.writeFloat((float) ((DoubleVector) vector).get(row));
            case DOUBLE -> (row, out) -> out.writeDouble(((DoubleVector) vector).get(row));
            case DECIMAL -> (row, out) -> out.writeBytes(unscaled(vector, row).toByteArray());
            case STRING, BINARY -> {
                BytesVector strings = (BytesVector) vector;
                yield (row, out) -> out.writeBytes(strings.data(), strings.start(row), strings.length(row));
            }
            case TIME -> (row, out) -> out.writeInt((int) (((LongVector) vector).get(row) / 1_000_000));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                long microsPerUnit = ((TimestampType) vector.type()).precision() <= 3 ? 1000 : 1;
                yield (row, out) -> out.writeLong(Math.floorDiv(((LongVector) vector).get(row), microsPerUnit));
            }
            case ROW -> ofRecord(schema, ((RowVector) vector).fields());
            case ARRAY, MAP, MULTISET -> ofList(schema, (ListVector) vector, name);
            case INTERVAL_MONTHS, INTERVAL_MICROS, NULL, VARIANT, BLOB, OPAQUE ->
                throw new IllegalStateException("Avro has no type " + vector.type());
        };
    }

    private static BigInteger unscaled(FlatVector decimals, int row) {
        return decimals instanceof LongVector narrow
                ? BigInteger.valueOf(narrow.get(row))
                : ((Int128Vector) decimals).getBigInteger(row);
    }

    /** Arrays and maps are framed alike. */
    private static ValueEncoder ofList(Schema schema, ListVector lists, String name) {
        ValueEncoder entries = schema.getType() == Schema.Type.MAP
                ? sequence(
                        ofNullable(Schema.create(Schema.Type.STRING), lists.keys(), "a key of " + name),
                        ofNullable(schema.getValueType(), lists.values(), "a value of " + name))
                : ofNullable(schema.getElementType(), lists.entries(), "an element of " + name);
        return (row, out) -> {
            out.writeArrayStart();
            out.setItemCount(lists.length(row));
            for (int entry = lists.start(row); entry < lists.end(row); entry++) {
                out.startItem();
                entries.write(entry, out);
            }
            out.writeArrayEnd();
        };
    }
}
