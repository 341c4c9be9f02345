package dev.skiff.sql.function.core;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** Bounds on results that can be far larger than their arguments, so that a slip ends in an error and not a full heap. */
public final class Limits {
    static final int MAX_STRING_LENGTH = 16 << 20;
    static final int MAX_ARRAY_LENGTH = 1 << 20;

    private Limits() {}

    public static int checkString(long length) {
        if (length > MAX_STRING_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A computed string of " + length + " characters exceeds the limit of " + MAX_STRING_LENGTH);
        }
        return (int) length;
    }

    public static int checkArray(long length) {
        if (length > MAX_ARRAY_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A computed array of " + length + " elements exceeds the limit of " + MAX_ARRAY_LENGTH);
        }
        return (int) length;
    }
}
