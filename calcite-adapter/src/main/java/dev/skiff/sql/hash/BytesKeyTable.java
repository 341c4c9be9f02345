package dev.skiff.sql.hash;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import java.util.Arrays;
import org.apache.calcite.schema.lookup.Lookup;
import org.jspecify.annotations.Nullable;

/** The table for one string or binary key, and through {@link NormalizedKeys} for keys of any types. */
final class BytesKeyTable implements KeyTable {
    /** So many keys tell how long the expected ones will be. */
    private static final int SAMPLE_KEYS = 256;

    private static final long MAX_GUESS_BYTES = 4 << 20;

    private final boolean normalize;
    private final boolean dictionaries;
    private final TaggedSlots slots = new TaggedSlots();
    private byte[] data = {};
    private int[] offsets = {0};
    private int nullId = ABSENT;
    private int size;
    private int expected;
    private @Nullable BytesVector values;

    BytesKeyTable(boolean normalize, boolean dictionaries) {
        this.normalize = normalize;
        this.dictionaries = dictionaries;
    }

    @Override
    public Lookup inserter() {
        return DictionaryCache.around(keys -> lookUp(keys, true), dictionaries);
    }

    @Override
    public Lookup finder() {
        return DictionaryCache.around(keys -> lookUp(keys, false), dictionaries);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return slots.retainedBytes() + data.length + 4L * offsets.length;
    }

    @Override
    public void expect(int keys) {
        expected = keys;
        slots.reserve(keys);
        offsets = Arrays.copyOf(offsets, Math.max(offsets.length, keys + 1));
    }

    @Override
    public @Nullable Column column(int index, DataType type) {
        return holdsValuesOf(type) ? (from, count) -> values(type).slice(from, count) : null;
    }

    boolean holdsValuesOf(DataType type) {
        return !normalize && !Chars.isChar(type);
    }

    /** All the keys. It is the same vector until one is added, so that it can serve as a dictionary. */
    synchronized BytesVector values(DataType type) {
        if (values == null || values.size() != size) {
            long[] validity = null;
            if (nullId != ABSENT) {
                validity = Bits.all(size);
                Bits.clear(validity, nullId);
            }
            values = new BytesVector(type, data, offsets, validity, size);
        }
        return values;
    }

    private int[] lookUp(Batch batch, boolean insert) {
        BytesVector keys = normalize
                ? NormalizedKeys.encode(batch)
                : (BytesVector) Chars.trim(batch.column(0)).flatten();
        int[] ids = new int[batch.size()];
        if (insert) {
            slots.reserve((long) size + ids.length);
        }
        long[] hashes = RowHashes.ofBytes(keys);
        if (data.length > 0 && retainedBytes() > TaggedSlots.CACHED_BYTES) {
            fetch(hashes, ids);
        }
        for (int row = 0; row < ids.length; row++) {
            if (keys.isNull(row)) {
                if (insert && nullId == ABSENT) {
                    nullId = append(data, 0, 0);
                }
                ids[row] = nullId;
            } else {
                ids[row] = lookUp(keys.data(), keys.start(row), keys.end(row), hashes[row], insert);
            }
        }
        return ids;
    }

    /** As {@link TaggedSlots#fetch}, and then both ends of each key. What is written only keeps the reads from being dropped. */
    private void fetch(long[] hashes, int[] scratch) {
        slots.fetch(hashes, scratch);
        int last = data.length - 1;
        for (int row = 0; row < scratch.length; row++) {
            int id = scratch[row];
            scratch[row] = data[Math.min(last, offsets[id])] + data[Math.min(last, offsets[id + 1])];
        }
    }

    private int lookUp(byte[] key, int from, int to, long hash, boolean insert) {
        int slot = slots.candidate(slots.home(hash), hash);
        int id = slots.id(slot);
        while (id != ABSENT && !Arrays.equals(data, offsets[id], offsets[id + 1], key, from, to)) {
            slot = slots.candidate(slots.after(slot), hash);
            id = slots.id(slot);
        }
        if (id == ABSENT && insert) {
            id = append(key, from, to);
            slots.set(slot, hash, id);
        }
        return id;
    }

    private int append(byte[] key, int from, int to) {
        int used = offsets[size];
        int length = to - from;
        if (length > data.length - used) {
            growData((long) used + length);
        }
        if (size + 2 > offsets.length) {
            offsets = Arrays.copyOf(offsets, ArraySizes.grown(offsets.length, size + 2));
        }
        System.arraycopy(key, from, data, used, length);
        offsets[size + 1] = used + length;
        return size++;
    }

    private void growData(long needed) {
        long likely = size < SAMPLE_KEYS ? 0 : needed * expected / size;
        data = Arrays.copyOf(data, ArraySizes.grown(data.length, Math.max(needed, Math.min(likely, MAX_GUESS_BYTES))));
    }
}
