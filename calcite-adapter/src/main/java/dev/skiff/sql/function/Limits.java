package dev.skiff.sql.function;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.Locale;

/** Bounds on results that can be far larger than their arguments, so that a slip ends in an error and not a full heap. */
final class Limits {
    static final int MAX_STRING_LENGTH = 16 << 20;
    static final int MAX_ARRAY_LENGTH = 1 << 20;

    /** A builder that grows briefly needs three times what it holds, so it is stopped well short of the heap. */
    private static final long MAX_BATCH_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private Limits() {}

    static int checkString(long length) {
        if (length > MAX_STRING_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A computed string of " + length + " characters exceeds the limit of " + MAX_STRING_LENGTH);
        }
        return (int) length;
    }

    static int checkArray(long length) {
        if (length > MAX_ARRAY_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A computed array of " + length + " elements exceeds the limit of " + MAX_ARRAY_LENGTH);
        }
        return (int) length;
    }

    static void checkBatch(VectorBuilder results, Invocation call) {
        if (results.retainedBytes() > MAX_BATCH_BYTES) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The results of " + call.name().toUpperCase(Locale.ROOT) + " for one batch of rows exceed "
                            + (MAX_BATCH_BYTES >> 20) + " MB; compute shorter values, or lower the batch size");
        }
    }
}
