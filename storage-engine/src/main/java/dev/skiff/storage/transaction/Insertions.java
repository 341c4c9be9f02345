package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.write.BucketTest;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells which of a transaction's new files hold inserted rows. A transaction that also removes files is an OVERWRITE, which
 * readers of changes pass over, so its snapshot names these files.
 */
final class Insertions {
    /** What the transaction's statements have done to add rows. */
    enum Kind {
        /** Added rows, and was no INSERT OVERWRITE. */
        APPENDED,
        /** Inserted rows whose keys had to be new. */
        CHECKED_KEYS,
        /** Inserted rows that may replace others. */
        UNCHECKED_KEYS
    }

    /** An append table's files with the new versions of committed rows. */
    private final Set<String> updates = new HashSet<>();

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

    void note(Kind kind) {
        kinds.add(kind);
    }

    boolean has(Kind kind) {
        return kinds.contains(kind);
    }

    Set<Kind> kinds() {
        return Set.copyOf(kinds);
    }

    void keepOnly(Set<Kind> earlier) {
        kinds.retainAll(earlier);
    }

    void noteUpdates(List<ManifestEntry> files) {
        files.forEach(entry -> updates.add(entry.file().fileName()));
    }

    /** The names of those files of an append table's draft that hold inserted rows. */
    Set<String> in(Draft draft) {
        return draft.changes().added().stream()
                .map(ManifestEntry::file)
                .filter(file -> file.source() == DataFile.Source.APPEND
                        && file.firstRowId() == null
                        && !updates.contains(file.fileName()))
                .map(DataFile::fileName)
                .collect(Collectors.toSet());
    }

    /** The names of the files that the draft's commit is to mark. A primary-key table's may have been merged since. */
    Set<String> in(Commit commit, Draft draft) {
        if (!has(Kind.APPENDED) || commit.kind() != CommitKind.OVERWRITE) {
            return Set.of();
        }
        if (!draft.base().schema().hasPrimaryKey()) {
            return in(draft);
        }
        BucketTest written = Level0.buckets(draft.changes().added())::contains;
        return written.files(commit.changes().added()).stream()
                .map(entry -> entry.file().fileName())
                .collect(Collectors.toSet());
    }
}
