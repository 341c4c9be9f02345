package dev.skiff.storage.row;

import dev.skiff.storage.codec.Murmur3;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** Paimon's hash of a row: 32-bit Murmur3 of its binary form, with the seed 42. */
public final class RowHasher {
    private static final int SEED = 42;

    private RowHasher() {}

    /** The hash of each of the first {@code size} rows. */
    public static int[] hash(List<? extends Vector> columns, int size) {
        int[] hashes = new int[size];
        Vector only = columns.size() == 1 ? columns.get(0) : null;
        if (only instanceof DictionaryVector encoded && encoded.dictionary().size() < size) {
            int[] byId =
                    hash(List.of(encoded.dictionary()), encoded.dictionary().size());
            for (int row = 0; row < size; row++) {
                hashes[row] = byId[encoded.ids()[row]];
            }
        } else if (only instanceof LongVector longs && isPlain(longs, TypeKind.BIGINT)) {
            for (int row = 0; row < size; row++) {
                hashes[row] = hashOneSlot(longs.get(row));
            }
        } else if (only instanceof IntVector ints && isPlain(ints, TypeKind.INT)) {
            for (int row = 0; row < size; row++) {
                hashes[row] = hashOneSlot(Integer.toUnsignedLong(ints.get(row)));
            }
        } else {
            RowEncoder encoder = new RowEncoder(columns);
            for (int row = 0; row < size; row++) {
                int length = encoder.encode(row);
                hashes[row] = hash(encoder.buffer(), 0, length);
            }
        }
        return hashes;
    }

    /** Rows are whole words, so Murmur's handling of a tail is not needed. */
    static int hash(byte[] bytes, int offset, int length) {
        int state = SEED;
        for (int i = 0; i + RowLayout.SLOT <= length; i += RowLayout.SLOT) {
            state = mixWord(state, RowLayout.word(bytes, offset + i));
        }
        return Murmur3.finish(state, length);
    }

    private static boolean isPlain(Vector column, TypeKind kind) {
        return column.type().kind() == kind && !column.mayHaveNulls();
    }

    private static int hashOneSlot(long slot) {
        return Murmur3.finish(mixWord(mixWord(SEED, 0), slot), 2 * RowLayout.SLOT);
    }

    private static int mixWord(int state, long word) {
        return Murmur3.mix(Murmur3.mix(state, (int) word), (int) (word >>> 32));
    }
}
