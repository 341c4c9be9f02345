package dev.skiff.storage.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message is meant for the user: it names the cause and, where there is one, the remedy. */
public class SkiffException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public SkiffException(ErrorCode code, String message) {
        this(code, message, null);
    }

    /** One that blames a value has no stack trace: its message says all, and TRY may meet one in every row. */
    public SkiffException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause, true, !code.blamesValue());
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return Secrets.hide(String.valueOf(super.getMessage()));
    }

    /** None if it shows a secret, as a library's may. */
    @Override
    public synchronized @Nullable Throwable getCause() {
        return Secrets.unlessTelling(super.getCause());
    }
}
