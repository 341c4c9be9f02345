package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.SnapshotJson;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The latest snapshot is the server's, which also writes each into the table's folder, though perhaps a little later. */
final class RestSnapshots implements SnapshotStore {
    private final RestTable remote;
    private final TableHandle table;
    private final SnapshotFiles files;

    RestSnapshots(RestTable remote, TableHandle table) {
        this.remote = remote;
        this.table = table;
        this.files = HistoryFiles.of(table).snapshots();
    }

    @Override
    public Optional<Snapshot> latest(Consumer<String> warnings) {
        try {
            return remote.client().get(remote.path(table.paths().branch()) + "/snapshot", this::decode);
        } catch (RestFailure e) {
            if (e.status() == RestFailure.NOT_FOUND && e.resourceType().equals("SNAPSHOT")) {
                return Optional.empty();
            }
            if (e.isUnsupported() && table.schemas().exists()) {
                return files.latest(warnings);
            }
            throw e.isUnsupported() || e.status() == RestFailure.NOT_FOUND
                    ? table.schemas().gone()
                    : e;
        }
    }

    @Override
    public OptionalLong latestId() {
        return latest().stream().mapToLong(Snapshot::id).findFirst();
    }

    @Override
    public Optional<Snapshot> find(long id) {
        // One that is not the latest any more may have been stored between the first two looks.
        return files.find(id)
                .or(() -> latest().filter(latest -> latest.id() >= id)
                        .flatMap(latest -> latest.id() == id ? Optional.of(latest) : files.find(id)));
    }

    @Override
    public boolean exists(long id) {
        return files.exists(id) || find(id).isPresent();
    }

    @Override
    public List<Long> ids() {
        // The server first: a snapshot that is committed in between is then among the files, with all before it.
        OptionalLong latest = latestId();
        List<Long> ids = new ArrayList<>(files.ids());
        if (latest.isPresent() && (ids.isEmpty() || ids.get(ids.size() - 1) < latest.getAsLong())) {
            ids.add(latest.getAsLong());
        }
        return ids;
    }

    @Override
    public OptionalLong earliestId() {
        OptionalLong stored = files.earliestId();
        return stored.isPresent() ? stored : latestId();
    }

    @Override
    public Optional<Snapshot> earliest() {
        return files.earliest().or(this::latest);
    }

    @Override
    public SkiffException lost(long id) {
        return files.lost(id);
    }

    private Optional<Snapshot> decode(Json answer) {
        return answer.find("snapshot", Json.class)
                .flatMap(withTotals -> withTotals.find("snapshot", Json.class))
                .map(json -> SnapshotJson.decode(table.paths().snapshots().folder(), json));
    }
}
