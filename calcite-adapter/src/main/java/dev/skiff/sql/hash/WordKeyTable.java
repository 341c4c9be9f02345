package dev.skiff.sql.hash;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.schema.lookup.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The table for keys of several columns, packed into a fixed number of words. A column of strings or nested values has
 * a table of its own, and only the value's id there is packed.
 */
final class WordKeyTable implements KeyTable {
    /**
     * Where a column goes in a packed key.
     *
     * @param bit the position of the value's lowest bit
     * @param nullBit the position of the bit that is set for NULL; unused if the column has its own table
     */
    private record Place(int bit, int nullBit, @Nullable BytesKeyTable values) {}

    private final List<Place> places = new ArrayList<>();
    private final boolean dictionaries;
    private final int width;
    private final TaggedSlots slots = new TaggedSlots();
    private long[] stored = {};
    private int size;
    private boolean storesNulls;

    WordKeyTable(List<DataType> types, boolean dictionaries) {
        this.dictionaries = dictionaries;
        // Wide values come first, so that none straddles two words; then the narrow ones; then the NULL bits.
        int wide = 0;
        int narrow = types.stream()
                .mapToInt(WordKeyTable::bits)
                .filter(bits -> bits > 32)
                .sum();
        int nullBit = types.stream().mapToInt(WordKeyTable::bits).sum();
        for (DataType type : types) {
            Layout layout = type.layout();
            int bit = bits(type) > 32 ? wide : narrow;
            if (layout == Layout.BYTES || type.kind().isNested()) {
                places.add(new Place(bit, 0, new BytesKeyTable(layout != Layout.BYTES, dictionaries)));
            } else {
                places.add(new Place(bit, nullBit++, null));
            }
            wide += bits(type) > 32 ? bits(type) : 0;
            narrow += bits(type) > 32 ? 0 : bits(type);
        }
        width = (nullBit + 63) / 64;
    }

    @Override
    public Lookup inserter() {
        return lookup(true);
    }

    @Override
    public Lookup finder() {
        return lookup(false);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        long bytes = slots.retainedBytes() + 8L * stored.length;
        for (Place place : places) {
            bytes += place.values() == null ? 0 : place.values().retainedBytes();
        }
        return bytes;
    }

    @Override
    public void expect(int keys) {
        reserve(keys);
    }

    @Override
    public @Nullable Column column(int index, DataType type) {
        Place place = places.get(index);
        BytesKeyTable values = place.values();
        if (values != null) {
            return !values.holdsValuesOf(type)
                    ? null
                    : (from, count) -> {
                        BytesVector all = values.values(type);
                        int[] ids = unpackInts(place, from, count);
                        return all.size() <= count ? all.view(ids, count) : all.gather(ids, count);
                    };
        }
        return switch (type.layout()) {
            case INT ->
                (from, count) ->
                        new IntVector(type, unpackInts(place, from, count), validity(place, from, count), count);
            case LONG ->
                (from, count) ->
                        new LongVector(type, unpackLongs(place, from, count), validity(place, from, count), count);
            default -> null;
        };
    }

    private int[] unpackInts(Place place, int from, int count) {
        int[] values = new int[count];
        int bit = place.bit();
        for (int i = 0; i < count; i++) {
            values[i] = (int) (stored[(from + i) * width + (bit >>> 6)] >>> bit);
        }
        return values;
    }

    private long[] unpackLongs(Place place, int from, int count) {
        long[] values = new long[count];
        int word = place.bit() >>> 6;
        for (int i = 0; i < count; i++) {
            values[i] = stored[(from + i) * width + word];
        }
        return values;
    }

    private long @Nullable [] validity(Place place, int from, int count) {
        if (!storesNulls) {
            return null;
        }
        long[] valid = Bits.none(count);
        int bit = place.nullBit();
        for (int i = 0; i < count; i++) {
            valid[i >>> 6] |= (~stored[(from + i) * width + (bit >>> 6)] >>> bit & 1) << i;
        }
        return Bits.count(valid, count) == count ? null : valid;
    }

    private static int bits(DataType type) {
        return switch (type.layout()) {
            case LONG, DOUBLE -> 64;
            case INT128 -> 128;
            default -> 32;
        };
    }

    private Lookup lookup(boolean insert) {
        List<@Nullable Lookup> valueLookups = new ArrayList<>();
        for (Place place : places) {
            KeyTable values = place.values();
            valueLookups.add(values == null ? null : insert ? values.inserter() : values.finder());
        }
        Lookup lookup = keys -> {
            for (int i = 0; insert && i < places.size(); i++) {
                storesNulls |= keys.column(i).mayHaveNulls();
            }
            return lookUp(pack(keys, valueLookups), keys.size(), insert);
        };
        return DictionaryCache.around(lookup, dictionaries);
    }

