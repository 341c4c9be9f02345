package dev.skiff.storage.vector;

import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.variant.Keys;
import dev.skiff.storage.type.variant.Variant;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Strings or binary values: row {@code i} is {@code data[offsets[i]..offsets[i + 1])}. The first offset need not be 0. */
public final class BytesVector extends FlatVector {
    private final byte[] data;
    private final int[] offsets;

    public BytesVector(DataType type, byte[] data, int[] offsets, long @Nullable [] validity, int size) {
        super(type, Layout.BYTES, size, validity);
        this.data = data;
        this.offsets = offsets;
    }

    public byte[] data() {
        return data;
    }

    public int[] offsets() {
        return offsets;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    /** Whether every value is well-formed UTF-8. */
    public boolean isUtf8() {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        try {
            for (int row = 0; row < size(); row++) {
                if (!isNull(row) && !isAscii(row)) {
                    decoder.decode(ByteBuffer.wrap(data, start(row), length(row)));
                }
            }
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    private boolean isAscii(int row) {
        int bits = 0;
        for (int i = start(row), end = end(row); i < end; i++) {
            bits |= data[i];
        }
        return bits >= 0;
    }

    public String getString(int row) {
        return new String(data, start(row), length(row), StandardCharsets.UTF_8);
    }

    public byte[] getBytes(int row) {
        return Arrays.copyOfRange(data, start(row), end(row));
    }

    /** A VARIANT's value, which shares this vector's bytes. */
    public Variant getVariant(int row) {
        return Variant.of(data, start(row), end(row));
    }

    public BlobValue getBlob(int row) {
        return BlobValue.decode(data, start(row), end(row));
    }

    @Override
    public BytesVector gather(int[] rows, int count) {
        Builder builder = new Builder(type(), count, 0);
        builder.appendRows(this, rows, 0, count);
        return builder.build();
    }

    @Override
    public BytesVector slice(int from, int count) {
        return new BytesVector(
                type(), data, Arrays.copyOfRange(offsets, from, from + count + 1), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        BytesVector that = (BytesVector) other;
        return Arrays.compareUnsigned(data, start(row), end(row), that.data, that.start(otherRow), that.end(otherRow));
    }

    @Override
    Object box(int row) {
        return switch (type().kind()) {
            case STRING -> getString(row);
            case VARIANT -> Variant.of(getBytes(row), 0, length(row));
            case BLOB -> getBlob(row);
            default -> new Bytes(getBytes(row));
        };
    }

    @Override
    long valueBytes() {
        return data.length + 4L * offsets.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        // Bytes that a user chose must never be taken for a reference to a file.
        if (newType.kind() != type().kind()
                && !(newType.kind().isComparable() && type().kind().isComparable())) {
            throw new IllegalArgumentException("The bytes of a " + type() + " are not those of a " + newType);
        }
        return new BytesVector(newType, data, offsets, newValidity, size());
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private byte[] data;
        private int[] offsets;
        private int used;

        public Builder(DataType type, int capacity) {
            this(type, capacity, 0);
        }

        public Builder(DataType type, int capacity, int byteCapacity) {
            super(type, capacity);
            data = new byte[byteCapacity];
            offsets = new int[capacity + 1];
        }

        public void append(String value) {
            append(value.getBytes(StandardCharsets.UTF_8));
        }

        public void append(Variant value) {
            Keys keys = value.keys();
            extend(keys.bytes(), keys.start(), keys.end() - keys.start());
            append(value.bytes(), value.start(), value.end() - value.start());
        }

        public void append(byte[] value) {
            append(value, 0, value.length);
        }

        public void append(byte[] source, int from, int length) {
            extend(source, from, length);
            endValue();
        }

        /** Adds bytes to a value that is put together from pieces; {@link #endValue} makes it a row. */
        public void extend(byte[] source, int from, int length) {
            reserveBytes(length);
            System.arraycopy(source, from, data, used, length);
            used += length;
        }

        public void endValue() {
            reserve(1);
            offsets[++size] = used;
        }

        @Override
        public BytesVector build() {
            return new BytesVector(type, data, offsets, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return data.length + 4L * offsets.length;
        }

        @Override
        void resize(int newCapacity) {
            offsets = Arrays.copyOf(offsets, newCapacity + 1);
        }

        @Override
        void appendScalar(Object scalar) {
            switch (type.kind()) {
                case STRING -> append((String) scalar);
                case VARIANT -> append((Variant) scalar);
                case BLOB -> append(((BlobValue) scalar).encode());
                default -> append(((Bytes) scalar).array());
            }
        }

        @Override
        void writeNull() {
            offsets[size + 1] = used;
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            BytesVector values = (BytesVector) source;
            int start = values.offsets[from];
            int shift = used - start;
            extend(values.data, start, values.offsets[from + count] - start);
            for (int i = 1; i <= count; i++) {
                offsets[size + i] = values.offsets[from + i] + shift;
            }
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            BytesVector values = (BytesVector) source;
            long total = 0;
            for (int i = 0; i < count; i++) {
                total += values.length(rows[from + i]);
            }
            reserveBytes(total);
            int end = used;
            for (int i = 0; i < count; i++) {
                int row = rows[from + i];
                int length = values.length(row);
                System.arraycopy(values.data, values.start(row), data, end, length);
                end += length;
                offsets[size + i + 1] = end;
            }
            used = end;
        }

        private void reserveBytes(long length) {
            if (length > data.length - used) {
                data = Arrays.copyOf(data, grownLength(data.length, used + length));
            }
        }
    }
}
