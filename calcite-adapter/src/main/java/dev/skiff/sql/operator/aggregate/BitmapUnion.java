package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.function.number.BitFunction;
import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Spark's bitmaps of a fixed size, into which positions or other bitmaps are gathered. */
final class BitmapUnion implements Accumulator {
    private static final int BYTES = BitFunction.BITMAP_BITS / Byte.SIZE;

    /** Each is only as long as its highest bit needs, and there is none for a group without rows. */
    private @Nullable BitSet[] bitmaps = {};

    private long bitmapBytes;

    @Override
    public void grow(int groups) {
        if (groups > bitmaps.length) {
            bitmaps = Arrays.copyOf(bitmaps, ArraySizes.grown(bitmaps.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        FlatVector values = arguments.column(0).flatten();
        for (int row = 0; row < arguments.size(); row++) {
            BitSet bitmap = bitmaps[groups[row]];
            if (bitmap == null) {
                bitmap = new BitSet();
                bitmaps[groups[row]] = bitmap;
                bitmapBytes += Long.SIZE;
            }
            bitmapBytes -= bitmap.size() / Byte.SIZE;
            if (values instanceof BytesVector others) {
                bitmap.or(BitSet.valueOf(
                        ByteBuffer.wrap(others.data(), others.start(row), Math.min(BYTES, others.length(row)))));
            } else {
                bitmap.set(position(((LongVector) values).get(row)));
            }
            bitmapBytes += bitmap.size() / Byte.SIZE;
        }
    }

    private static int position(long value) {
        if (value < 0 || value >= BitFunction.BITMAP_BITS) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A position in a bitmap must be from 0 to " + (BitFunction.BITMAP_BITS - 1) + ", not " + value);
        }
        return (int) value;
    }

    @Override
    public Batch state(int from, int count) {
        return Batch.of(bytes(from, count, 0));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        add(groups, states);
    }

    @Override
    public FlatVector result(int from, int count) {
        return bytes(from, count, BYTES);
    }

    private FlatVector bytes(int from, int count, int leastLength) {
        BytesVector.Builder out = new BytesVector.Builder(BinaryType.BYTES, count);
        for (int group = from; group < from + count; group++) {
            BitSet bitmap = bitmaps[group];
            byte[] used = bitmap == null ? new byte[0] : bitmap.toByteArray();
            int length = Math.max(used.length, leastLength);
            out.append(Arrays.copyOf(used, length), 0, length);
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return 8L * bitmaps.length + bitmapBytes;
    }
}
