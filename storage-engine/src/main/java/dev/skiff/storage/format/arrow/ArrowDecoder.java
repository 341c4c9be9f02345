package dev.skiff.storage.format.arrow;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Turns Arrow's buffers into vectors. The buffers come from other programs, so sizes and offsets are checked; what does
 * not add up is an {@link IllegalArgumentException}, to which the caller adds where the data came from.
 */
final class ArrowDecoder {
    private static final int VIEW_BYTES = 16;
    private static final int LONGEST_INLINE_VIEW = 12;

    private final Iterator<ArrowFieldNode> nodes;
    private final Iterator<ByteBuffer> buffers;
    private final Iterator<Long> viewBufferCounts;
    private final LongFunction<FlatVector> dictionaries;

    ArrowDecoder(ArrowBuffers source, LongFunction<FlatVector> dictionaries) {
        nodes = source.nodes().iterator();
        buffers = source.buffers().iterator();
        viewBufferCounts = source.viewBufferCounts().iterator();
        this.dictionaries = dictionaries;
    }

    /** The fields are as IPC has them: one with a dictionary has the type of its values, not of its indexes. */
    Batch batch(List<Field> fields, int rows) {
        return new Batch(fields.stream().<Vector>map(this::column).toList(), rows);
    }

    /** The field's values as they are stored in its dictionary, or in the batch if it has none. */
    FlatVector values(Field field) {
        DataType type = ArrowTypes.fromArrow(field);
        ArrowFieldNode node = nodes.next();
        int size = node.getLength();
        if (type == SimpleType.NULL) {
            return ConstantVector.of(type, null, size).flatten();
        }
        long[] validity = validity(node);
        ArrowType arrow = field.getType();
        return switch (arrow.getTypeID()) {
            case Bool -> new BooleanVector(bits(nextBuffer(), size), validity, size);
            case Utf8, Binary -> bytes(type, offsets(size, Integer.BYTES), validity);
            case LargeUtf8, LargeBinary -> bytes(type, offsets(size, Long.BYTES), validity);
            case FixedSizeBinary ->
                bytes(type, evenOffsets(size, ((ArrowType.FixedSizeBinary) arrow).getByteWidth()), validity);
            case Utf8View, BinaryView -> views(type, size, validity);
            case List, Map -> list(field, type, offsets(size, Integer.BYTES), validity);
            case LargeList -> list(field, type, offsets(size, Long.BYTES), validity);
            case FixedSizeList ->
                list(field, type, evenOffsets(size, ((ArrowType.FixedSizeList) arrow).getListSize()), validity);
            case Struct ->
                new RowVector(
                        type,
                        field.getChildren().stream()
                                .map(child -> atLeast(column(child), size).slice(0, size))
                                .toList(),
                        validity,
                        size);
            default -> new FixedWidthBuffer(nextBuffer(), size, validity).toVector(arrow, type);
        };
    }

    private FlatVector column(Field field) {
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding == null) {
            return values(field);
        }
        ArrowFieldNode node = nodes.next();
        long[] validity = validity(node);
        long[] indexes =
                new FixedWidthBuffer(nextBuffer(), node.getLength(), validity).integers(encoding.getIndexType());
        FlatVector entries = dictionaries.apply(encoding.getId());
        if (validity != null && Bits.count(validity, indexes.length) == 0) {
            return ConstantVector.of(entries.type(), null, indexes.length).flatten();
        }
        int[] ids = new int[indexes.length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = validity == null || Bits.get(validity, row)
                    ? (int) Objects.checkIndex(indexes[row], entries.size())
                    : 0;
        }
        FlatVector picked = entries.gather(ids, ids.length);
        return picked.withValidity(Bits.and(picked.validity(), validity, ids.length));
    }

    private FlatVector bytes(DataType type, int[] offsets, long @Nullable [] validity) {
        int size = offsets.length - 1;
        ByteBuffer buffer = nextBuffer();
        require(offsets[size] <= buffer.remaining(), "offsets reach past their buffer");
        byte[] data = new byte[offsets[size]];
        buffer.get(data);
        return checkedText(new BytesVector(type, data, offsets, validity, size));
    }

    private FlatVector views(DataType type, int size, long @Nullable [] validity) {
        ByteBuffer views = nextBuffer();
        require(views.remaining() / VIEW_BYTES >= size, "a buffer is too short");
        List<ByteBuffer> data = new ArrayList<>();
        for (long count = viewBufferCounts.next(); count > 0; count--) {
            data.add(nextBuffer());
        }
        BytesVector.Builder builder = new BytesVector.Builder(type, size);
        for (int row = 0; row < size; row++) {
            if (validity != null && !Bits.get(validity, row)) {
                builder.appendNull();
                continue;
            }
            int at = row * VIEW_BYTES;
            int length = views.getInt(at);
            ByteBuffer value = length <= LONGEST_INLINE_VIEW
                    ? views.slice(at + 4, length)
                    : data.get(views.getInt(at + 8)).slice(views.getInt(at + 12), length);
            builder.append(value.array(), value.arrayOffset(), length);
        }
        return checkedText(builder.build());
    }

    private FlatVector list(Field field, DataType type, int[] offsets, long @Nullable [] validity) {
        int size = offsets.length - 1;
        FlatVector entries = atLeast(column(field.getChildren().get(0)), offsets[size]);
        return new ListVector(type, entries.withType(((ListType) type).entryType()), offsets, validity, size);
    }

    private int[] offsets(int size, int width) {
        ByteBuffer buffer = nextBuffer();
        require(size == 0 || buffer.remaining() / width > size, "a buffer is too short");
        int[] offsets = new int[size + 1];
        for (int i = 0; size > 0 && i <= size; i++) {
            offsets[i] = width == Long.BYTES ? Math.toIntExact(buffer.getLong()) : buffer.getInt();
            require(offsets[i] >= (i == 0 ? 0 : offsets[i - 1]), "offsets do not ascend");
        }
        return offsets;
    }

    private static int[] evenOffsets(int size, int step) {
        require(step > 0, "a fixed size is not positive");
        return IntStream.rangeClosed(0, size)
                .map(row -> Math.multiplyExact(row, step))
                .toArray();
    }

    private long @Nullable [] validity(ArrowFieldNode node) {
        ByteBuffer buffer = nextBuffer();
        return node.getNullCount() == 0 ? null : bits(buffer, node.getLength());
    }

    private ByteBuffer nextBuffer() {
        return buffers.next().slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long[] bits(ByteBuffer buffer, int size) {
        return Arrays.copyOf(BitSet.valueOf(buffer.slice(0, (size + 7) / 8)).toLongArray(), Bits.words(size));
    }

    private static FlatVector checkedText(BytesVector vector) {
        require(vector.type().kind() != TypeKind.STRING || vector.isUtf8(), "a string is not UTF-8");
        return vector;
    }

    private static FlatVector atLeast(FlatVector child, int size) {
        require(child.size() >= size, "a nested field has too few values");
        return child;
    }

    static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
