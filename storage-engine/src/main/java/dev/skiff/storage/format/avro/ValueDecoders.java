package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/**
 * Matches a file's schema with the types that are asked for.
 *
 * @param column the top-level column that is being matched; empty above the columns
 */
record ValueDecoders(Location file, String column) {
    AvroValueDecoder ofRecord(Schema record, RowType type) {
        List<AvroValueDecoder> steps = new ArrayList<>();
        for (Schema.Field stored : record.getFields()) {
            int position = type.indexOf(stored.name());
            if (position < 0) {
                steps.add((input, out) -> GenericDatumReader.skip(stored.schema(), input.values()));
            } else {
                ValueDecoders below = column.isEmpty() ? new ValueDecoders(file, stored.name()) : this;
                steps.add(intoField(
                        position, below.of(stored.schema(), type.field(position).type())));
            }
        }
        for (int position = 0; position < type.size(); position++) {
            if (record.getField(type.field(position).name()) == null) {
                steps.add(intoField(position, (input, out) -> out.appendNull()));
            }
        }
        return row(steps.toArray(AvroValueDecoder[]::new));
    }

    private static AvroValueDecoder intoField(int position, AvroValueDecoder field) {
        return (input, out) -> field.read(input, ((RowVector.Builder) out).field(position));
    }

    private static AvroValueDecoder row(AvroValueDecoder... steps) {
        return (input, out) -> {
            for (AvroValueDecoder step : steps) {
                step.read(input, out);
            }
            ((RowVector.Builder) out).endValue();
        };
    }

    private AvroValueDecoder of(Schema schema, DataType type) {
        if (schema.getType() == Schema.Type.NULL) {
            return (input, out) -> out.appendNull();
        }
        if (schema.isUnion()) {
            AvroValueDecoder[] branches =
                    schema.getTypes().stream().map(branch -> of(branch, type)).toArray(AvroValueDecoder[]::new);
            return (input, out) -> branches[input.values().readIndex()].read(input, out);
        }
        AvroValueDecoder decoder = type.kind().isNested() ? ofNested(schema, type) : ofScalar(schema, type);
        if (decoder == null) {
            throw Corruption.wrongType(file, column, schema.getType().getName(), type);
        }
        return decoder;
    }

    private @Nullable AvroValueDecoder ofNested(Schema schema, DataType type) {
        if (type instanceof RowType row) {
            return schema.getType() == Schema.Type.RECORD ? ofRecord(schema, row) : null;
        }
        DataType entryType = ((ListType) type).entryType();
        if (schema.getType() == Schema.Type.ARRAY) {
            return list(of(schema.getElementType(), entryType));
        }
        if (schema.getType() == Schema.Type.MAP && type.kind() != TypeKind.ARRAY) {
            List<DataType> pair = ((RowType) entryType).types();
            return list(row(
                    intoField(0, of(Schema.create(Schema.Type.STRING), pair.get(0))),
                    intoField(1, of(schema.getValueType(), pair.get(1)))));
        }
        return null;
    }

    /** Arrays and maps are framed alike. */
    private static AvroValueDecoder list(AvroValueDecoder entries) {
        return (input, out) -> {
            ListVector.Builder lists = (ListVector.Builder) out;
            for (long count = input.values().readArrayStart();
                    count > 0;
                    count = input.values().arrayNext()) {
                input.checkCanHold(count);
                for (long i = 0; i < count; i++) {
                    entries.read(input, lists.entries());
                }
            }
            lists.endValue();
        };
    }

    private static @Nullable AvroValueDecoder ofScalar(Schema schema, DataType type) {
        Schema.Type stored = schema.getType();
        boolean isInteger = stored == Schema.Type.INT || stored == Schema.Type.LONG;
        boolean isBytes = stored == Schema.Type.STRING || stored == Schema.Type.BYTES || stored == Schema.Type.FIXED;
        LogicalType logical = schema.getLogicalType();
        boolean inMicros = logical != null && logical.getName().endsWith("-micros");
        return switch (type.kind()) {
            case BOOLEAN ->
                stored == Schema.Type.BOOLEAN
                        ? (input, out) -> ((BooleanVector.Builder) out)
                                .append(input.values().readBoolean())
                        : null;
            case TINYINT, SMALLINT, INT, DATE ->
                stored == Schema.Type.INT
                        ? (input, out) ->
                                ((IntVector.Builder) out).append(input.values().readInt())
                        : null;
            case BIGINT -> isInteger ? scaled(1) : null;
            case TIME -> isInteger ? scaled(inMicros ? 1000 : 1_000_000) : null;
            case TIMESTAMP, TIMESTAMP_LTZ ->
                stored == Schema.Type.LONG && type.layout() == Layout.LONG ? scaled(inMicros ? 1 : 1000) : null;
            case FLOAT, DOUBLE -> floatingPoint(stored, type);
            case STRING, BINARY -> isBytes ? bytes(schema) : null;
            case DECIMAL ->
                logical instanceof LogicalTypes.Decimal decimal && decimal.getScale() == ((DecimalType) type).scale()
                        ? decimal(schema, (DecimalType) type)
                        : null;
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE -> null;
        };
    }

    private static AvroValueDecoder scaled(long factor) {
        return (input, out) -> ((LongVector.Builder) out)
                .append(Math.multiplyExact(input.values().readLong(), factor));
    }

    private static @Nullable AvroValueDecoder floatingPoint(Schema.Type stored, DataType type) {
        if (stored == Schema.Type.FLOAT) {
            return (input, out) ->
                    ((DoubleVector.Builder) out).append(input.values().readFloat());
        }
        return stored == Schema.Type.DOUBLE && type.kind() == TypeKind.DOUBLE
                ? (input, out) ->
                        ((DoubleVector.Builder) out).append(input.values().readDouble())
                : null;
    }

    private static AvroValueDecoder bytes(Schema schema) {
        return (input, out) -> {
            long length = length(schema, input);
            ((BytesVector.Builder) out).append(input.readBytes(length), 0, (int) length);
        };
    }

    /** As in Paimon, a sum that it stored past its precision reads as NULL. */
    private static AvroValueDecoder decimal(Schema schema, DecimalType type) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        return (input, out) -> {
            long length = length(schema, input);
            BigInteger unscaled = new BigInteger(input.readBytes(length), 0, (int) length);
            if (unscaled.abs().compareTo(limit) >= 0) {
                out.appendNull();
            } else if (out instanceof LongVector.Builder narrow) {
                narrow.append(unscaled.longValueExact());
            } else {
                ((Int128Vector.Builder) out).append(unscaled);
            }
        };
    }

    private static long length(Schema schema, BlockInput input) throws IOException {
        return schema.getType() == Schema.Type.FIXED
                ? schema.getFixedSize()
                : input.values().readLong();
    }
}
