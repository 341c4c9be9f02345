package dev.skiff.storage.format.slots;

import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts the entries of one file's maps into slots, and notes where each key has been. */
public final class SlotAssigner {
    private static final int FREE = -1;
    private static final int HEAP_BYTES_PER_KEY = 160;

    /** Which of a row's entries go to which slot. */
    public enum Placement {
        /** In the map's own order. */
        PLAIN,
        /** In the order in which the file first saw the keys. */
        SEQUENTIAL,
        /** A key stays in its slot, and a new one takes the slot that has been unused longest. */
        LRU
    }

    private final RowType type;
    private final Placement placement;
    private final Map<String, Integer> ids = new HashMap<>();
    private final List<BitSet> slotsById = new ArrayList<>();
    private final BitSet overflowed = new BitSet();

    /** For each slot, the key that it held last, and in which row. */
    private final int[] tenants;

    private final long[] lastUses;
    private long rowNumber;
    private int widestRow;
    private long heapBytes;

    public SlotAssigner(MapType map, int slots, Placement placement) {
        this.placement = placement;
        type = SlotLegend.storedType(map.value(), slots);
        tenants = new int[slots];
        lastUses = new long[slots];
        Arrays.fill(tenants, FREE);
    }

    public RowType type() {
        return type;
    }

    /** About what the keys take. */
    public long heapBytes() {
        return heapBytes;
    }

    public RowVector assign(ListVector maps) {
        RowVector.Builder rows = new RowVector.Builder(type, maps.size());
        for (int row = 0; row < maps.size(); row++) {
            if (maps.isNull(row)) {
                rows.appendNull();
            } else {
                add(maps, row, rows);
            }
        }
        return rows.build();
    }

    /** What the file must record of the maps that were assigned. */
    public Map<String, String> legend() {
        return SlotLegend.describe(ids, slotsById, overflowed, tenants.length, widestRow);
    }

    private void add(ListVector maps, int row, RowVector.Builder rows) {
        rowNumber++;
        widestRow = Math.max(widestRow, maps.length(row));
        // The key's number in the high half and the entry in the low, so that they sort by key.
        long[] entries = new long[maps.length(row)];
        for (int i = 0; i < entries.length; i++) {
            int entry = maps.start(row) + i;
            entries[i] = (long) idOf(((BytesVector) maps.keys()).getString(entry)) << Integer.SIZE | entry;
        }
        if (placement != Placement.PLAIN) {
            Arrays.sort(entries);
        }
        int[] entryInSlot = new int[tenants.length];
        ListVector.Builder overflow = (ListVector.Builder) rows.field(1 + tenants.length);
        RowVector.Builder overflowEntries = (RowVector.Builder) overflow.entries();
        int placed = 0;
        List<Long> homeless = new ArrayList<>();
        for (long entry : entries) {
            int slot = placement == Placement.LRU ? slotOf(id(entry)) : FREE;
            if (slot == FREE) {
                homeless.add(entry);
            } else {
                entryInSlot[slot] = occupy(slot, entry);
                placed++;
            }
        }
        for (long entry : homeless) {
            if (placed < tenants.length) {
                int slot = placement == Placement.LRU ? longestUnused() : placed;
                entryInSlot[slot] = occupy(slot, entry);
                placed++;
            } else {
                overflowed.set(id(entry));
                ((IntVector.Builder) overflowEntries.field(0)).append(id(entry));
                overflowEntries.field(1).appendRow(maps.values(), (int) entry);
                overflowEntries.endValue();
            }
        }
        if (placed < entries.length) {
            overflow.endValue();
        } else {
            overflow.appendNull();
        }
        addSlots(maps, entryInSlot, rows);
    }

    private void addSlots(ListVector maps, int[] entryInSlot, RowVector.Builder rows) {
        ListVector.Builder mapping = (ListVector.Builder) rows.field(0);
        for (int slot = 0; slot < tenants.length; slot++) {
            boolean used = lastUses[slot] == rowNumber;
            ((IntVector.Builder) mapping.entries()).append(used ? tenants[slot] : FREE);
            if (used) {
                rows.field(1 + slot).appendRow(maps.values(), entryInSlot[slot]);
            } else {
                rows.field(1 + slot).appendNull();
            }
        }
        mapping.endValue();
        rows.endValue();
    }

    private int idOf(String key) {
        return ids.computeIfAbsent(key, name -> {
            heapBytes += HEAP_BYTES_PER_KEY + 2L * name.length();
            slotsById.add(new BitSet());
            return slotsById.size() - 1;
        });
    }

    private static int id(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    private int slotOf(int id) {
        BitSet known = slotsById.get(id);
        for (int slot = known.nextSetBit(0); slot >= 0; slot = known.nextSetBit(slot + 1)) {
            if (tenants[slot] == id && lastUses[slot] < rowNumber) {
                return slot;
            }
        }
        return FREE;
    }

    private int longestUnused() {
        int oldest = 0;
        for (int slot = 1; slot < lastUses.length; slot++) {
            oldest = lastUses[slot] < lastUses[oldest] ? slot : oldest;
        }
        return oldest;
    }

    private int occupy(int slot, long entry) {
        tenants[slot] = id(entry);
        lastUses[slot] = rowNumber;
        slotsById.get(id(entry)).set(slot);
        return (int) entry;
    }
}
