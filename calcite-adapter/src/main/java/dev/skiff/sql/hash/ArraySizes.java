package dev.skiff.sql.hash;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** Lengths for arrays that grow with the data. */
public final class ArraySizes {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

    private ArraySizes() {}

    /** A new length for an array that is too short for {@code needed} elements. */
    public static int grown(int length, long needed) {
        return Math.max(checked(needed), (int) Math.min(MAX_LENGTH, 2L * length));
    }

    /** Refuses a length that no array can have. */
    public static int checked(long length) {
        if (length > MAX_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED, "The keys or values that one operator holds exceed the limit of 2 GB");
        }
        return (int) length;
    }
}
