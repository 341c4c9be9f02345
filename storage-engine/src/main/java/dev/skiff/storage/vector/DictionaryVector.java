package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows that point into a flat vector: row {@code i} is {@code dictionary[ids[i]]}, and a NULL row points at a NULL entry.
 *
 * <p>Entries need not be distinct or used, and there may be far more entries than rows. Successive batches from one
 * source share the dictionary object, so work done once for each entry can be kept while its identity holds.
 */
public final class DictionaryVector implements Vector {
    private final FlatVector dictionary;
    private final int[] ids;
    private final int size;

    public DictionaryVector(FlatVector dictionary, int[] ids, int size) {
        this.dictionary = dictionary;
        this.ids = ids;
        this.size = size;
    }

    public FlatVector dictionary() {
        return dictionary;
    }

    public int[] ids() {
        return ids;
    }

    @Override
    public DataType type() {
        return dictionary.type();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int row) {
        return dictionary.isNull(ids[row]);
    }

    @Override
    public boolean mayHaveNulls() {
        return dictionary.mayHaveNulls();
    }

    @Override
    public @Nullable Object getObject(int row) {
        return dictionary.getObject(ids[row]);
    }

    @Override
    public FlatVector flatten() {
        return dictionary.gather(ids, size);
    }

    @Override
    public DictionaryVector gather(int[] rows, int count) {
        int[] picked = new int[count];
        for (int i = 0; i < count; i++) {
            picked[i] = ids[rows[i]];
        }
        return new DictionaryVector(dictionary, picked, count);
    }

    @Override
    public DictionaryVector slice(int from, int count) {
        return new DictionaryVector(dictionary, from == 0 ? ids : Arrays.copyOfRange(ids, from, from + count), count);
    }

    @Override
    public DictionaryVector withType(DataType type) {
        return new DictionaryVector(dictionary.withType(type), ids, size);
    }

    @Override
    public long retainedBytes() {
        return dictionary.retainedBytes() + 4L * ids.length;
    }

    @Override
    public String toString() {
        return type() + " " + toList();
    }
}
