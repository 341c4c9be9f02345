package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Bits;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** A growing list of values of one of Parquet's physical types. A reader gives its arrays away to a vector. */
public abstract sealed class ValueBuffer {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    public int size;

    public static ValueBuffer of(Type physical, int capacity) {
        return switch (physical) {
            case BOOLEAN, INT32, FLOAT -> new Ints(capacity, 0);
            case INT64, DOUBLE -> new Longs(capacity);
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new Binaries(capacity);
        };
    }

    public static int grownLength(int length, long needed) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED, "The values of one column in one batch or page exceed the limit of 2 GB");
        }
        return (int) Math.min(MAX_ARRAY_LENGTH, Math.max(needed, length + (long) (length >> 1)));
    }

    /** As a number, since a branch on scattered NULLs would be mispredicted. */
    private static int bit(long[] validity, int slot) {
        return (int) (validity[slot >>> 6] >>> slot) & 1;
    }

    /** Makes room for that many more values. */
    public abstract void reserve(int count);

    /** Moves the values apart, to the positions of the set bits among the first {@code slots}. */
    public abstract void spread(long[] validity, int slots);

    /** If so, the runs of values between them are long enough to be moved whole. */
    final boolean hasFewNulls(int slots) {
        return slots - size < slots / Byte.SIZE;
    }

    /** About the size of the values in the PLAIN encoding. */
    public abstract long plainBytes();

    /** INT32 values, the bits of FLOATs, BOOLEANs as 0 and 1, levels, or dictionary ids. */
    public static final class Ints extends ValueBuffer {
        public int[] values;
        private final int nullValue;

        public Ints(int capacity, int nullValue) {
            this.values = new int[capacity];
            this.nullValue = nullValue;
        }

        public void append(int[] source, int from, int count) {
            reserve(count);
            System.arraycopy(source, from, values, size, count);
            size += count;
        }

        public void repeat(int value, int count) {
            reserve(count);
            Arrays.fill(values, size, size + count, value);
            size += count;
        }

        @Override
        public void reserve(int count) {
            if (count > values.length - size) {
                values = Arrays.copyOf(values, grownLength(values.length, (long) size + count));
            }
        }

        @Override
        public void spread(long[] validity, int slots) {
            reserve(slots - size);
            if (hasFewNulls(slots)) {
                int end = slots;
                for (int missing = slots - size; missing > 0; missing--) {
                    int slot = Bits.lastClear(validity, end);
                    System.arraycopy(values, slot + 1 - missing, values, slot + 1, end - slot - 1);
                    values[slot] = nullValue;
                    end = slot;
                }
            } else {
                int source = size - 1;
                for (int slot = slots - 1; slot > source; slot--) {
                    int present = bit(validity, slot);
                    values[slot] = (values[Math.max(0, source)] & -present) | (nullValue & (present - 1));
                    source -= present;
                }
            }
            size = slots;
        }

        @Override
        public long plainBytes() {
            return (long) Integer.BYTES * size;
        }
    }

    /** INT64 values, or the bits of DOUBLEs. */
    public static final class Longs extends ValueBuffer {
        public long[] values;

        Longs(int capacity) {
            values = new long[capacity];
        }

        @Override
        public void reserve(int count) {
            if (count > values.length - size) {
                values = Arrays.copyOf(values, grownLength(values.length, (long) size + count));
            }
        }

        @Override
        public void spread(long[] validity, int slots) {
            reserve(slots - size);
            if (hasFewNulls(slots)) {
                int end = slots;
                for (int missing = slots - size; missing > 0; missing--) {
                    int slot = Bits.lastClear(validity, end);
                    System.arraycopy(values, slot + 1 - missing, values, slot + 1, end - slot - 1);
                    values[slot] = 0;
                    end = slot;
                }
            } else {
                int source = size - 1;
                for (int slot = slots - 1; slot > source; slot--) {
                    int present = bit(validity, slot);
                    values[slot] = values[Math.max(0, source)] & -present;
                    source -= present;
                }
            }
            size = slots;
        }

        @Override
        public long plainBytes() {
            return (long) Long.BYTES * size;
        }
    }

    /** Byte strings, of fixed length or not. A NULL's slot is empty. */
    public static final class Binaries extends ValueBuffer {
        public byte[] data = new byte[0];
        public int[] offsets;

        Binaries(int capacity) {
            offsets = new int[capacity + 1];
        }

        public int length(int index) {
            return offsets[index + 1] - offsets[index];
        }

        /** Makes room for that many bytes after the last value, and pads them. */
        public void reserveBytes(long length) {
            long needed = offsets[size] + length + Words.PADDING;
            if (needed > data.length) {
                data = Arrays.copyOf(data, grownLength(data.length, needed));
            }
        }

        public void append(byte[] source, int from, int length) {
            reserve(1);
            reserveBytes(length);
            System.arraycopy(source, from, data, offsets[size], length);
            offsets[size + 1] = offsets[size] + length;
            size++;
        }

        @Override
        public void reserve(int count) {
            if (count >= offsets.length - size) {
                offsets = Arrays.copyOf(offsets, grownLength(offsets.length, size + 1L + count));
            }
        }

        @Override
        public void spread(long[] validity, int slots) {
            reserve(slots - size);
            int source = size;
            for (int slot = slots; slot > source; slot--) {
                offsets[slot] = offsets[source];
                source -= bit(validity, slot - 1);
            }
            size = slots;
        }

        @Override
        public long plainBytes() {
            return offsets[size] + (long) Integer.BYTES * size;
        }
    }
}
