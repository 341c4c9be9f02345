package dev.skiff.sql.function.compare;

import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import java.util.Objects;

/** The keys from one to another, both included. Every comparison with a constant asks for one, so one loop serves all. */
record KeyRange(long low, long high) {
    private static final KeyRange EMPTY = new KeyRange(0, -1);

    static KeyRange of(Operator operator, long key) {
        return switch (operator) {
            case EQUAL -> new KeyRange(key, key);
            case LESS -> key == Long.MIN_VALUE ? EMPTY : new KeyRange(Long.MIN_VALUE, key - 1);
            case LESS_OR_EQUAL -> new KeyRange(Long.MIN_VALUE, key);
            case GREATER -> key == Long.MAX_VALUE ? EMPTY : new KeyRange(key + 1, Long.MAX_VALUE);
            case GREATER_OR_EQUAL -> new KeyRange(key, Long.MAX_VALUE);
            case NOT_EQUAL -> throw new IllegalArgumentException("<> asks for two ranges");
        };
    }

    KeyRange intersect(KeyRange other) {
        return new KeyRange(Math.max(low, other.low), Math.min(high, other.high));
    }

    /** A bit for each int, long or double: whether its key is in the range or, if {@code negated}, is not. */
    long[] test(FlatVector values, int size, boolean negated) {
        KeyRange range =
                values instanceof IntVector ? intersect(new KeyRange(Integer.MIN_VALUE, Integer.MAX_VALUE)) : this;
        if (range.low > range.high || (range.low == Long.MIN_VALUE && range.high == Long.MAX_VALUE)) {
            return (range.low > range.high) == negated ? Bits.all(size) : Bits.none(size);
        }
        long flip = negated ? 0 : -1;
        if (values instanceof IntVector ints) {
            return outside(ints.values(), size, (int) range.low, range.high - range.low, flip);
        }
        long[] keys = Objects.requireNonNull(Comparisons.keys(values, size));
        // The loop needs a width that is not negative as a long. If this range has none, the rest of the circle has.
        return high - low >= 0
                ? outside(keys, size, low, high - low, flip)
                : outside(keys, size, high + 1, low - high - 2, ~flip);
    }

    private static long[] outside(int[] values, int size, int low, long width, long flip) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                word = word + word + ((width - Integer.toUnsignedLong(values[i] - low)) >>> 63);
            }
            bits[first >>> 6] = word ^ flip;
        }
        return bits;
    }

    private static long[] outside(long[] values, int size, long low, long width, long flip) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                long offset = values[i] - low;
                word = word + word + ((offset | (width - offset)) >>> 63);
            }
            bits[first >>> 6] = word ^ flip;
        }
        return bits;
    }
}
