package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cache;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One table of the server's, as it was loaded. The server is asked by name, so this tells when that means another table. */
final class RestTable {
    /** So many refusals in a row, all on the same latest snapshot, are not lost races. */
    private static final int MOST_REFUSALS = 30;

    private final RestClient client;
    private final TableDescription loaded;
    private final Map<String, String> idsByBranch = new ConcurrentHashMap<>();
    private @Nullable Snapshot refusedParent;
    private int refusals;

    RestTable(RestClient client, TableDescription loaded) {
        this.client = client;
        this.loaded = loaded;
        idsByBranch.put(TablePaths.MAIN_BRANCH, loaded.id());
    }

    /** The handle on its main branch. */
    TableHandle handle(FileIo io, Cache cache) {
        return new TableHandle(
                loaded.name(),
                io,
                new TablePaths(loaded.location()),
                cache,
                table -> loaded.isExternal() ? new ExternalHistory(this, table) : new RestHistory(this, table));
    }

    RestClient client() {
        return client;
    }

    /** Where the branch's calls go. */
    String path(String branch) {
        return RestClient.table(loaded.name().onBranch(branch));
    }

    /** The branch as it is now; none if it is gone, or another has its name. */
    Optional<TableDescription> describe(String branch) {
        // The server would answer for a system table of a branch, as in t$branch_b$files.
        if (branch.contains("$")) {
            return Optional.empty();
        }
        return TableDescription.fetch(client, loaded.name().onBranch(branch))
                .filter(now -> now.id().equals(idsByBranch.computeIfAbsent(branch, first -> now.id())));
    }

    /** What a commit names the branch by; none if it is not there. */
    Optional<String> id(String branch) {
        return Optional.ofNullable(idsByBranch.get(branch))
                .or(() -> describe(branch).map(TableDescription::id));
    }

    /** Keeps a writer from trying for ever where the server refuses every commit. */
    synchronized void noteRefusal(@Nullable Snapshot parent) {
        refusals = Objects.equals(parent, refusedParent) ? refusals + 1 : 1;
        refusedParent = parent;
        if (refusals > MOST_REFUSALS) {
            refusals = 0;
            throw new SkiffException(
                    ErrorCode.IO_ERROR,
                    "The catalog refuses each commit to " + loaded.name() + ", though it shows no other. Its latest"
                            + " snapshot may be out of step with the table's folder");
        }
    }
}
