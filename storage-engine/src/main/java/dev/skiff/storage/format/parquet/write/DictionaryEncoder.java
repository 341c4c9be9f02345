package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** Numbers the distinct values of one chunk, in the order in which they first occur. */
final class DictionaryEncoder {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final ValueBuffer entries;
    private final int maxBytes;

    /** Open addressing, at most a quarter full. A slot holds an entry's id plus one, or 0. */
    private int[] slots = new int[16];

    /** For each entry, the number itself or a hash of the bytes. */
    private long[] keys = new long[4];

    DictionaryEncoder(Type physical, int maxBytes) {
        this.entries = ValueBuffer.of(physical, 0);
        this.maxBytes = maxBytes;
    }

    ValueBuffer entries() {
        return entries;
    }

    long retainedBytes() {
        return entries.plainBytes() + 4L * slots.length + 8L * keys.length;
    }

    /**
     * Writes the id of each value, and returns true; or returns false if the dictionary would grow too large. It then has
     * the entries that it had before, and takes no more.
     */
    boolean encode(ValueBuffer values, int[] ids) {
        int before = entries.size;
        boolean fits;
        if (values instanceof ValueBuffer.Ints ints) {
            fits = encodeInts(ints, ids);
        } else if (values instanceof ValueBuffer.Longs longs) {
            fits = encodeLongs(longs, ids);
        } else {
            fits = encodeBinaries((ValueBuffer.Binaries) values, ids);
        }
        if (!fits) {
            close(before);
        }
        return fits;
    }

    /** Keeps only the first entries, and frees what finding them takes. */
    void close(int size) {
        entries.size = size;
        slots = new int[0];
        keys = new long[0];
    }

    private boolean encodeInts(ValueBuffer.Ints values, int[] ids) {
        for (int i = 0; i < values.size; i++) {
            int slot = slotOf(values.values[i]);
            ids[i] = slots[slot] - 1;
            if (ids[i] < 0) {
                ids[i] = entries.size;
                ((ValueBuffer.Ints) entries).repeat(values.values[i], 1);
                if (!register(slot, values.values[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean encodeLongs(ValueBuffer.Longs values, int[] ids) {
        for (int i = 0; i < values.size; i++) {
            int slot = slotOf(values.values[i]);
            ids[i] = slots[slot] - 1;
            if (ids[i] < 0) {
                ids[i] = entries.size;
                entries.reserve(1);
                ((ValueBuffer.Longs) entries).values[entries.size++] = values.values[i];
                if (!register(slot, values.values[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean encodeBinaries(ValueBuffer.Binaries values, int[] ids) {
        ValueBuffer.Binaries known = (ValueBuffer.Binaries) entries;
        for (int i = 0; i < values.size; i++) {
            int start = values.offsets[i];
            int length = values.length(i);
            long hash = hash(values.data, start, length);
            int slot = home(hash);
            int id = slots[slot] - 1;
            while (id >= 0 && !(keys[id] == hash && isEntry(id, values.data, start, length))) {
                slot = (slot + 1) & (slots.length - 1);
                id = slots[slot] - 1;
            }
            ids[i] = id < 0 ? known.size : id;
            if (id < 0) {
                known.append(values.data, start, length);
                if (!register(slot, hash)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Among values of one length below eight bytes, the hash is the value. */
    private boolean isEntry(int id, byte[] data, int start, int length) {
        ValueBuffer.Binaries known = (ValueBuffer.Binaries) entries;
        return known.length(id) == length
                && (length < Long.BYTES
                        || Arrays.equals(
                                known.data, known.offsets[id], known.offsets[id + 1], data, start, start + length));
    }

    private static long hash(byte[] data, int start, int length) {
        long hash = length * GOLDEN_RATIO;
        int end = start + length;
        int position = start;
        for (; position + Long.BYTES <= end; position += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Words.getLong(data, position)) * GOLDEN_RATIO, 29);
        }
        return hash ^ (Words.getLong(data, position) & ((1L << (Byte.SIZE * (end - position))) - 1));
    }

    /** The slot that has the number, or the free one where it belongs. */
    private int slotOf(long number) {
        int slot = home(number);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != number) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int home(long key) {
        return (int) (((key ^ key >>> 32) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(slots.length - 1L));
    }

    /** Makes the last entry findable, and returns whether the dictionary is still within its size. */
    private boolean register(int slot, long key) {
        int count = entries.size;
        slots[slot] = count;
        keys[count - 1] = key;
        if (count == keys.length) {
            keys = Arrays.copyOf(keys, 2 * count);
            slots = new int[8 * count];
            for (int id = 0; id < count; id++) {
                int free = home(keys[id]);
                while (slots[free] != 0) {
                    free = (free + 1) & (slots.length - 1);
                }
                slots[free] = id + 1;
            }
        }
        return entries.plainBytes() <= maxBytes;
    }
}
