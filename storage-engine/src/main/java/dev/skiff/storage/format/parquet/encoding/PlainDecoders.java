package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The PLAIN encoding of each physical type. */
public final class PlainDecoders {
    private PlainDecoders() {}

    public static ValueDecoder of(StoredType type, ByteSource source) {
        return switch (type.physical()) {
            case BOOLEAN -> HybridDecoder.ofPackedBits(source);
            case INT32, FLOAT -> new FourBytes(source);
            case INT64, DOUBLE -> new EightBytes(source);
            case INT96, FIXED_LEN_BYTE_ARRAY -> new FixedLength(source, type.width());
            case BYTE_ARRAY -> new LengthPrefixed(source);
        };
    }

    private static ByteBuffer view(ByteSource source, long length) {
        return ByteBuffer.wrap(source.data, source.take(length), (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private record FourBytes(ByteSource source) implements ValueDecoder {
        @Override
        public void read(ValueBuffer out, int count) {
            ByteBuffer bytes = view(source, 4L * count);
            out.reserve(count);
            bytes.asIntBuffer().get(((ValueBuffer.Ints) out).values, out.size, count);
            out.size += count;
        }

        @Override
        public void skip(int count) {
            source.take(4L * count);
        }

        @Override
        public void select(ValueBuffer out, int[] positions, int from, int to, int base) {
            int start = source.take(4L * (positions[to - 1] - base + 1));
            out.reserve(to - from);
            int[] values = ((ValueBuffer.Ints) out).values;
            byte[] data = source.data;
            int shift = out.size - from;
            for (int i = from; i < to; i++) {
                values[shift + i] = Words.getInt(data, start + 4 * (positions[i] - base));
            }
            out.size += to - from;
        }
    }

    private record EightBytes(ByteSource source) implements ValueDecoder {
        @Override
        public void read(ValueBuffer out, int count) {
            ByteBuffer bytes = view(source, 8L * count);
            out.reserve(count);
            bytes.asLongBuffer().get(((ValueBuffer.Longs) out).values, out.size, count);
            out.size += count;
        }

        @Override
        public void skip(int count) {
            source.take(8L * count);
        }

        @Override
        public void select(ValueBuffer out, int[] positions, int from, int to, int base) {
            int start = source.take(8L * (positions[to - 1] - base + 1));
            out.reserve(to - from);
            long[] values = ((ValueBuffer.Longs) out).values;
            byte[] data = source.data;
            int shift = out.size - from;
            for (int i = from; i < to; i++) {
                values[shift + i] = Words.getLong(data, start + 8 * (positions[i] - base));
            }
            out.size += to - from;
        }
    }

    private record FixedLength(ByteSource source, int width) implements ValueDecoder {
        @Override
        public void read(ValueBuffer out, int count) {
            ValueBuffer.Binaries binaries = (ValueBuffer.Binaries) out;
            int start = source.take((long) width * count);
            binaries.reserve(count);
            binaries.reserveBytes((long) width * count);
            int[] offsets = binaries.offsets;
            int used = offsets[out.size];
            System.arraycopy(source.data, start, binaries.data, used, width * count);
            for (int i = 1; i <= count; i++) {
                offsets[out.size + i] = used + i * width;
            }
            out.size += count;
        }

        @Override
        public void skip(int count) {
            source.take((long) width * count);
        }
    }

    /** Each length is only found from the one before, so values are copied on the way, into an array of the likely size. */
    private static final class LengthPrefixed implements ValueDecoder {
        private static final int SAMPLED_VALUES = 64;

        private final ByteSource source;

        LengthPrefixed(ByteSource source) {
            this.source = source;
        }

        @Override
        public void read(ValueBuffer out, int count) {
            ValueBuffer.Binaries binaries = (ValueBuffer.Binaries) out;
            Corruption.check(count <= source.remaining() / 4, "a page ends before its values do");
            binaries.reserve(count);
            for (int left = count; left > 0; ) {
                binaries.reserveBytes(likelyBytes(left));
                left -= readWhileRoom(binaries, left);
            }
        }

        /** Judged by the next few, for which it is enough in any case. */
        private long likelyBytes(int count) {
            int sampled = Math.min(count, SAMPLED_VALUES);
            int position = source.position;
            for (int i = 0; i < sampled; i++) {
                position += 4 + lengthAt(source.data, position, source.end);
            }
            long bytes = position - source.position - 4L * sampled;
            return Math.min(source.remaining(), bytes + bytes * (count - sampled) / sampled * 9 / 8);
        }

        private int readWhileRoom(ValueBuffer.Binaries out, int count) {
            byte[] data = source.data;
            byte[] target = out.data;
            int[] offsets = out.offsets;
            int first = out.size;
            int end = source.end;
            int room = target.length - Words.PADDING;
            int position = source.position;
            int used = offsets[first];
            int done = 0;
            while (done < count) {
                int length = lengthAt(data, position, end);
                if (length > room - used) {
                    break;
                }
                Words.copyPadded(data, position + 4, target, used, length);
                position += 4 + length;
                used += length;
                offsets[first + ++done] = used;
            }
            source.position = position;
            out.size += done;
            return done;
        }

        @Override
        public void skip(int count) {
            int position = source.position;
            for (int i = 0; i < count; i++) {
                position += 4 + lengthAt(source.data, position, source.end);
            }
            source.position = position;
        }

        @Override
        public void select(ValueBuffer out, int[] positions, int from, int to, int base) {
            ValueBuffer.Binaries binaries = (ValueBuffer.Binaries) out;
            int count = to - from;
            binaries.reserve(count);
            int[] offsets = binaries.offsets;
            int[] starts = new int[count];
            byte[] data = source.data;
            int first = out.size;
            int position = source.position;
            int bytes = 0;

            // Every value writes to the current slot, and only a wanted one moves on: no branch to mispredict.
            for (int value = base, found = 0; found < count; value++) {
                int length = lengthAt(data, position, source.end);
                int wanted = (positions[from + found] - value - 1) >>> 31;
                starts[found] = position + 4;
                bytes += length & -wanted;

                offsets[first + found + 1] = offsets[first] + bytes;
                found += wanted;
                position += 4 + length;
            }
            source.position = position;
            binaries.reserveBytes(bytes);
            byte[] target = binaries.data;
            for (int i = 0; i < count; i++) {
                int offset = offsets[first + i];
                Words.copyPadded(data, starts[i], target, offset, offsets[first + i + 1] - offset);
            }
            out.size += count;
        }

        private static int lengthAt(byte[] data, int position, int end) {
            int length = Words.getInt(data, position);
            if (length < 0 || length > end - position - 4) {
                throw new Corruption("a page ends before its values do");
            }
            return length;
        }
    }
}
