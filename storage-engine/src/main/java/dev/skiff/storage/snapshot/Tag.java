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
        @Nullable Duration timeRetained) {}
