package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Copies ORC's column vectors, which its reader fills again and again, into ours.
 *
 * @param shift for the milliseconds of a stored instant, those that must be added to it
 */
record FromOrc(LongUnaryOperator shift) {
    FlatVector convert(ColumnVector source, TypeDescription stored, DataType type, int size) {
        if (size == 0) {
            return Vector.of(type);
        }
        if (source.isRepeating && !source.noNulls && source.isNull[0]) {
            return nulls(type, size);
        }
        if (source.isRepeating && size > 1 && !type.kind().isNested()) {
            return new ConstantVector(convert(source, stored, type, 1), size).flatten();
        }
        long[] validity = validity(source, size);
        if (source instanceof LongColumnVector numbers) {
            return integers(
                    numbers.vector,
                    type,
                    type instanceof DecimalType decimal
                            ? withinPrecision(numbers.vector, decimal, validity, size)
                            : validity,
                    size);
        }
        if (source instanceof DoubleColumnVector numbers) {
            return new DoubleVector(type, Arrays.copyOf(numbers.vector, size), validity, size);
        }
        if (source instanceof StructColumnVector struct) {
            return new RowVector(type, fields(struct, stored, (RowType) type, size), validity, size);
        }
        if (source instanceof MultiValuedColumnVector lists) {
            return lists(lists, stored, (ListType) type, validity, size);
        }
        VectorBuilder builder = VectorBuilder.of(type, size);
        for (int row = 0; row < size; row++) {
            if (validity != null && !Bits.get(validity, row)) {
                builder.appendNull();
            } else if (source instanceof BytesColumnVector strings) {
                appendBytes(strings, row, (BytesVector.Builder) builder);
            } else if (source instanceof TimestampColumnVector times) {
                appendTimestamp(OrcTimestamps.get(times, row, (TimestampType) type, shift), builder);
            } else {
                BigDecimal value = ((DecimalColumnVector) source)
                        .vector[row]
                        .getHiveDecimal()
                        .bigDecimalValue();
                builder.appendObject(((DecimalType) type).holds(value) ? value : null);
            }
        }
        return builder.build();
    }

    private static FlatVector nulls(DataType type, int size) {
        return ConstantVector.of(type, null, size).flatten();
    }

    private static long @Nullable [] validity(ColumnVector source, int size) {
        long[] validity = null;
        for (int row = 0; !source.noNulls && !source.isRepeating && row < size; row++) {
            if (source.isNull[row]) {
                validity = validity == null ? Bits.all(size) : validity;
                Bits.clear(validity, row);
            }
        }
        return validity;
    }

    /** As in Paimon, a sum that it stored past its precision reads as NULL. */
    private static long @Nullable [] withinPrecision(
            long[] unscaled, DecimalType type, long @Nullable [] present, int size) {
        long limit = BigInteger.TEN
                .pow(Math.min(type.precision(), DecimalType.MAX_LONG_PRECISION))
                .longValue();
        long[] validity = present;
        for (int row = 0; row < size; row++) {
            if (unscaled[row] >= limit || unscaled[row] <= -limit) {
                validity = validity == null ? Bits.all(size) : validity;
                Bits.clear(validity, row);
            }
        }
        return validity;
    }

    private static FlatVector integers(long[] source, DataType type, long @Nullable [] validity, int size) {
        if (type.layout() == Layout.BOOLEAN) {
            long[] bits = Bits.none(size);
            for (int row = 0; row < size; row++) {
                bits[row >>> 6] |= (source[row] & 1) << row;
            }
            return new BooleanVector(bits, validity, size);
        }
        if (type.layout() == Layout.INT) {
            int[] values = new int[size];
            for (int row = 0; row < size; row++) {
                values[row] = (int) source[row];
            }
            return new IntVector(type, values, validity, size);
        }
        if (type.layout() == Layout.INT128) {
            Int128Vector.Builder wide = new Int128Vector.Builder(type, size);
            for (int row = 0; row < size; row++) {
                wide.append(source[row] >> 63, source[row]);
            }
            return wide.build().withValidity(validity);
        }
        long[] values = Arrays.copyOf(source, size);
        if (type.kind() == TypeKind.TIME) {
            Arrays.setAll(values, row -> source[row] * 1_000_000);
        }
        return new LongVector(type, values, validity, size);
    }

    private static void appendBytes(BytesColumnVector strings, int row, BytesVector.Builder builder) {
        // An empty value may have no array.
        if (strings.length[row] != 0) {
            builder.extend(strings.vector[row], strings.start[row], strings.length[row]);
        }
        builder.endValue();
    }

    private static void appendTimestamp(Instant value, VectorBuilder builder) {
        if (builder instanceof LongVector.Builder micros) {
            micros.append(Timestamps.toMicros(value));
        } else {
            builder.appendObject(value);
        }
    }

    private List<FlatVector> fields(StructColumnVector struct, TypeDescription stored, RowType type, int size) {
        List<FlatVector> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            int position = stored.getFieldNames().indexOf(field.name());
            fields.add(
                    position < 0
                            ? nulls(field.type(), size)
                            : convert(
                                    struct.fields[position],
                                    stored.getChildren().get(position),
                                    field.type(),
                                    size));
        }
        return fields;
    }

    /** The reader lays the entries of one list after those of the one before. */
    private FlatVector lists(
            MultiValuedColumnVector lists,
            TypeDescription stored,
            ListType type,
            long @Nullable [] validity,
            int size) {
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            long length = validity == null || Bits.get(validity, row) ? lists.lengths[row] : 0;
            Corruption.check(length >= 0, "a list has a negative length");
            offsets[row + 1] = Math.toIntExact(offsets[row] + length);
        }
        List<TypeDescription> children = stored.getChildren();
        int count = offsets[size];
        FlatVector entries;
        if (lists instanceof MapColumnVector maps) {
            List<DataType> pair = OrcSchema.pair(type);
            FlatVector keys = convert(maps.keys, children.get(0), pair.get(0), count);
            FlatVector values = convert(maps.values, children.get(1), pair.get(1), count);
            entries = new RowVector(type.entryType(), List.of(keys, values), null, count);
        } else {
            entries = convert(((ListColumnVector) lists).child, children.get(0), type.entryType(), count);
        }
        return new ListVector(type, entries, offsets, validity, size);
    }
}
