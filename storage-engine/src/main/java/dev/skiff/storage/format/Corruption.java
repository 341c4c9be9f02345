package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.util.Objects;

/** Bytes that break their format's rules. Decoders do not know their file, so a reader's entry points add its name. */
public final class Corruption extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Corruption(String problem) {
        super(problem);
    }

    public static void check(boolean holds, String problem) {
        if (!holds) {
            throw new Corruption(problem);
        }
    }

    /** A column, or a part of one, that the file stores as something else than the schema has. */
    public static SkiffException wrongType(Location file, String column, Object stored, DataType expected) {
        String subject = "The column `" + column + "` of the file " + file;
        return expected.kind() == TypeKind.OPAQUE
                ? new SkiffException(
                        ErrorCode.UNSUPPORTED, subject + " has the type " + expected + ", which is not supported")
                : new SkiffException(
                        ErrorCode.CORRUPT_FILE, subject + " holds " + stored + " where " + expected + " is expected");
    }

    /** What the user is told about any failure while decoding the file. Failures that are classified already pass through. */
    public static SkiffException report(Location file, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SkiffException classified) {
                return classified;
            }
        }
        // ORC's library allocates what a length asks for before it looks whether the file has that much.
        String problem = failure instanceof OutOfMemoryError
                ? "it asks for more memory than there is (if it is intact, raise the heap size)"
                : Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName());
        return new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + file + " is corrupt: " + problem, failure);
    }
}
