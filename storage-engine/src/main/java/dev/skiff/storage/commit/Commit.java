package dev.skiff.storage.commit;

import dev.skiff.storage.snapshot.CommitKind;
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
 */
public record Commit(
        CommitKind kind,
        FileChanges changes,
        @Nullable Successor successor,
        boolean afterReading,
        Set<String> inserted,
        @Nullable Share share,
        @Nullable TableStatistics statistics,
        Inheritance inheritance) {
    public static final Commit NOTHING = new Commit(CommitKind.APPEND, FileChanges.NONE);

    public Commit(CommitKind kind, FileChanges changes) {
        this(kind, changes, null);
    }

    public Commit(CommitKind kind, FileChanges changes, @Nullable Successor successor) {
        this(kind, changes, successor, false, Set.of(), null, null, Inheritance.USUAL);
    }

    public static Commit of(TableStatistics statistics) {
        return new Commit(
                CommitKind.ANALYZE, FileChanges.NONE, null, false, Set.of(), null, statistics, Inheritance.USUAL);
    }

    public Commit from(boolean reading, Set<String> insertedFiles) {
        return new Commit(kind, changes, successor, reading, insertedFiles, share, statistics, inheritance);
    }

    public Commit as(Share part) {
        return new Commit(kind, changes, successor, afterReading, inserted, part, statistics, inheritance);
    }

    public Commit inheriting(Inheritance other) {
        return new Commit(kind, changes, successor, afterReading, inserted, share, statistics, other);
    }

    boolean isEmpty() {
        return changes.isEmpty()
                && successor == null
                && share == null
                && statistics == null
                && inheritance.files() == null;
    }
}
