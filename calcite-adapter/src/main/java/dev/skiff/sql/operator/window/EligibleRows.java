package dev.skiff.sql.operator.window;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of a section that a function sees, after FILTER and without the NULLs that it skips, numbered from 0. */
final class EligibleRows {
    private final long @Nullable [] bits;
    private final int size;

    /** The number of eligible rows before each word of the bits. */
    private final int[] counts;

    /** Null bits stand for all rows. */
    EligibleRows(long @Nullable [] bits, int size) {
        this.bits = bits == null ? null : Arrays.copyOf(bits, size / 64 + 1);
        this.size = size;
        counts = new int[bits == null ? 0 : size / 64 + 1];
        for (int word = 1; bits != null && word < counts.length; word++) {
            counts[word] = counts[word - 1] + Long.bitCount(bits[word - 1]);
        }
    }

    int countBefore(int row) {
        return bits == null ? row : counts[row >>> 6] + Long.bitCount(bits[row >>> 6] & ((1L << row) - 1));
    }

    /** The eligible ones of the section's rows. */
    Batch of(Batch rows) {
        if (bits == null) {
            return rows;
        }
        int[] positions = new int[countBefore(size)];
        return rows.gather(positions, Bits.positions(bits, size, positions));
    }
}
