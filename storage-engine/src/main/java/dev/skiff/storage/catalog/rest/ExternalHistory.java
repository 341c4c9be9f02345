package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.commit.FileHistory;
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
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.TagStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The history of a table that the server only names. It is the table's files, but for the schemas of its main branch. */
final class ExternalHistory implements History {
    private final RestTable remote;
    private final TableHandle table;
    private final FileHistory folder;

    ExternalHistory(RestTable remote, TableHandle table) {
        this.remote = remote;
        this.table = table;
        this.folder = new FileHistory(table);
    }

    @Override
    public SchemaStore schemas() {
        return table.paths().isMain() ? new RestSchemas(remote, table) : folder.schemas();
    }

    @Override
    public SnapshotStore snapshots() {
        return folder.snapshots();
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

    @Override
    public List<String> branchNames() {
        return folder.branchNames();
    }

    /** Its folder stays where it is, whatever becomes of its name. */
    @Override
    public boolean isUnwritten() {
        return true;
    }

    @Override
    public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        return folder.commit(parent, snapshot, delta);
    }

    @Override
    public void takeBack(Snapshot snapshot) {
        folder.takeBack(snapshot);
    }

    @Override
    public boolean alter(TableSchema previous, TableSchema next) {
        return table.paths().isMain()
                ? new RestAlteration(remote.client(), remote.path(TablePaths.MAIN_BRANCH), schemas())
                        .run(previous, next)
                : folder.alter(previous, next);
    }

    /** Paimon reads such a table without asking, and so shows what the server would hide. The server knows no branch of it. */
    @Override
    public Optional<QueryAuthority> authority() {
        return Optional.of(new RestAuthority(remote.client(), remote.path(TablePaths.MAIN_BRANCH)));
    }

    @Override
    public Optional<HistoryFiles> upkeep() {
        return folder.upkeep();
    }

    @Override
    public Optional<HistoryFiles> files() {
        return folder.files();
    }

    @Override
    public Optional<IntentStore> intents() {
        return Optional.empty();
    }

    @Override
    public boolean takesSchemaFiles() {
        return !table.paths().isMain();
    }
}
