package dev.skiff.storage.commit;

import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.write.FileChanges;

/** What one snapshot is to do to the one before it. */
public record Commit(CommitKind kind, FileChanges changes) {
    public static final Commit NOTHING = new Commit(CommitKind.APPEND, FileChanges.NONE);
}
