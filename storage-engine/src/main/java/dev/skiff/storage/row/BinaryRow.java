package dev.skiff.storage.row;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable row in Paimon's binary form. It does not know its types, and equals another row with the same bytes. */
public final class BinaryRow {
    /** The partition of a table without partitions, and the key of a file without keys. */
    public static final BinaryRow EMPTY = new BinaryRow(new byte[12], 0);

    /** A manifest puts the number of fields before the row, as a big-endian int. */
    private static final int START = Integer.BYTES;

    private final byte[] serialized;
    private final int fieldCount;
    private int hash;

    private BinaryRow(byte[] serialized, int fieldCount) {
        this.serialized = serialized;
        this.fieldCount = fieldCount;
    }

    /** A row of the given {@link Scalars}. A field of a nested type can only be NULL. */
    public static BinaryRow of(List<DataType> types, List<? extends @Nullable Object> values) {
        List<Vector> columns = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            columns.add(Vector.ofList(types.get(i), Collections.singletonList(values.get(i))));
        }
        return of(columns, 0);
    }

    public static BinaryRow of(List<? extends Vector> columns, int row) {
        if (columns.isEmpty()) {
            return EMPTY;
        }
        RowEncoder encoder = new RowEncoder(columns);
        int length = encoder.encode(row);
        ByteBuffer bytes = ByteBuffer.allocate(START + length).putInt(columns.size());
        return new BinaryRow(bytes.put(encoder.buffer(), 0, length).array(), columns.size());
    }

    /** From the form that manifests hold. The array is kept, not copied. */
    public static BinaryRow deserialize(byte[] bytes) {
        int count = bytes.length < START ? -1 : ByteBuffer.wrap(bytes).getInt();
        if (count < 0 || count > bytes.length / RowLayout.SLOT || START + RowLayout.slot(count, count) > bytes.length) {
            throw corrupt("its " + bytes.length + " bytes cannot hold its fields");
        }
        return count == 0 ? EMPTY : new BinaryRow(bytes, count);
    }

    /** Orders rows of the given types as Paimon orders keys: field by field, NULL first. */
    public static Comparator<BinaryRow> comparator(List<DataType> types) {
        return (left, right) -> {
            for (int i = 0; i < types.size(); i++) {
                Object one = left.value(i, types.get(i));
                Object other = right.value(i, types.get(i));
                int order = one == null || other == null
                        ? Boolean.compare(one != null, other != null)
                        : Scalars.compare(one, other);
                if (order != 0) {
                    return order;
                }
            }
            return 0;
        };
    }

    /** The form that manifests hold. The array is shared, and nobody may change it. */
    public byte[] serialize() {
        return serialized;
    }

    public int fieldCount() {
        return fieldCount;
    }

    /** Every field as one of the {@link Scalars}. */
    public List<@Nullable Object> values(List<DataType> types) {
        List<@Nullable Object> values = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            values.add(value(i, types.get(i)));
        }
        return Collections.unmodifiableList(values);
    }

    /** One field as one of the {@link Scalars}. Nested types never carry a value in a manifest, and read as NULL. */
    public @Nullable Object value(int field, DataType type) {
        if (field >= fieldCount) {
            throw corrupt("it has " + fieldCount + " fields, fewer than its schema");
        }
        if ((serialized[START + RowLayout.nullByte(field)] & RowLayout.nullMask(field)) != 0) {
            return null;
        }
        try {
            return decode(START + RowLayout.slot(fieldCount, field), type);
        } catch (DateTimeException e) {
            throw corrupt(e.getMessage());
        }
    }

    private @Nullable Object decode(int position, DataType type) {
        long slot = RowLayout.word(serialized, position);
        int lowHalf = (int) slot;
        return switch (type.kind()) {
            case BOOLEAN -> (byte) slot != 0;
            case TINYINT -> (int) (byte) slot;
            case SMALLINT -> (int) (short) slot;
            case INT -> lowHalf;
            case BIGINT -> slot;
            case FLOAT -> Float.intBitsToFloat(lowHalf);
            case DOUBLE -> Double.longBitsToDouble(slot);
            case DATE -> LocalDate.ofEpochDay(lowHalf);
            case TIME -> LocalTime.ofNanoOfDay(lowHalf * RowLayout.NANOS_PER_MILLI);
            case DECIMAL -> decimal(slot, (DecimalType) type);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(slot, (TimestampType) type);
            case STRING -> new String(bytes(position, slot), StandardCharsets.UTF_8);
            case BINARY -> new Bytes(bytes(position, slot));
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE -> null;
        };
    }

    private BigDecimal decimal(long slot, DecimalType type) {
        if (type.layout() == Layout.LONG) {
            return BigDecimal.valueOf(slot, type.scale());
        }
        int count = (int) slot;
        if (count < 1 || count > RowLayout.WIDE_DECIMAL_BYTES) {
            throw corrupt("a decimal has " + count + " bytes");
        }
        return new BigDecimal(new BigInteger(serialized, follow(slot, count), count), type.scale());
    }

    private Object timestamp(long slot, TimestampType type) {
        Instant instant = RowLayout.isWideTimestamp(type)
                ? Instant.ofEpochMilli(RowLayout.word(serialized, follow(slot, RowLayout.SLOT)))
                        .plusNanos(slot & 0xFFFFFFFFL)
                : Instant.ofEpochMilli(slot);
        return Timestamps.asScalar(instant, type);
    }

    private byte[] bytes(int position, long slot) {
        if (slot < 0) {
            int count = (int) (slot >>> 56) & ~RowLayout.INLINE_MARK;
            if (count > RowLayout.MAX_INLINE_BYTES) {
                throw corrupt("a slot claims to hold " + count + " bytes");
            }
            return Arrays.copyOfRange(serialized, position, position + count);
        }
        int start = follow(slot, (int) slot);
        return Arrays.copyOfRange(serialized, start, start + (int) slot);
    }

    /** Where the value that a slot points to starts in the array. */
    private int follow(long slot, int count) {
        long start = START + (slot >>> 32);
        if (count < 0 || start + count > serialized.length) {
            throw corrupt("a value lies past its end");
        }
        return (int) start;
    }

    private static SkiffException corrupt(@Nullable String reason) {
        return new SkiffException(ErrorCode.CORRUPT_FILE, "A binary row in a manifest is corrupt: " + reason);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BinaryRow row && Arrays.equals(serialized, row.serialized);
    }

    /** Paimon's hash of the row, as {@link RowHasher} gives it. */
    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = RowHasher.hash(serialized, START, serialized.length - START);
            hash = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(serialized, START, serialized.length);
    }
}
