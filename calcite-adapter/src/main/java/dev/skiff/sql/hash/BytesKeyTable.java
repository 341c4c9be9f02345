package dev.skiff.sql.hash;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import java.util.Arrays;

/** The table for one string or binary key, and through {@link NormalizedKeys} for keys of any types. */
final class BytesKeyTable implements KeyTable {
    private final boolean normalize;
    private final boolean dictionaries;
    private final TaggedSlots slots = new TaggedSlots();
    private byte[] data = {};
    private int[] offsets = {0};
    private int nullId = ABSENT;
    private int size;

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

    private int[] lookUp(Batch batch, boolean insert) {
        BytesVector keys = normalize
                ? NormalizedKeys.encode(batch)
                : (BytesVector) Chars.trim(batch.column(0)).flatten();
        int[] ids = new int[batch.size()];
        if (insert) {
            slots.reserve((long) size + ids.length);
        }
        for (int row = 0; row < ids.length; row++) {
            if (keys.isNull(row)) {
                if (insert && nullId == ABSENT) {
                    nullId = append(data, 0, 0);
                }
                ids[row] = nullId;
            } else {
                ids[row] = lookUp(keys.data(), keys.start(row), keys.end(row), insert);
            }
        }
        return ids;
    }

    private int lookUp(byte[] key, int from, int to, boolean insert) {
        long hash = RowHashes.ofBytes(key, from, to);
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
            data = Arrays.copyOf(data, ArraySizes.grown(data.length, (long) used + length));
        }
        if (size + 2 > offsets.length) {
            offsets = Arrays.copyOf(offsets, ArraySizes.grown(offsets.length, size + 2));
        }
        System.arraycopy(key, from, data, used, length);
        offsets[size + 1] = used + length;
        return size++;
    }
}
