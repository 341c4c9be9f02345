package dev.skiff.sql.function.compare;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Kernel;
import dev.skiff.sql.function.text.Utf8;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import java.util.Objects;

/** The constants of an IN list in an open-addressing table, as the kernel that looks its argument up among them. */
public final class ValueSet implements Kernel {
    private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

    private final FlatVector members;
    private final boolean hasNull;

    /** The least fingerprint that stands for one value only. */
    private final long leastExact;

    private final boolean wide;
    private final long[] fingerprints;

    /** For each slot the member's row plus one, or 0 if it is free. */
    private final int[] slots;

    private final int shift;

    /** The members may repeat, and be NULL. Their type may not be nested. */
    public ValueSet(FlatVector members) {
        this.members = members;
        Layout layout = members.type().layout();
        leastExact = layout == Layout.BYTES ? 0 : Long.MIN_VALUE;
        wide = layout == Layout.INT128;
        // Most lookups miss. With a table this sparse they nearly always end at the first slot, as the processor
        // expects.
        int capacity = Integer.highestOneBit(Math.max(64, members.size())) * 8;
        fingerprints = new long[capacity];
        slots = new int[capacity];
        shift = Long.numberOfLeadingZeros(capacity - 1);
        long[] prints = fingerprints(members, members.size());
        boolean sawNull = false;
        for (int row = 0; row < members.size(); row++) {
            if (members.isNull(row)) {
                sawNull = true;
            } else {
                int slot = find(prints[row], members, row);
                fingerprints[slot] = prints[row];
                slots[slot] = row + 1;
            }
        }
        hasNull = sawNull;
    }

    @Override
    public FlatVector apply(Invocation call) {
        int size = call.size();
        FlatVector values = call.expanded(0);
        long[] prints = fingerprints(values, size);
        long[] found = Bits.none(size);
        for (int row = 0; row < size; row++) {
            found[row >>> 6] |= ((long) -slots[find(prints[row], values, row)] >>> 63) << row;
        }
        return new BooleanVector(found, hasNull ? Bits.and(found, call.validity(), size) : call.validity(), size);
    }

    /** The slot that holds the value, or else the free one where it belongs. */
    private int find(long fingerprint, FlatVector values, int row) {
        int slot = (int) ((fingerprint * MIXER) >>> shift);
        boolean exact = !wide && fingerprint >= leastExact;
        while (slots[slot] != 0
                && !(fingerprints[slot] == fingerprint
                        && (exact || members.compare(slots[slot] - 1, values, row) == 0))) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private static long[] fingerprints(FlatVector values, int size) {
        Layout layout = values.type().layout();
        if (layout == Layout.INT || layout == Layout.LONG || layout == Layout.DOUBLE) {
            return Objects.requireNonNull(Comparisons.keys(values, size));
        }
        long[] prints = new long[size];
        for (int row = 0; row < size; row++) {
            if (values instanceof BytesVector bytes) {
                prints[row] = hash(bytes.data(), bytes.start(row), bytes.end(row));
            } else if (values instanceof Int128Vector wide) {
                prints[row] = wide.high(row) * MIXER + wide.low(row);
            } else {
                prints[row] = ((BooleanVector) values).get(row) ? 1 : 0;
            }
        }
        return prints;
    }

    /** Up to seven bytes are their own fingerprint, with their length above them. A hash has the sign bit set. */
    private static long hash(byte[] data, int start, int end) {
        int length = end - start;
        if (length < Long.BYTES) {
            return Utf8.shortWord(data, start, length) | ((long) length << 56);
        }
        long hash = length;
        for (int position = start; position < end; position += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Utf8.word(data, Math.min(position, end - Long.BYTES))) * MIXER, 29);
        }
        return hash | Long.MIN_VALUE;
    }
}
