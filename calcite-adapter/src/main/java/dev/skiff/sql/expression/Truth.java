package dev.skiff.sql.expression;

import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.Vector;
import java.util.Objects;

/** The rows in which a vector is TRUE, FALSE or NULL, as bits. Each result is a new array. */
final class Truth {
    private Truth() {}

    static long[] rowsWhere(boolean wanted, Vector values) {
        if (values instanceof ConstantVector constant) {
            boolean holds = !constant.mayHaveNulls() && ((BooleanVector) constant.value()).get(0) == wanted;
            return holds ? Bits.all(values.size()) : Bits.none(values.size());
        }
        if (values instanceof DictionaryVector encoded && encoded.dictionary().size() < 16L * values.size()) {
            return lookUp(rowsWhere(wanted, encoded.dictionary()), encoded.ids(), values.size());
        }
        BooleanVector flat = (BooleanVector) values.flatten();
        long[] bits = Bits.none(flat.size());
        long[] validity = flat.validity();
        long flip = wanted ? 0 : -1;
        for (int word = 0; word < bits.length; word++) {
            bits[word] = (flat.bits()[word] ^ flip) & (validity == null ? -1 : validity[word]);
        }
        return bits;
    }

    static long[] nullRows(Vector values) {
        int size = values.size();
        if (!values.mayHaveNulls() || values instanceof ConstantVector) {
            return values.mayHaveNulls() ? Bits.all(size) : Bits.none(size);
        }
        if (values instanceof DictionaryVector encoded) {
            return not(lookUp(Objects.requireNonNull(encoded.dictionary().validity()), encoded.ids(), size), size);
        }
        return not(Objects.requireNonNull(values.flatten().validity()), size);
    }

    static long[] not(long[] bits, int size) {
        long[] opposite = Bits.none(size);
        for (int word = 0; word < opposite.length; word++) {
            opposite[word] = ~bits[word];
        }
        return opposite;
    }

    /** Clears the bits of {@code rows} that are not set in {@code kept}. */
    static void retain(long[] rows, long[] kept) {
        for (int word = 0; word < rows.length; word++) {
            rows[word] &= kept[word];
        }
    }

    /** Clears the bits of {@code rows} that are set in {@code removed}. */
    static void remove(long[] rows, long[] removed) {
        for (int word = 0; word < rows.length; word++) {
            rows[word] &= ~removed[word];
        }
    }

    private static long[] lookUp(long entries, int[] ids, int size) {
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                word = word + word + ((entries >>> ids[i]) & 1);
            }
            bits[first >>> 6] = word;
        }
        return bits;
    }

    private static long[] lookUp(long[] entries, int[] ids, int size) {
        if (entries.length == 1) {
            return lookUp(entries[0], ids, size);
        }
        long[] bits = Bits.none(size);
        for (int first = 0; first < size; first += 64) {
            long word = 0;
            for (int i = Math.min(size, first + 64) - 1; i >= first; i--) {
                word = word + word + ((entries[ids[i] >>> 6] >>> ids[i]) & 1);
            }
            bits[first >>> 6] = word;
        }
        return bits;
    }
}
