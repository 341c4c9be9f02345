package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.SkiffException;

/** What came of {@link History#commit}. */
public sealed interface CommitOutcome {
    enum Known implements CommitOutcome {
        COMMITTED,
        /** Another writer was first, or the table is no longer the same. The snapshot will never count. */
        LOST
    }

    /** The snapshot may have landed, or may yet, so its files must stay. */
    record Unknown(SkiffException cause) implements CommitOutcome {}
}
