package dev.skiff.storage.doctor;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a file of a table's folder is kept for.
 *
 * @param detail tells one holder of a kind from another
 */
record Holder(Kind kind, String detail, @Nullable String cure) {
    /** In the order in which they claim files, so that a holder's share is what only it and the later ones keep. */
    enum Kind {
        LIVE_DATA,
        METADATA,
        BRANCH,
        TAG,
        /** By several branches or tags. */
        SHARED,
        RECENT_SNAPSHOTS,
        STALLED_CONSUMER,
        HELD_FOR_A_JOB,
        OLD_SNAPSHOTS,
        CHANGELOGS,
        UNCOMMITTED,
        ORPHANS,
        OTHER_FILES;

        String subject() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }

        /** Whether it keeps its files until a user deletes it. */
        boolean isLasting() {
            return this == BRANCH || this == TAG;
        }

        /** Whether it keeps files that nobody has asked to keep. */
        boolean isWaste() {
            return this == STALLED_CONSUMER || this == OLD_SNAPSHOTS || this == ORPHANS;
        }
    }
}
