package dev.skiff.storage.format.arrow;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.PlainValues;
import dev.skiff.storage.vector.RowVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Lays a batch out as Arrow's buffers, in the types that {@link ArrowTypes} gives. */
final class ArrowEncoder {
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ByteBuffer> buffers = new ArrayList<>();

    private ArrowEncoder() {}

    static ArrowBuffers encode(Batch batch, RowType columns) {
        ArrowEncoder encoder = new ArrowEncoder();
        for (int i = 0; i < columns.size(); i++) {
            encoder.add(
                    PlainValues.of(batch.column(i), ZoneOffset.UTC).flatten(),
                    columns.field(i).name());
        }
        return new ArrowBuffers(batch.size(), encoder.nodes, encoder.buffers, List.of());
    }

    private void add(FlatVector vector, String column) {
        int size = vector.size();
        if (vector.type() == SimpleType.NULL) {
            nodes.add(new ArrowFieldNode(size, size));
            return;
        }
        long[] validity = vector.validity();
        nodes.add(new ArrowFieldNode(size, validity == null ? 0 : size - Bits.count(validity, size)));
        addWords(validity == null ? new long[0] : validity, validity == null ? 0 : Bits.words(size));
        switch (vector.type().layout()) {
            case BOOLEAN -> addWords(((BooleanVector) vector).bits(), Bits.words(size));
            case INT -> addInts((IntVector) vector);
            case LONG -> addLongs((LongVector) vector);
            case DOUBLE -> addDoubles((DoubleVector) vector);
            case INT128 -> addWide((Int128Vector) vector, column);
            case BYTES -> {
                BytesVector bytes = (BytesVector) vector;
                addOffsets(bytes.offsets(), size);
                buffers.add(ByteBuffer.wrap(bytes.data(), bytes.start(0), bytes.offsets()[size] - bytes.start(0))
                        .slice());
            }
            case LIST -> {
                ListVector lists = (ListVector) vector;
                addOffsets(lists.offsets(), size);
                add(lists.entries().slice(lists.start(0), lists.offsets()[size] - lists.start(0)), column);
            }
            case ROW -> ((RowVector) vector).fields().forEach(field -> add(field, column));
        }
    }

    private void addInts(IntVector vector) {
        int size = vector.size();
        if (vector.type() == SimpleType.TINYINT) {
            ByteBuffer buffer = newBuffer(size, Byte.BYTES);
            for (int row = 0; row < size; row++) {
                buffer.put(row, (byte) vector.get(row));
            }
        } else if (vector.type() == SimpleType.SMALLINT) {
            ByteBuffer buffer = newBuffer(size, Short.BYTES);
            for (int row = 0; row < size; row++) {
                buffer.putShort(row * Short.BYTES, (short) vector.get(row));
            }
        } else {
            newBuffer(size, Integer.BYTES).asIntBuffer().put(vector.values(), 0, size);
        }
    }

    private void addLongs(LongVector vector) {
        if (vector.type().kind() != TypeKind.DECIMAL) {
            addWords(vector.values(), vector.size());
            return;
        }
        ByteBuffer buffer = newBuffer(vector.size(), 2 * Long.BYTES);
        for (int row = 0; row < vector.size(); row++) {
            buffer.putLong(vector.get(row)).putLong(vector.get(row) >> 63);
        }
        buffer.rewind();
    }

    private void addDoubles(DoubleVector vector) {
        if (vector.type() == SimpleType.DOUBLE) {
            newBuffer(vector.size(), Double.BYTES).asDoubleBuffer().put(vector.values(), 0, vector.size());
            return;
        }
        ByteBuffer buffer = newBuffer(vector.size(), Float.BYTES);
        for (int row = 0; row < vector.size(); row++) {
            buffer.putFloat(row * Float.BYTES, (float) vector.get(row));
        }
    }

    private void addWide(Int128Vector vector, String column) {
        if (vector.type().kind() == TypeKind.DECIMAL) {
            addWords(vector.words(), 2 * vector.size());
            return;
        }
        ByteBuffer buffer = newBuffer(vector.size(), Long.BYTES);
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.fitsLong(row) && !vector.isNull(row)) {
                throw new SkiffException(
                        ErrorCode.INVALID_DATETIME,
                        "Column '" + column + "' holds " + vector.getObject(row)
                                + ", but Arrow's nanoseconds cover only the years 1678 to 2261; cast it to TIMESTAMP(6)");
            }
            buffer.putLong(row * Long.BYTES, vector.low(row));
        }
    }

    private void addOffsets(int[] offsets, int size) {
        ByteBuffer buffer = newBuffer(size + 1, Integer.BYTES);
        for (int row = 0; row <= size; row++) {
            buffer.putInt(row * Integer.BYTES, offsets[row] - offsets[0]);
        }
    }

    private void addWords(long[] words, int count) {
        newBuffer(count, Long.BYTES).asLongBuffer().put(words, 0, count);
    }

    private ByteBuffer newBuffer(int count, int width) {
        ByteBuffer buffer =
                ByteBuffer.allocate(Math.multiplyExact(count, width)).order(ByteOrder.LITTLE_ENDIAN);
        buffers.add(buffer);
        return buffer;
    }
}
