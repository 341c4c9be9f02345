package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The commits of upkeep, which work their changes out from the latest state, and again after each lost race. */
public final class Commits {
    private Commits() {}

    /** Returns the state after the commit, if there was anything to commit. New files that it does not name are removed. */
    public static Optional<TableState> run(
            TableHandle store, TaskContext context, Function<TableState, Commit> proposal) {
        TrackingFileIo io = new TrackingFileIo(store.io());
        try {
            return new Committer(store.withIo(io), io, context).commit(latest -> {
                Features.checkStoredOptions(latest.schema(), store.paths().branch());
                Features.checkWritable(latest.schema());
                return proposal.apply(latest);
            });
        } finally {
            io.discard(io.unpublished(), context::warn);
        }
    }

    /** The manifests of the state's data files. */
    static List<ManifestFile> manifestsOf(TableState state) {
        Snapshot snapshot = state.snapshot();
        return snapshot == null
                ? List.of()
                : snapshot.dataManifests(state.store().manifests());
    }

    /** Lists the state's files in new manifests. A commit with this makes a snapshot even if it changes nothing. */
    static Inheritance restating(TableState state, TaskContext context) {
        return Inheritance.restating(state, manifestsOf(state), state.liveFiles(context));
    }
}
