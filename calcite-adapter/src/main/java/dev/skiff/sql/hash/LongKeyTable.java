package dev.skiff.sql.hash;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import org.apache.calcite.schema.lookup.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The table for one key of the INT or LONG layout. While the keys are dense enough they index an array; otherwise they
 * are hashed, and each time the hash table has to grow it checks whether they have become dense.
 */
final class LongKeyTable implements KeyTable {
    private static final long ALWAYS_DIRECT_RANGE = 1 << 16;
    private static final long MAX_DIRECT_RANGE = 1 << 28;
    private static final int MAX_DIRECT_SLOTS_PER_KEY = 16;

    /** The id plus one of the key {@code base + i}; in use if {@link #slots} is empty. */
    private int[] direct = {};

    private long base;

    /** Pairs of a key and its id plus one, at most half of them taken. */
    private long[] slots = {};

    private int shift;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private int nullId = ABSENT;
    private int size;
    private int expected;

    @Override
    public Lookup inserter() {
        return this::insert;
    }

    @Override
    public Lookup finder() {
        return this::find;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return 4L * direct.length + 8L * slots.length;
    }

    @Override
    public boolean isDirect() {
        return slots.length == 0;
    }

    @Override
    public void expect(int keys) {
        expected = keys;
    }

    private int[] insert(Batch batch) {
        FlatVector column = batch.column(0).flatten();
        long[] keys = RowHashes.widen(column);
        int[] ids = new int[batch.size()];
        makeRoom(keys, column.validity(), ids.length);
        if (isDirect()) {
            insertDirect(keys, column.validity(), ids);
        } else {
            insertHashed(keys, column.validity(), ids);
        }
        return ids;
    }

    private void insertDirect(long[] keys, long @Nullable [] validity, int[] ids) {
        int[] table = direct;
        for (int row = 0; row < ids.length; row++) {
            if (validity != null && !Bits.get(validity, row)) {
                ids[row] = insertNull();
                continue;
            }
            int slot = (int) (keys[row] - base);
            int entry = table[slot];
            if (entry == 0) {
                entry = ++size;
                table[slot] = entry;
            }
            ids[row] = entry - 1;
        }
    }

    private void insertHashed(long[] keys, long @Nullable [] validity, int[] ids) {
        fetch(keys, ids);
        long[] table = slots;
        for (int row = 0; row < ids.length; row++) {
            if (validity != null && !Bits.get(validity, row)) {
                ids[row] = insertNull();
                continue;
            }
            int slot = slotOf(keys[row]);
            if (table[slot + 1] == 0) {
                table[slot] = keys[row];
                table[slot + 1] = ++size;
            }
            ids[row] = (int) table[slot + 1] - 1;
        }
    }

    private int insertNull() {
        if (nullId == ABSENT) {
            nullId = size++;
        }
        return nullId;
    }

    private int[] find(Batch batch) {
        FlatVector column = batch.column(0).flatten();
        long[] keys = RowHashes.widen(column);
        int[] ids = new int[batch.size()];
        if (isDirect()) {
            findDirect(keys, ids);
        } else {
            findHashed(keys, ids);
        }
        for (int row = 0; column.mayHaveNulls() && row < ids.length; row++) {
            if (column.isNull(row)) {
                ids[row] = nullId;
            }
        }
        return ids;
    }

    private void findDirect(long[] keys, int[] ids) {
        int[] table = direct;
        for (int row = 0; row < ids.length; row++) {
            long slot = keys[row] - base;
            ids[row] = slot >= 0 && slot < table.length ? table[(int) slot] - 1 : ABSENT;
        }
    }

    private void findHashed(long[] keys, int[] ids) {
        fetch(keys, ids);
        for (int row = 0; row < ids.length; row++) {
            ids[row] = row > 0 && keys[row] == keys[row - 1] ? ids[row - 1] : (int) slots[slotOf(keys[row]) + 1] - 1;
        }
    }

    /** See {@link TaggedSlots#fetch}. What is written only keeps the reads from being dropped. */
    private void fetch(long[] keys, int[] scratch) {
        long[] table = slots;
        if (retainedBytes() > TaggedSlots.CACHED_BYTES) {
            for (int row = 0; row < scratch.length; row++) {
                scratch[row] = (int) table[home(keys[row]) + 1];
            }
        }
    }

    private int home(long key) {
        long product = key * RowHashes.GOLDEN;
        return (int) (((product ^ product >>> 32) * RowHashes.GOLDEN) >>> shift) << 1;
    }

    /** Where the key is, or else where it belongs. */
    private int slotOf(long key) {
        long[] table = slots;
        int slot = home(key);
        while (table[slot] != key && table[slot + 1] != 0) {
            slot = (slot + 2) & (table.length - 1);
        }
        return slot;
    }

    /** Makes sure that all these keys fit, even if each is new. */
    private void makeRoom(long[] keys, long @Nullable [] validity, int count) {
        long low = min;
        long high = max;
        for (int row = 0; row < count; row++) {
            if (validity == null || Bits.get(validity, row)) {
                long key = keys[row];
                if (key < low) {
                    low = key;
                }
                if (key > high) {
                    high = key;
                }
            }
        }
        min = low;
        max = high;
        long most = (long) size + count;
        boolean fits = isDirect()
                ? low > high || (covers(low) && covers(high) && low - base <= high - base)
                : 4 * most <= slots.length;
        if (!fits) {
            rebuild(most);
        }
    }

    private boolean covers(long key) {
        return Long.compareUnsigned(key - base, direct.length) < 0;
    }

    private void rebuild(long most) {
        int[] oldDirect = direct;
        long[] oldSlots = slots;
        long oldBase = base;
        long range = max - min + 1;
        long allowed = Math.min(MAX_DIRECT_RANGE, Math.max(ALWAYS_DIRECT_RANGE, MAX_DIRECT_SLOTS_PER_KEY * most));
        if (range > 0 && range <= allowed) {
            // Spare slots on both sides keep rebuilds rare. Arithmetic on the base may wrap; differences stay right.
            long below = size > 0 && !covers(min) ? range / 2 : 0;
            long above = size > 0 ? range / 2 : 0;
            base = min - below;
            direct = new int[(int) (below + range + above)];
            slots = new long[0];
        } else {
            int bits = Math.max(4, 64 - Long.numberOfLeadingZeros(2 * Math.max(most, expected) - 1));
            slots = new long[ArraySizes.checked(2L << bits)];
            shift = 64 - bits;
            direct = new int[0];
        }
        moveDirect(oldDirect, oldBase);
        for (int slot = 0; slot < oldSlots.length; slot += 2) {
            if (oldSlots[slot + 1] != 0) {
                put(oldSlots[slot], (int) oldSlots[slot + 1]);
            }
        }
    }

    private void moveDirect(int[] old, long oldBase) {
        if (isDirect() && old.length > 0) {
            long offset = oldBase - base;
            int from = (int) Math.max(0, -offset);
            int to = (int) Math.min(old.length, direct.length - offset);
            System.arraycopy(old, from, direct, (int) (from + offset), to - from);
            return;
        }
        for (int slot = 0; slot < old.length; slot++) {
            if (old[slot] != 0) {
                put(oldBase + slot, old[slot]);
            }
        }
    }

    private void put(long key, int entry) {
        if (isDirect()) {
            direct[(int) (key - base)] = entry;
        } else {
            int slot = slotOf(key);
            slots[slot] = key;
            slots[slot + 1] = entry;
        }
    }
}
