package dev.skiff.sql.session;

import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.parser.Statement.TransactionModes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides which transaction a statement runs in, and when that commits. */
final class TransactionControl {
    /** How long a statement in auto-commit goes on trying against other writers. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int MAX_PAUSE_MILLIS = 128;

    private final BooleanSupplier mayWrite;
    private final Supplier<Isolation> usualIsolation;
    private final Transaction open;
    private boolean autoCommit = true;
    /** Whether BEGIN has suspended auto-commit. */
    private boolean begun;

    /** What the open transaction has been told, beside the session's settings. */
    private TransactionModes modes = TransactionModes.NONE;

    /** How to undo the last change that committed by itself; null if a transaction has begun or ended since. */
    private @Nullable String wayBack;

    TransactionControl(BooleanSupplier mayWrite, Supplier<Isolation> usualIsolation) {
        this.usualIsolation = usualIsolation;
        this.mayWrite = mayWrite;
        this.open = Transaction.explicit(mayWrite);
    }

    Optional<String> wayBack() {
        return Optional.ofNullable(wayBack);
    }

    boolean inTransaction() {
        return begun || !autoCommit;
    }

    boolean readOnly() {
        return Boolean.TRUE.equals(modes.readOnly());
    }

    Isolation isolation() {
        return modes.isolation() == null ? usualIsolation.get() : modes.isolation();
    }

    /** The open transaction, for an action that means nothing without one. */
    Transaction open(String action) {
        if (!inTransaction()) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    action + " needs a transaction, and auto-commit is on; START TRANSACTION opens one");
        }
        return open;
    }

    void setModes(TransactionModes given) {
        open("SET TRANSACTION");
        modes = new TransactionModes(
                given.readOnly() == null ? modes.readOnly() : given.readOnly(),
                given.isolation() == null ? modes.isolation() : given.isolation());
    }

    void setAutoCommit(boolean on, TaskContext context) {
        if (on && !autoCommit) {
            commit(context);
        }
        wayBack = on == autoCommit ? wayBack : null;
        autoCommit = on;
    }

    void begin(TransactionModes given) {
        if (begun) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE, "A transaction is open already; COMMIT or ROLLBACK it first");
        }
        wayBack = null;
        begun = true;
        setModes(given);
    }

    void commit(TaskContext context) {
        wayBack = null;
        begun = false;
        modes = TransactionModes.NONE;
        open.commit(context);
    }

    void rollback() {
        wayBack = null;
        begun = false;
        modes = TransactionModes.NONE;
        open.rollback();
    }

    /** Runs work that changes no rows. */
    <T> T read(Function<Transaction, T> work) {
        return read(work, false);
    }

    private <T> T read(Function<Transaction, T> work, boolean forUpdate) {
        return explained(work, inTransaction() ? nextStatement(forUpdate) : Transaction.forReading(mayWrite));
    }

    /** @param checksReads whether the commit checks what the statement reads under every isolation */
    private Transaction nextStatement(boolean checksReads) {
        if (isolation() == Isolation.REPEATABLE_READ) {
            return open;
        }
        open.refresh();
        return checksReads ? open : open.withUncheckedReads();
    }

    /** As {@link #read}, but the work runs again if it could not read its tables as of one moment, and may choose another. */
    <T> T query(Function<Transaction, T> work, boolean forUpdate, TaskContext context) {
        boolean mayRunAgain = !inTransaction() || (!forUpdate && isolation() == Isolation.READ_COMMITTED);
        return againAfterConflicts(() -> read(work, forUpdate), mayRunAgain, context);
    }

    /** Runs work that changes rows, and in auto-commit commits it. */
    <T> T writeOnce(Function<Transaction, T> work, TaskContext context) {
        if (inTransaction()) {
            return explained(work, nextStatement(true));
        }
        Transaction own = Transaction.forWriting(mayWrite);
        try {
            T result = work.apply(own);
            List<String> ways = own.commit(context);
            wayBack = ways.isEmpty() ? wayBack : String.join(", ", ways);
            return result;
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.FILE_NOT_FOUND && own.outlivedSnapshot()) {
                throw new SkiffException(
                        ErrorCode.CONFLICT, "Another writer expired the snapshot that the statement was reading", e);
            }
            throw e;
        } finally {
            own.rollback();
        }
    }

    /** As {@link #writeOnce}, but in auto-commit the work runs again if another writer got in its way. */
    <T> T write(Function<Transaction, T> work, TaskContext context) {
        return againAfterConflicts(() -> writeOnce(work, context), !inTransaction(), context);
    }

    private static <T> T explained(Function<Transaction, T> work, Transaction transaction) {
        try {
            return work.apply(transaction);
        } catch (SkiffException e) {
            throw transaction.explain(e);
        }
    }

    private static <T> T againAfterConflicts(Supplier<T> work, boolean mayRunAgain, TaskContext context) {
        long start = System.nanoTime();
        for (int pause = 2; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
            try {
                return work.get();
            } catch (SkiffException e) {
                if (!mayRunAgain || e.code() != ErrorCode.CONFLICT || System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw e;
                }
            }
            context.cancellation()
                    .sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(pause)));
        }
    }
}
