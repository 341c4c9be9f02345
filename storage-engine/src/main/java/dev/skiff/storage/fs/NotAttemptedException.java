package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** The failure of a write that was never sent to the store, and so cannot land later. */
public final class NotAttemptedException extends SkiffException {
    private static final long serialVersionUID = 1L;

    public NotAttemptedException(ErrorCode code, String message, Throwable cause) {
        super(code, message, cause);
    }
}
