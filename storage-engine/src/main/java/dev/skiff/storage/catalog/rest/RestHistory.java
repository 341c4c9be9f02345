package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.TagStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The history of a table that the server manages. Tags, consumers and expiry stay work on files, as they do in Paimon. */
final class RestHistory implements History, Revisions {
    private final RestTable remote;
    private final TableHandle table;
    private final FileHistory folder;
    private final String path;

    RestHistory(RestTable remote, TableHandle table) {
        this.remote = remote;
        this.table = table;
        this.folder = new FileHistory(table);
        this.path = remote.path(table.paths().branch());
    }

    @Override
    public SchemaStore schemas() {
        return new RestSchemas(remote, table);
    }

    @Override
    public SnapshotStore snapshots() {
        return new RestSnapshots(remote, table);
    }

    @Override
    public SnapshotStore changelogs() {
        return folder.changelogs();
    }

    @Override
    public TagStore tags() {
        return folder.tags();
    }

    @Override
    public ConsumerStore consumers() {
        return folder.consumers();
    }

    /** From the folder, where the server keeps each: expiry must spare the files of all, whoever may see them. */
    @Override
    public List<String> branchNames() {
        return folder.branchNames();
    }

    @Override
    public boolean isUnwritten() {
        return snapshots().latest().isEmpty();
    }

    @Override
    public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        return new RestCommit(remote, table, parent, snapshot, delta).run();
    }

    @Override
    public void takeBack(Snapshot snapshot) {
        if (snapshot.id() == Snapshot.FIRST_ID) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "The catalog cannot remove a table's first snapshot");
        }
        rollBack(snapshot, new Json().put("type", "snapshot").put("snapshotId", snapshot.id() - 1));
    }

    @Override
    public boolean alter(TableSchema previous, TableSchema next) {
        return new RestAlteration(remote.client(), path, schemas()).run(previous, next);
    }

    @Override
    public Optional<QueryAuthority> authority() {
        return Optional.of(new RestAuthority(remote.client(), path));
    }

    @Override
    public Optional<HistoryFiles> upkeep() {
        return folder.upkeep();
    }

    @Override
    public Optional<HistoryFiles> files() {
        return Optional.empty();
    }

    @Override
    public Optional<IntentStore> intents() {
        return Optional.empty();
    }

    @Override
    public Optional<Revisions> revisions() {
        return Optional.of(this);
    }

    @Override
    public void rollBack(Snapshot latest, Snapshot target, @Nullable String tag) {
        rollBack(
                latest,
                tag == null
                        ? new Json().put("type", "snapshot").put("snapshotId", target.id())
                        : new Json().put("type", "tag").put("tagName", tag));
    }

    @Override
    public void createBranch(String name, @Nullable String tag) {
        remote.client().post(path + "/branches", new Json().put("branch", name).put("fromTag", tag));
    }

    @Override
    public void deleteBranch(String name) {
        remote.client().delete(remote.path(TablePaths.MAIN_BRANCH) + "/branches/" + Request.encode(name));
    }

    @Override
    public void fastForward(String branch) {
        remote.client().post(path + "/branches/" + Request.encode(branch) + "/forward", new Json());
    }

    /** The server refuses if another snapshot has followed. */
    private void rollBack(Snapshot latest, Json instant) {
        remote.client()
                .post(path + "/rollback", new Json().put("instant", instant).put("fromSnapshot", latest.id()));
    }
}
