package dev.skiff.storage.format.parquet.encoding;

/** The values of one page, NULLs left out. Each call goes on where the one before ended. */
public interface ValueDecoder {
    void read(ValueBuffer out, int count);

    void skip(int count);

    /**
     * Reads the values that lie {@code positions[i] - base} ahead, for {@code i} from {@code from} up to {@code to}, and
     * stops after the last of them. There is at least one.
     */
    default void select(ValueBuffer out, int[] positions, int from, int to, int base) {
        int next = base;
        for (int i = from; i < to; i++) {
            skip(positions[i] - next);
            read(out, 1);
            next = positions[i] + 1;
        }
    }
}
