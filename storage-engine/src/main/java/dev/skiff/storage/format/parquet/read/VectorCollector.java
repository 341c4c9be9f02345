package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.parquet.encoding.Dictionary;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers one vector from any number of pages. It keeps a dictionary if all the pages share it. */
final class VectorCollector {
    private final LeafInput input;
    private final DataType type;
    private final List<Vector> parts = new ArrayList<>(1);
    private int expected;

    private @Nullable ValueBuffer values;
    private @Nullable Dictionary dictionary;
    private long[] nulls = new long[0];
    private int slots;

    VectorCollector(LeafInput input, DataType type, int expected) {
        this.input = input;
        this.type = type;
        this.expected = expected;
    }

    /** Where the page's values go. Their slots are added after this call. */
    ValueBuffer bufferFor(DataPage page) {
        if (values == null || page.dictionary() != dictionary) {
            endPart();
            dictionary = page.dictionary();
            values = dictionary == null
                    ? ValueBuffer.of(input.leaf().type().physical(), expected)
                    : new ValueBuffer.Ints(expected, dictionary.nullId());
        }
        return values;
    }

    /** Adds slots that all have a value. */
    void addSlots(int count) {
        slots += count;
    }

    /** Adds a slot for each of the first bits, which is set if the slot has a value, and returns how many have one. */
    int addSlots(long[] present, int count) {
        reserveNulls(count);
        int shift = slots & 63;
        for (int word = 0; word < Bits.words(count); word++) {
            int rest = count - word * Long.SIZE;
            long missing = ~present[word] & (rest < Long.SIZE ? (1L << rest) - 1 : -1);
            nulls[(slots >>> 6) + word] |= missing << shift;
            if (shift > 0 && missing >>> -shift != 0) {
                nulls[(slots >>> 6) + word + 1] |= missing >>> -shift;
            }
        }
        slots += count;
        return Bits.count(present, count);
    }

    private void reserveNulls(int count) {
        int words = Bits.words(Math.max(expected, slots + count));
        if (words > nulls.length) {
            nulls = Arrays.copyOf(nulls, ValueBuffer.grownLength(nulls.length, words));
        }
    }

    /** Adds a slot for each of the definition levels that stands for one, and returns how many have a value. */
    int addSlots(int[] definitions, int from, int to) {
        int slotLevel = input.leaf().levels().slot();
        int valueLevel = input.leaf().levels().definition();
        reserveNulls(to - from);
        int slot = slots;
        int missing = 0;
        for (int i = from; i < to; i++) {
            int isSlot = (slotLevel - 1 - definitions[i]) >>> 31;
            int isMissing = (definitions[i] - valueLevel) >>> 31;
            nulls[slot >>> 6] |= (long) (isSlot & isMissing) << slot;
            slot += isSlot;
            missing += isMissing;
        }
        slots = slot;
        return to - from - missing;
    }

    Vector finish() {
        endPart();
        return parts.size() == 1 ? parts.get(0) : Vector.concat(type, parts);
    }

    private void endPart() {
        if (values == null) {
            return;
        }
        long[] validity = null;
        if (values.size < slots) {
            validity = Arrays.copyOf(nulls, Bits.words(slots));
            for (int word = 0; word < validity.length; word++) {
                validity[word] = ~validity[word];
            }
            values.spread(validity, slots);
            Arrays.fill(nulls, 0);
        }
        if (dictionary == null) {
            parts.add(input.conversion().apply(values, validity));
        } else {
            parts.add(new DictionaryVector(
                    validity == null ? dictionary.entries() : dictionary.entriesAndNull(),
                    ((ValueBuffer.Ints) values).values,
                    slots));
        }
        expected = Math.max(0, expected - slots);
        slots = 0;
        values = null;
    }
}
