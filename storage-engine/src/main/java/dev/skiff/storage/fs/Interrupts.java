package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import org.jspecify.annotations.Nullable;

/** A host stops a statement by interrupting its thread. That is a cancellation, and says nothing about the storage. */
public final class Interrupts {
    private Interrupts() {}

    /** Whether an interrupt made I/O fail. If so, the thread is marked as interrupted again, which some clients forget. */
    public static boolean caused(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            // The subclasses of InterruptedIOException are timeouts.
            if (cause instanceof ClosedByInterruptException
                    || cause instanceof InterruptedException
                    || cause.getClass() == InterruptedIOException.class) {
                Thread.currentThread().interrupt();
                return true;
            }
        }
        return false;
    }

    public static SkiffException cancelled(Location location, @Nullable Throwable cause) {
        return new SkiffException(
                ErrorCode.CANCELLED, "The statement was interrupted while it used " + location, cause);
    }
}
