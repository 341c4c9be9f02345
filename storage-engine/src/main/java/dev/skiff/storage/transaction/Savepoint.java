package dev.skiff.storage.transaction;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Set;

/** What a {@link TableTransaction} had written at one moment, for it to go back to. What it has read stays read. */
public final class Savepoint {
    /** The most that the outermost savepoint keeps of rows that are in no file yet. */
    private static final long MOST_BYTES = 1 << 20;

    final Draft draft;
    final List<Batch> rows;
    final TableSchema hinted;
    final boolean changesStoredRows;
    final Set<Insertions.Kind> insertions;

    /** The transaction's files, among them those that only earlier savepoints need. */
    final Set<Location> files;

    final Bookkeeping.Notes notes;

    Savepoint(TableTransaction transaction, List<Batch> rows, TableSchema hinted, boolean changesStoredRows) {
        this.draft = transaction.draft();
        this.rows = rows;
        this.hinted = hinted;
        this.changesStoredRows = changesStoredRows;
        this.insertions = transaction.insertions().kinds();
        this.files = transaction.workspace().io().unpublished();
        this.notes = transaction.bookkeeping().save();
    }

    /**
     * A savepoint for each row must not cost a file for each, so a few rows are kept as they are. Each level gets half the room
     * of the one around it, which bounds them all.
     */
    static long roomAt(int depth) {
        return MOST_BYTES >> Math.min(depth, Integer.SIZE);
    }

    public boolean hasChanges() {
        return !draft.isEmpty() || !rows.isEmpty() || notes.changesLedger();
    }
}
