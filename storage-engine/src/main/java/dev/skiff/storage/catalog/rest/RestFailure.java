package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** A request that did not succeed. Its message is fit for the user, and holds no secret. */
final class RestFailure extends SkiffException {
    static final int NO_ANSWER = 0;
    static final int BAD_REQUEST = 400;
    static final int UNAUTHORIZED = 401;
    static final int FORBIDDEN = 403;
    static final int NOT_FOUND = 404;
    static final int EXISTS = 409;
    static final int NOT_IMPLEMENTED = 501;

    private static final long serialVersionUID = 1L;

    private final int status;
    private final String resourceType;
    private final boolean mayHaveRun;

    RestFailure(String message, int status, String resourceType, boolean mayHaveRun) {
        super(mayHaveRun ? ErrorCode.COMMIT_UNKNOWN : codeOf(status, resourceType), message);
        this.status = status;
        this.resourceType = resourceType;
        this.mayHaveRun = mayHaveRun;
    }

    int status() {
        return status;
    }

    /** What the server says is missing or taken, such as {@code TABLE}; empty if it does not say. */
    String resourceType() {
        return resourceType;
    }

    /** Whether the server may have made the change that was asked for, or may yet. */
    boolean mayHaveRun() {
        return mayHaveRun;
    }

    /** Whether the server lacks the call. One that does not know a path names nothing as missing. */
    boolean isUnsupported() {
        return status == NOT_IMPLEMENTED || (status == NOT_FOUND && resourceType.isEmpty());
    }

    private static ErrorCode codeOf(int status, String resourceType) {
        return switch (status) {
            case BAD_REQUEST -> ErrorCode.INVALID_ARGUMENT;
            case UNAUTHORIZED, FORBIDDEN -> ErrorCode.ACCESS_DENIED;
            case EXISTS -> ErrorCode.ALREADY_EXISTS;
            case NOT_IMPLEMENTED -> ErrorCode.UNSUPPORTED;
            case NOT_FOUND ->
                switch (resourceType) {
                    case "DATABASE" -> ErrorCode.UNKNOWN_DATABASE;
                    case "TABLE", "VIEW" -> ErrorCode.UNKNOWN_TABLE;
                    case "COLUMN" -> ErrorCode.UNKNOWN_COLUMN;
                    default -> ErrorCode.UNKNOWN_OBJECT;
                };
            default -> ErrorCode.IO_ERROR;
        };
    }
}
