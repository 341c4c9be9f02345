package dev.skiff.storage.snapshot;

import java.time.Duration;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A named copy of a snapshot, which keeps the snapshot's files after it expires.
 *
 * @param createTime the writer's wall clock; only a tag with a retention has it
 */
public record Tag(
        String name,
        Snapshot snapshot,
        @Nullable LocalDateTime createTime,
        @Nullable Duration timeRetained) {
    /** Whether its retention, if it has one, was over at a time of the wall clock. */
    public boolean hasExpired(LocalDateTime now) {
        return createTime != null
                && timeRetained != null
                && Duration.between(createTime, now).compareTo(timeRetained) > 0;
    }
}