    private long[] pack(Batch keys, List<@Nullable Lookup> valueLookups) {
        long[] packed = new long[ArraySizes.checked((long) width * keys.size())];
        for (int i = 0; i < places.size(); i++) {
            Lookup values = valueLookups.get(i);
            if (values != null) {
                // An unknown value packs as ABSENT, which no stored key contains.
                packInts(values.ids(Batch.of(keys.column(i))), keys.size(), places.get(i), packed);
            } else {
                FlatVector column = keys.column(i).flatten();
                packValues(column, places.get(i), packed);
                packNulls(column, places.get(i), packed);
            }
        }
        return packed;
    }

    private void packValues(FlatVector column, Place place, long[] packed) {
        int word = place.bit() >>> 6;
        int count = column.size();
        if (column instanceof IntVector ints) {
            packInts(ints.values(), count, place, packed);
        } else if (column instanceof LongVector longs) {
            long[] values = longs.values();
            for (int row = 0; row < count; row++) {
                packed[row * width + word] = values[row];
            }
        } else if (column instanceof DoubleVector doubles) {
            for (int row = 0; row < count; row++) {
                packed[row * width + word] = Comparisons.key(doubles.get(row));
            }
        } else if (column instanceof Int128Vector wide) {
            for (int row = 0; row < count; row++) {
                packed[row * width + word] = wide.low(row);
                packed[row * width + word + 1] = wide.high(row);
            }
        } else {
            for (int row = 0; row < count; row++) {
                packed[row * width + word] |= (((BooleanVector) column).get(row) ? 1L : 0L) << place.bit();
            }
        }
    }

    private void packInts(int[] values, int count, Place place, long[] packed) {
        int bit = place.bit();
        for (int row = 0; row < count; row++) {
            packed[row * width + (bit >>> 6)] |= (values[row] & 0xFFFFFFFFL) << bit;
        }
    }

    private void packNulls(FlatVector column, Place place, long[] packed) {
        int bits = bits(column.type());
        long mask = bits == 32 ? 0xFFFFFFFFL << place.bit() : -1L;
        for (int row = 0; column.mayHaveNulls() && row < column.size(); row++) {
            if (column.isNull(row)) {
                packed[row * width + (place.bit() >>> 6)] &= ~mask;
                packed[row * width + ((place.bit() + bits - 1) >>> 6)] &= ~mask;
                packed[row * width + (place.nullBit() >>> 6)] |= 1L << place.nullBit();
            }
        }
    }

    private void reserve(long keys) {
        slots.reserve(keys);
        if (keys * width > stored.length) {
            stored = Arrays.copyOf(stored, ArraySizes.grown(stored.length, keys * width));
        }
    }

    private long[] hashes(long[] packed, int count) {
        long[] hashes = new long[count];
        for (int word = 0; word < width; word++) {
            for (int row = 0; row < count; row++) {
                hashes[row] = (Long.rotateLeft(hashes[row], 29) ^ packed[row * width + word]) * RowHashes.GOLDEN;
            }
        }
        for (int row = 0; row < count; row++) {
            hashes[row] = (hashes[row] ^ hashes[row] >>> 32) * RowHashes.GOLDEN;
        }
        return hashes;
    }

    /** As {@link TaggedSlots#fetch}, and then each key. What is written only keeps the reads from being dropped. */
    private void fetch(long[] hashes, int[] scratch) {
        slots.fetch(hashes, scratch);
        for (int row = 0; row < scratch.length; row++) {
            scratch[row] = (int) stored[scratch[row] * width];
        }
    }

    private int[] lookUp(long[] packed, int count, boolean insert) {
        if (insert) {
            reserve((long) size + count);
        }
        long[] hashes = hashes(packed, count);
        int[] ids = new int[count];
        if (slots.retainedBytes() > TaggedSlots.CACHED_BYTES) {
            fetch(hashes, ids);
        }
        for (int row = 0; row < count; row++) {
            long hash = hashes[row];
            int slot = slots.candidate(slots.home(hash), hash);
            int id = slots.id(slot);
            while (id != ABSENT && !isStored(packed, row * width, id * width)) {
                slot = slots.candidate(slots.after(slot), hash);
                id = slots.id(slot);
            }
            if (id == ABSENT && insert) {
                id = size++;
                store(packed, row * width, id * width);
                slots.set(slot, hash, id);
            }
            ids[row] = id;
        }
        return ids;
    }

    // Up to three words are the first, the middle and the last, which is far cheaper than starting a loop.
    private void store(long[] packed, int from, int to) {
        if (width > 3) {
            System.arraycopy(packed, from, stored, to, width);
        } else {
            stored[to] = packed[from];
            stored[to + (width >> 1)] = packed[from + (width >> 1)];
            stored[to + width - 1] = packed[from + width - 1];
        }
    }

    private boolean isStored(long[] packed, int from, int at) {
        if (width > 3) {
            return Arrays.equals(packed, from, from + width, stored, at, at + width);
        }
        long difference = (packed[from] ^ stored[at])
                | (packed[from + (width >> 1)] ^ stored[at + (width >> 1)])
                | (packed[from + width - 1] ^ stored[at + width - 1]);
        return difference == 0;
    }
}
