package dev.skiff.storage.commit;

import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.snapshot.TableStatistics;
import dev.skiff.storage.write.FileChanges;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one snapshot is to do to the one before it.
 *
 * @param successor null unless it replaces the table's schema too
 * @param afterReading whether the changes depend on rows of the table
 * @param inserted of an OVERWRITE, the names of the added files that hold inserted rows
 * @param share null unless it is part of a transaction over several tables
 * @param statistics null unless it is an ANALYZE
 * @param operation null unless a statement has made it
 */
public record Commit(
        CommitKind kind,
        FileChanges changes,
        @Nullable Successor successor,
        boolean afterReading,
        Set<String> inserted,
        @Nullable Share share,
        @Nullable TableStatistics statistics,
        Inheritance inheritance,
        @Nullable Operation operation) {
    public static final Commit NOTHING = new Commit(CommitKind.APPEND, FileChanges.NONE);

    public Commit(CommitKind kind, FileChanges changes) {
        this(kind, changes, null);
    }

    public Commit(CommitKind kind, FileChanges changes, @Nullable Successor successor) {
        this(kind, changes, successor, false, Set.of(), null, null, Inheritance.USUAL, null);
    }

    public static Commit of(TableStatistics statistics) {
        return new Commit(
                CommitKind.ANALYZE, FileChanges.NONE, null, false, Set.of(), null, statistics, Inheritance.USUAL, null);
    }

    public Commit from(boolean reading, Set<String> insertedFiles) {
        return new Commit(kind, changes, successor, reading, insertedFiles, share, statistics, inheritance, operation);
    }

    public Commit as(Share part) {
        return new Commit(kind, changes, successor, afterReading, inserted, part, statistics, inheritance, operation);
    }

    public Commit inheriting(Inheritance other) {
        return new Commit(kind, changes, successor, afterReading, inserted, share, statistics, other, operation);
    }

    public Commit madeBy(@Nullable Operation statement) {
        return new Commit(kind, changes, successor, afterReading, inserted, share, statistics, inheritance, statement);
    }

    /** @param ledger null to keep the parent's */
    public Commit withLedger(@Nullable Ledger ledger) {
        return inheriting(new Inheritance(inheritance.files(), inheritance.hints(), inheritance.watermark(), ledger));
    }

    boolean isEmpty() {
        return changes.isEmpty()
                && successor == null
                && share == null
                && statistics == null
                && inheritance.files() == null
                && inheritance.ledger() == null;
    }
}
