package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.CommitOutcome.Known;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotJson;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One commit through the server, and finding out what came of it. The server takes a snapshot only on top of its parent, so
 * the same request can be sent again without landing twice. A refusal may then be the answer to a copy of one that has landed.
 */
final class RestCommit {
    private static final int INQUIRIES = 4;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

    private final RestTable remote;
    private final TableHandle table;
    private final @Nullable Snapshot parent;
    private final Snapshot snapshot;
    private final Delta delta;

    RestCommit(RestTable remote, TableHandle table, @Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        this.remote = remote;
        this.table = table;
        this.parent = parent;
        this.snapshot = snapshot;
        this.delta = delta;
    }

    CommitOutcome run() {
        if (delta.schema().id() != delta.parentSchema().id()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot commit a schema together with rows to " + table.name() + ": its catalog takes them apart");
        }
        Optional<Json> request = remote.id(table.paths().branch()).map(this::request);
        if (request.isEmpty()) {
            return Known.LOST;
        }
        try {
            if (send(request.get())) {
                return Known.COMMITTED;
            }
        } catch (RestFailure e) {
            if (e.mayHaveRun()) {
                return inquire(request.get(), e);
            }
            if (e.code() == ErrorCode.UNKNOWN_TABLE || e.code() == ErrorCode.UNKNOWN_DATABASE) {
                return Known.LOST;
            }
            if (e.status() != RestFailure.EXISTS) {
                throw e;
            }
        }
        return afterRefusal();
    }

    /** The client or a proxy may have sent the request twice. */
    private CommitOutcome afterRefusal() {
        try {
            if (table.snapshots().find(snapshot.id()).filter(this::isOurs).isPresent()) {
                return Known.COMMITTED;
            }
        } catch (SkiffException e) {
            return e.code() == ErrorCode.UNKNOWN_TABLE ? Known.LOST : new CommitOutcome.Unknown(e);
        }
        remote.noteRefusal(parent);
        return Known.LOST;
    }

    /** The request got no answer that tells, and may still be on its way. */
    private CommitOutcome inquire(Json request, RestFailure cause) {
        for (int inquiry = 0; inquiry < INQUIRIES; inquiry++) {
            try {
                Optional<Known> known = look();
                if (known.isPresent()) {
                    return known.get();
                }
                if (send(request)) {
                    return Known.COMMITTED;
                }
            } catch (SkiffException e) {
                // The catalog is still down, or no longer says.
                if (!pause(FIRST_PAUSE.multipliedBy(1L << inquiry))) {
                    break;
                }
            }
        }
        return new CommitOutcome.Unknown(cause);
    }

    /** None while the snapshot's id is free. */
    private Optional<Known> look() {
        SnapshotStore snapshots = table.snapshots();
        Snapshot latest = snapshots.latest().orElse(null);
        if (latest == null || latest.id() < snapshot.id()) {
            return Optional.empty();
        }
        Optional<Snapshot> found = latest.id() == snapshot.id() ? Optional.of(latest) : snapshots.find(snapshot.id());
        if (found.isPresent()) {
            return Optional.of(isOurs(found.get()) ? Known.COMMITTED : Known.LOST);
        }
        if (delta.isInheritedBy(latest)) {
            return Optional.of(Known.COMMITTED);
        }
        throw new SkiffException(ErrorCode.COMMIT_UNKNOWN, "The snapshots that would tell have expired");
    }

    private static boolean pause(Duration time) {
        try {
            Cancellation.ofThisThread().sleep(time);
            return true;
        } catch (SkiffException stopped) {
            return false;
        }
    }

    private boolean send(Json request) {
        return remote.client()
                .post(
                        remote.path(table.paths().branch()) + "/commit",
                        request,
                        answer -> answer.get("success", Boolean.class));
    }

    private boolean isOurs(Snapshot found) {
        return found.commitUser().equals(snapshot.commitUser());
    }

    private Json request(String tableId) {
        DataPaths paths = table.paths().data(delta.schema());
        List<Json> statistics = delta.totals().stream()
                .map(totals -> new Json()
                        .put("spec", Json.of(paths.partitionSpec(totals.partition())))
                        .put("recordCount", totals.records())
                        .put("fileSizeInBytes", totals.bytes())
                        .put("fileCount", totals.files())
                        .put("lastFileCreationTime", snapshot.timeMillis())
                        .put("totalBuckets", totals.totalBuckets()))
                .toList();
        return new Json()
                .put("tableId", tableId)
                .put("baseSnapshotUuid", parent == null ? null : parent.uuid())
                .put("snapshot", SnapshotJson.encode(snapshot))
                .put("statistics", statistics);
    }
}
