package dev.skiff.storage.fs;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A batch as the bytes of its arrays, one after the other. Only the process that wrote them reads them. */
final class BatchCodec {
    /** Room in each column for its flags and its last offset, so that the buffer seldom has to grow. */
    private static final int SPARE_BYTES = 64;

    private ByteBuffer buffer;

    private BatchCodec(ByteBuffer buffer) {
        this.buffer = buffer.order(ByteOrder.nativeOrder());
    }

    static ByteBuffer encode(Batch batch) {
        Batch flat = batch.flatten();
        long expected = 0;
        for (Vector column : flat.columns()) {
            expected += FlatSize.of(column) + flat.size() / 8 + SPARE_BYTES;
        }
        BatchCodec out = new BatchCodec(ByteBuffer.allocate(Math.toIntExact(expected)));
        flat.columns().forEach(column -> out.write((FlatVector) column));
        return out.buffer.flip();
    }

    static Batch decode(ByteBuffer bytes, List<DataType> types, int size) {
        BatchCodec in = new BatchCodec(bytes);
        List<Vector> columns = new ArrayList<>(types.size());
        types.forEach(type -> columns.add(in.read(type, size)));
        return new Batch(columns, size);
    }

    private void write(FlatVector column) {
        int size = column.size();
        long[] validity = column.validity();
        room(1).put((byte) (validity == null ? 0 : 1));
        if (validity != null) {
            writeLongs(validity, Bits.words(size));
        }
        if (column instanceof LongVector longs) {
            writeLongs(longs.values(), size);
        } else if (column instanceof IntVector ints) {
            writeInts(ints.values(), size);
        } else if (column instanceof DoubleVector doubles) {
            room(8 * size).asDoubleBuffer().put(doubles.values(), 0, size);
        } else if (column instanceof Int128Vector wide) {
            writeLongs(wide.words(), 2 * size);
        } else if (column instanceof BooleanVector booleans) {
            writeLongs(booleans.bits(), Bits.words(size));
        } else if (column instanceof BytesVector bytes) {
            int length = bytes.start(size) - bytes.start(0);
            writeInts(bytes.offsets(), size + 1);
            room(length).put(bytes.data(), bytes.start(0), length);
        } else if (column instanceof ListVector lists) {
            writeInts(lists.offsets(), size + 1);
            write(lists.entries().slice(lists.start(0), lists.start(size) - lists.start(0)));
        } else {
            ((RowVector) column).fields().forEach(this::write);
        }
    }

    private FlatVector read(DataType type, int size) {
        long[] validity = buffer.get() == 0 ? null : readLongs(Bits.words(size));
        return switch (type.layout()) {
            case BOOLEAN -> new BooleanVector(readLongs(Bits.words(size)), validity, size).withType(type);
            case INT -> new IntVector(type, readInts(size), validity, size);
            case LONG -> new LongVector(type, readLongs(size), validity, size);
            case INT128 -> new Int128Vector(type, readLongs(2 * size), validity, size);
            case DOUBLE -> {
                double[] values = new double[size];
                take(8 * size).asDoubleBuffer().get(values);
                yield new DoubleVector(type, values, validity, size);
            }
            case BYTES -> {
                int[] offsets = readOffsets(size);
                byte[] data = new byte[offsets[size]];
                buffer.get(data);
                yield new BytesVector(type, data, offsets, validity, size);
            }
            case LIST -> {
                int[] offsets = readOffsets(size);
                yield new ListVector(type, read(((ListType) type).entryType(), offsets[size]), offsets, validity, size);
            }
            case ROW -> {
                List<FlatVector> fields = new ArrayList<>();
                ((RowType) type).types().forEach(field -> fields.add(read(field, size)));
                yield new RowVector(type, fields, validity, size);
            }
        };
    }

    private void writeLongs(long[] values, int count) {
        room(8 * count).asLongBuffer().put(values, 0, count);
    }

    private void writeInts(int[] values, int count) {
        room(4 * count).asIntBuffer().put(values, 0, count);
    }

    private long[] readLongs(int count) {
        long[] values = new long[count];
        take(8 * count).asLongBuffer().get(values);
        return values;
    }

    private int[] readInts(int count) {
        int[] values = new int[count];
        take(4 * count).asIntBuffer().get(values);
        return values;
    }

    private int[] readOffsets(int size) {
        int[] offsets = readInts(size + 1);
        int first = offsets[0];
        for (int i = 0; i <= size; i++) {
            offsets[i] -= first;
        }
        return offsets;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.addExact(buffer.capacity(), Math.max(bytes, buffer.capacity() / 4));
            buffer = ByteBuffer.allocate(capacity).order(buffer.order()).put(buffer.flip());
        }
        return take(bytes);
    }

    /** The next so many bytes, which the buffer moves past. */
    private ByteBuffer take(int bytes) {
        ByteBuffer part = buffer.slice(buffer.position(), bytes).order(buffer.order());
        buffer.position(buffer.position() + bytes);
        return part;
    }
}
