package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that changes nothing, and that no commit may follow. It ends the writing of a branch whose files are being
 * copied to another name, where a later commit would be missing.
 */
public final class RenameFence {
    private static final String PROPERTY = "skiff.renaming-to.v1";

    private RenameFence() {}

    /**
     * Puts a fence after the latest snapshot, unless that is one, and returns it.
     *
     * @param awaitTransactions returns once no transaction over several tables holds the branch
     */
    public static Snapshot raise(TableHandle branch, TableName target, Runnable awaitTransactions) {
        while (true) {
            Optional<Snapshot> latest = branch.snapshots().latest();
            if (latest.filter(RenameFence::isFence).isPresent()) {
                return latest.get();
            }
            awaitTransactions.run();
            Snapshot fence = after(latest, branch, target);
            if (branch.files().snapshots().store(fence)) {
                return fence;
            }
            CarriedSchema.checkNotAbandoned(branch, fence.id());
        }
    }

    /** Lets writers go on. */
    public static void remove(TableHandle branch) {
        branch.snapshots()
                .latest()
                .filter(RenameFence::isFence)
                .ifPresent(fence -> branch.files().snapshots().delete(fence.id()));
    }

    /** Refuses a commit that would follow a fence. */
    public static void check(TableHandle branch, @Nullable Snapshot parent) {
        if (parent != null && isFence(parent)) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "Cannot commit to " + branch.name() + ": it is being renamed to "
                            + parent.properties().get(PROPERTY) + ". If that was interrupted, run it again");
        }
    }

    public static boolean isFence(Snapshot snapshot) {
        return snapshot.properties().containsKey(PROPERTY);
    }

    private static Snapshot after(Optional<Snapshot> latest, TableHandle branch, TableName target) {
        ManifestStore manifests = branch.manifests();
        return new Snapshot(
                latest.map(last -> last.id() + 1).orElse(Snapshot.FIRST_ID),
                UUID.randomUUID().toString(),
                branch.schemas().latest().id(),
                manifests.writeList(
                        latest.map(last -> last.dataManifests(manifests)).orElse(List.of())),
                manifests.writeList(List.of()),
                null,
                latest.map(Snapshot::indexManifest).orElse(null),
                UUID.randomUUID().toString(),
                Snapshot.BATCH_IDENTIFIER,
                CommitKind.APPEND,
                Math.max(
                        System.currentTimeMillis(),
                        latest.map(Snapshot::timeMillis).orElse(0L)),
                latest.map(Snapshot::totalRecordCount).orElse(0L),
                0,
                null,
                latest.map(Snapshot::watermark).orElse(null),
                null,
                Map.of(PROPERTY, target.toString()),
                latest.map(Snapshot::nextRowId).orElse(0L),
                null);
    }
}
