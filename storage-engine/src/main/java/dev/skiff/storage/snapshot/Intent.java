package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.TableName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The decision on a transaction over several tables: the snapshots that it is to make. Without any it is abandoned.
 */
public record Intent(UUID id, List<Part> parts) {
    /**
     * One table's share.
     *
     * @param snapshots the snapshot that holds the table, which is stored already, and then those to follow it
     */
    public record Part(TableName table, String branch, List<Snapshot> snapshots) {}

    public static Intent abandoned(UUID id) {
        return new Intent(id, List.of());
    }

    public boolean isAbandoned() {
        return parts.isEmpty();
    }

    /** The part with this snapshot. Its table may have been renamed since. */
    public Optional<Part> partWith(Snapshot snapshot) {
        return parts.stream()
                .filter(part -> part.snapshots().contains(snapshot))
                .findFirst();
    }
}
