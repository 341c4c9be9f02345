package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.storage.sort.SortWords;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;

/**
 * Rules out rows that are past a {@link RankLimit}. It looks only at a word that never falls along the window's order, and
 * keeps a heap of each partition's least words; a row whose word is above them all has enough rows before it.
 */
final class LeadingRows {
    private final RankLimit limit;
    private final SortKey key;

    /** For each partition as many words as the limit says, with the greatest first. */
    private long[] heaps = {};

    /** @param key the first of the window's order */
    LeadingRows(RankLimit limit, SortKey key) {
        this.limit = limit;
        this.key = key;
    }

    static boolean canTell(DataType keyType) {
        return NormalizedKeys.hasWords(keyType)
                || keyType.layout() == Layout.BYTES
                || keyType.layout() == Layout.INT128;
    }

    long bytesFor(int partitions) {
        return 8L * limit.most() * partitions;
    }

    /**
     * Takes note of the rows, then writes to {@code passed} those that may be within the limit, and returns their number.
     *
     * @param partitions the number of each row's partition, which is below {@code partitionCount}
     */
    int select(Batch rows, int[] partitions, int partitionCount, int[] passed) {
        int most = limit.most();
        int before = heaps.length;
        if ((long) most * partitionCount > before) {
            heaps = Arrays.copyOf(heaps, ArraySizes.grown(before, (long) most * partitionCount));
            Arrays.fill(heaps, before, heaps.length, Long.MAX_VALUE);
        }
        long[] words = words(rows.column(key.column()));
        for (int row = 0; row < words.length; row++) {
            int heap = partitions[row] * most;
            if (words[row] < heaps[heap] && !(limit.dense() && contains(heap, words[row]))) {
                replaceGreatest(heap, words[row]);
            }
        }
        int count = 0;
        for (int row = 0; row < words.length; row++) {
            passed[count] = row;
            count += words[row] <= heaps[partitions[row] * most] ? 1 : 0;
        }
        return count;
    }

    private boolean contains(int heap, long word) {
        for (int i = 0; i < limit.most(); i++) {
            if (heaps[heap + i] == word) {
                return true;
            }
        }
        return false;
    }

    private void replaceGreatest(int heap, long word) {
        int place = 0;
        for (int child = 1; child < limit.most(); child = 2 * place + 1) {
            if (child + 1 < limit.most() && heaps[heap + child + 1] > heaps[heap + child]) {
                child++;
            }
            if (heaps[heap + child] <= word) {
                break;
            }
            heaps[heap + place] = heaps[heap + child];
            place = child;
        }
        heaps[heap + place] = word;
    }

    private long[] words(Vector values) {
        FlatVector column = Chars.trim(values).flatten();
        long[] words = new long[column.size()];
        if (column instanceof BytesVector bytes) {
            Arrays.setAll(words, row -> SortWords.firstWord(bytes, row));
        } else if (column instanceof Int128Vector wide) {
            Arrays.setAll(words, row -> saturated(wide.high(row), wide.low(row)));
        } else {
            System.arraycopy(NormalizedKeys.orderedWords(column), 0, words, 0, words.length);
        }
        for (int row = 0; key.descending() && row < words.length; row++) {
            words[row] = ~words[row];
        }
        for (int row = 0; column.mayHaveNulls() && row < words.length; row++) {
            if (column.isNull(row)) {
                words[row] = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
            }
        }
        return words;
    }

    private static long saturated(long high, long low) {
        if (high == low >> 63) {
            return low;
        }
        return high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
}
