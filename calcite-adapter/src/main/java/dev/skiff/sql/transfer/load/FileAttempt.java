package dev.skiff.sql.transfer.load;

import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.BadRows;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.table.load.LoadedFile;
import dev.skiff.storage.table.load.LoadedFile.Status;
import dev.skiff.storage.table.load.RejectedRow;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The reading of one file, with its counts and its bad rows. It belongs to one thread at a time. */
final class FileAttempt {
    private static final int REJECTED_AT_ONCE = 256;

    /** The faults that lie in a file. Any other, such as a cancellation or a full disk, ends the statement. */
    static final Set<ErrorCode> FILE_FAULTS = EnumSet.of(
            ErrorCode.MALFORMED_INPUT,
            ErrorCode.CORRUPT_FILE,
            ErrorCode.IO_ERROR,
            ErrorCode.UNKNOWN_COLUMN,
            ErrorCode.TYPE_MISMATCH,
            ErrorCode.INVALID_CAST,
            ErrorCode.INVALID_DATETIME);

    private final Offer.Fresh offer;
    private final OnError onError;
    private final long startMillis;
    private final BatchStore.Sequence rejected;
    private final List<RejectedRow> lastRejected = new ArrayList<>();
    private long soundRows;
    private long errors;
    private long newestEvent;
    private boolean spoiled;
    private @Nullable String firstError;

    FileAttempt(Offer.Fresh offer, OnError onError, long startMillis, BatchStore store) {
        this.offer = offer;
        this.onError = onError;
        this.startMillis = startMillis;
        rejected = store.newSequence();
    }

    /** @param counter gives the number of rows that a batch stands for */
    void read(FileRows files, ToIntFunction<Batch> counter, Consumer<Batch> sink) {
        if (offer.obstacle() != null) {
            fail(offer.obstacle());
            return;
        }
        BadRows badRows = onError == OnError.ABORT_STATEMENT ? BadRows.REFUSE : this::reject;
        try (BatchReader rows =
                unlessFaulty(() -> files.open(offer, badRows, time -> newestEvent = Math.max(newestEvent, time)))) {
            Supplier<@Nullable Batch> next = () -> rows == null ? null : unlessFaulty(rows::next);
            for (Batch batch = next.get(); batch != null; batch = next.get()) {
                soundRows += counter.applyAsInt(batch);
                if (batch.size() > 0 && !hasFailed(false)) {
                    sink.accept(batch);
                }
            }
        }
    }

    /** Fails the whole file or, if that is what a fault costs, the statement. */
    void fail(SkiffException fault) {
        if (onError == OnError.ABORT_STATEMENT) {
            throw fault;
        }
        spoiled = true;
        note(new RejectedRow(offer.file().location().path(), null, null, fault.getMessage(), null, startMillis), fault);
    }

    /** As in Paimon, a file without one sound row has failed too, and is tried again by the next load. */
    boolean hasFailed() {
        return hasFailed(soundRows == 0);
    }

    Offer.Fresh offer() {
        return offer;
    }

    long newestEvent() {
        return newestEvent;
    }

    BatchReader rejectedRows() {
        flushRejected();
        return rejected.read();
    }

    LoadedFile result() {
        Status status = hasFailed() ? Status.LOAD_FAILED : errors > 0 ? Status.PARTIALLY_LOADED : Status.LOADED;
        return new LoadedFile(
                offer.file().location().path(),
                offer.file().size(),
                offer.modifiedMillis(),
                offer.checksum(),
                status,
                hasFailed() ? 0 : soundRows,
                soundRows + errors,
                errors,
                firstError,
                offer.recordsDone() + soundRows + errors,
                newestEvent,
                startMillis);
    }

    private boolean hasFailed(boolean anyErrorCounts) {
        return spoiled || (errors > 0 && (onError == OnError.SKIP_FILE || anyErrorCounts));
    }

    private <T> @Nullable T unlessFaulty(Supplier<@Nullable T> step) {
        try {
            return step.get();
        } catch (SkiffException e) {
            if (!FILE_FAULTS.contains(e.code())) {
                throw e;
            }
            fail(e);
            return null;
        }
    }

    private void reject(BadRow row) {
        note(
                new RejectedRow(
                        offer.file().location().path(), row.line(), row.column(), row.cause(), row.text(), startMillis),
                row.refusal());
    }

    private void note(RejectedRow row, SkiffException fault) {
        errors++;
        firstError = firstError == null ? fault.getMessage() : firstError;
        lastRejected.add(row);
        if (lastRejected.size() == REJECTED_AT_ONCE) {
            flushRejected();
        }
    }

    private void flushRejected() {
        rejected.add(RejectedRow.batchOf(lastRejected));
        lastRejected.clear();
    }
}
