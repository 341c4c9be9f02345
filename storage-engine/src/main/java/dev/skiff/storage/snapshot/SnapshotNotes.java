package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What Skiff says of a snapshot beyond Paimon's format. It is JSON in one of the snapshot's properties, which Paimon's readers
 * pass over. {@code docs/features.md} lists its members.
 *
 * @param branch where the snapshot was made; a copy in another branch has other writers
 * @param sharedMillis no snapshot of a transaction over several tables, up to this one, is newer
 * @param afterReading whether the commit depends on rows of the table, unlike a plain INSERT
 * @param insertedManifests of an OVERWRITE, the manifests of its delta that hold what it inserted
 */
public record SnapshotNotes(
        String branch,
        OtherWriters others,
        long sharedMillis,
        boolean afterReading,
        List<String> insertedManifests,
        @Nullable Share share) {
    private static final String PROPERTY = "skiff.notes";
    private static final long VERSION = 1;

    /**
     * A snapshot's place in a transaction over several tables.
     *
     * @param last false if the transaction holds the table for a further snapshot
     * @param holds for each of its tables by {@link TableHandle#key}, the snapshot that comes before its changes; empty in
     *     that snapshot itself
     */
    public record Share(UUID transaction, boolean last, Map<String, Long> holds) {}

    /** None for another engine's snapshot, also where that has copied the properties of one of Skiff's. */
    public static Optional<SnapshotNotes> of(Snapshot snapshot) {
        try {
            return Optional.ofNullable(snapshot.properties().get(PROPERTY))
                    .map(text -> Json.parse(text.getBytes(StandardCharsets.UTF_8)))
                    .filter(json -> json.get("version", Long.class) == VERSION
                            && json.get("snapshot", Long.class) == snapshot.id())
                    .map(SnapshotNotes::decode);
        } catch (IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The property " + PROPERTY + " of snapshot " + snapshot.id() + " is corrupt: " + e.getMessage(),
                    e);
        }
    }

    /** The snapshot's {@link #sharedMillis}. Another engine's tells only its own time. */
    public static long lastSharedMillis(@Nullable Snapshot snapshot) {
        return snapshot == null
                ? 0
                : of(snapshot).map(SnapshotNotes::sharedMillis).orElse(snapshot.timeMillis());
    }

    public static Optional<Share> shareOf(@Nullable Snapshot snapshot) {
        return Optional.ofNullable(snapshot).flatMap(SnapshotNotes::of).map(SnapshotNotes::share);
    }

    /** The properties of the snapshot with these notes. */
    public Map<String, String> asProperties(long snapshotId) {
        Json json = new Json()
                .put("version", VERSION)
                .put("snapshot", snapshotId)
                .put("branch", branch)
                .put(
                        "jobs",
                        others.jobs().isEmpty()
                                ? null
                                : others.jobs().stream()
                                        .map(SnapshotNotes::encode)
                                        .toList())
                .put("othersMillis", others.lastCommitMillis() == 0 ? null : others.lastCommitMillis())
                .put("sharedMillis", sharedMillis == 0 ? null : sharedMillis)
                .put("afterReading", afterReading ? true : null)
                .put("inserted", insertedManifests.isEmpty() ? null : insertedManifests)
                .put("share", share == null ? null : encode(share));
        return Map.of(PROPERTY, Json.compact(json));
    }

    private static SnapshotNotes decode(Json json) {
        return new SnapshotNotes(
                json.get("branch", String.class),
                new OtherWriters(
                        json.list("jobs", Json.class).stream()
                                .map(SnapshotNotes::decodeJob)
                                .toList(),
                        json.find("othersMillis", Long.class).orElse(0L)),
                json.find("sharedMillis", Long.class).orElse(0L),
                json.find("afterReading", Boolean.class).orElse(false),
                json.list("inserted", String.class),
                json.find("share", Json.class).map(SnapshotNotes::decodeShare).orElse(null));
    }

    private static Json encode(StreamingJob job) {
        return new Json()
                .put("user", job.user())
                .put("snapshot", job.snapshotId())
                .put("millis", job.millis())
                .put("wroteAt", job.wroteAt())
                .put("compactedMillis", job.compactedMillis());
    }

    private static StreamingJob decodeJob(Json json) {
        return new StreamingJob(
                json.get("user", String.class),
                json.get("snapshot", Long.class),
                json.get("millis", Long.class),
                json.get("wroteAt", Long.class),
                json.get("compactedMillis", Long.class));
    }

    private static Json encode(Share share) {
        Json holds = new Json();
        share.holds().forEach(holds::put);
        return new Json()
                .put("transaction", share.transaction().toString())
                .put("last", share.last())
                .put("holds", holds);
    }

    private static Share decodeShare(Json json) {
        Map<String, Long> holds = new HashMap<>();
        json.strings("holds").forEach((table, id) -> holds.put(table, Long.valueOf(id)));
        return new Share(
                UUID.fromString(json.get("transaction", String.class)), json.get("last", Boolean.class), holds);
    }
}
