package dev.skiff.sql.command;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A result, which may outlast its transaction and the snapshots that it reads. */
final class SnapshotRows implements BatchReader {
    private final BatchReader rows;
    private final List<TableState> states;
    private final List<Runnable> releases;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** The releases run once the result needs its files no more. */
    SnapshotRows(BatchReader rows, List<TableState> states, List<Runnable> releases) {
        this.rows = rows;
        this.states = states;
        this.releases = releases;
    }

    /** The error for a missing file, with its cause if one of the states has gone. */
    static SkiffException explain(SkiffException error, List<TableState> states) {
        if (error.code() != ErrorCode.FILE_NOT_FOUND) {
            return error;
        }
        for (TableState state : states) {
            Snapshot read = state.snapshot();
            TableHandle store = state.store();
            if (read != null && !store.snapshots().find(read.id()).equals(Optional.of(read))) {
                String cause = store.snapshots().earliestId().orElse(0) > read.id()
                        ? "has expired. Run the statement again; 'snapshot.time-retained' or a tag keeps a snapshot for longer"
                        : "has gone: the table was dropped, renamed, replaced or rolled back. Run the statement again";
                return new SkiffException(
                        error.code(),
                        "Snapshot " + read.id() + " of " + store.key() + ", which was being read, " + cause + ". "
                                + error.getMessage(),
                        error);
            }
        }
        return error;
    }

    @Override
    public @Nullable Batch next() {
        try {
            return rows.next();
        } catch (SkiffException e) {
            throw explain(e, states);
        }
    }

    @Override
    public void close() {
        try {
            rows.close();
        } finally {
            if (!closed.getAndSet(true)) {
                releases.forEach(Runnable::run);
            }
        }
    }
}
