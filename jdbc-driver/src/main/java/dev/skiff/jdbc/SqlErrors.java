package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import java.net.SocketException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The border between the engine's unchecked failures and JDBC's exceptions. */
final class SqlErrors {
    /** Work in the engine. */
    interface Work<T> {
        T run() throws SQLException;
    }

    private SqlErrors() {}

    /**
     * Runs engine code so that only an SQLException comes out. Libraries find their parts through the thread's context
     * class loader, and a host's cannot see ours, so that is replaced for the duration.
     */
    static <T> T guard(Work<T> work) throws SQLException {
        Thread thread = Thread.currentThread();
        ClassLoader hostLoader = thread.getContextClassLoader();
        thread.setContextClassLoader(SqlErrors.class.getClassLoader());
        try {
            return work.run();
        } catch (RuntimeException | AssertionError | LinkageError | VirtualMachineError e) {
            throw translate(e);
        } finally {
            thread.setContextClassLoader(hostLoader);
        }
    }

    static void perform(Runnable work) throws SQLException {
        guard(() -> {
            work.run();
            return work;
        });
    }

    static SQLException translate(Throwable failure) {
        if (failure instanceof SkiffException known) {
            return of(known.code(), known.getMessage(), known);
        }
        if (failure instanceof NoClassDefFoundError
                && failure.getCause() instanceof ExceptionInInitializerError first) {
            String reason = String.valueOf(first.getMessage());
            return of(
                    reason.contains(OutOfMemoryError.class.getName()) ? ErrorCode.OUT_OF_MEMORY : ErrorCode.INTERNAL,
                    failure.getMessage() + ": that failed earlier (" + reason
                            + "), and the JVM never tries again. Restart the program, with a larger -Xmx if its heap was full",
                    failure);
        }
        if (isCausedBy(failure, OutOfMemoryError.class)) {
            return of(
                    ErrorCode.OUT_OF_MEMORY,
                    "The Java heap is full; raise -Xmx, or lower the connection's memory property",
                    failure);
        }
        if (failure instanceof StackOverflowError) {
            return of(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply", null);
        }
        return of(ErrorCode.INTERNAL, "Internal error in Skiff: " + failure, failure);
    }

    static SQLException of(ErrorCode code, String text, @Nullable Throwable failure) {
        String message = Secrets.hide(text);
        // DBeaver takes a socket's failure for a lost connection and runs the statement again, although it may have
        // committed.
        Throwable cause = isCausedBy(failure, SocketException.class) ? null : Secrets.unlessTelling(failure);
        String state = code.sqlState();
        if (code == ErrorCode.TIMEOUT) {
            return new SQLTimeoutException(message, state, cause);
        }
        if (code == ErrorCode.CONFLICT) {
            return new SQLTransactionRollbackException(message, state, cause);
        }
        return switch (state.substring(0, 2)) {
            case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
            case "22" -> new SQLDataException(message, state, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
            case "42", "3F" -> new SQLSyntaxErrorException(message, state, cause);
            default -> new SQLException(message, state, cause);
        };
    }

    static SQLFeatureNotSupportedException unsupported(String what) {
        return new SQLFeatureNotSupportedException(what + " is not supported", ErrorCode.UNSUPPORTED.sqlState());
    }

    static SQLFeatureNotSupportedException unsupported(String what, String remedy) {
        return new SQLFeatureNotSupportedException(
                what + " is not supported; " + remedy, ErrorCode.UNSUPPORTED.sqlState());
    }

    static SQLException invalidArgument(String message) {
        return of(ErrorCode.INVALID_ARGUMENT, message, null);
    }

    static void checkNotNegative(long value, String what) throws SQLException {
        if (value < 0) {
            throw invalidArgument("The " + what + " cannot be negative, but is " + value);
        }
    }

    static <T> T notNull(@Nullable T value, String what) throws SQLException {
        if (value == null) {
            throw invalidArgument("The " + what + " is null");
        }
        return value;
    }

    /** Checks that a value is one of JDBC's constants of some kind. */
    static void checkConstant(int value, String what, int... constants) throws SQLException {
        if (Arrays.stream(constants).noneMatch(constant -> constant == value)) {
            throw invalidArgument(value + " is not " + what);
        }
    }

    /** There are no named types for a map to apply to. */
    static void checkNoTypeMap(@Nullable Map<String, Class<?>> typeMap) throws SQLException {
        if (typeMap != null && !typeMap.isEmpty()) {
            throw unsupported("A custom type map");
        }
    }

    /** Checks a position that counts from 1, and returns the index that counts from 0. */
    static int indexOf(int position, int count, String what) throws SQLException {
        if (position < 1 || position > count) {
            String known = count == 0 ? "there are none" : "they are numbered 1 to " + count;
            throw new SQLException("There is no " + what + " " + position + "; " + known, "07009");
        }
        return position - 1;
    }

    static SQLException connectionClosed() {
        return new SQLNonTransientConnectionException("The connection is closed", "08003");
    }

    static SQLException outOfOrder(String message) {
        return new SQLException(message, "HY010");
    }

    static SQLException invalidCursor(String message) {
        return new SQLException(message, "24000");
    }

    private static boolean isCausedBy(@Nullable Throwable failure, Class<? extends Throwable> kind) {
        return failure != null && (kind.isInstance(failure) || isCausedBy(failure.getCause(), kind));
    }
}
