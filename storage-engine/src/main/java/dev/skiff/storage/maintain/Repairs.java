package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Makes a branch readable again after files were lost, by giving up what they held. */
public final class Repairs {
    private Repairs() {}

    /** Drops the live data files that are not there or, with {@code dryRun}, only finds them. */
    public static List<ManifestEntry> removeMissingFiles(TableHandle store, boolean dryRun, TaskContext context) {
        List<ManifestEntry> missing = new ArrayList<>();
        Commits.run(store, context, latest -> {
            DataPaths paths = store.paths().data(latest.schema());
            List<ManifestEntry> files = latest.liveFiles(context);
            missing.clear();
            missing.addAll(absent(store, files, entry -> entry.location(paths), context));
            if (dryRun || missing.isEmpty()) {
                return Commit.NOTHING;
            }
            return new Commit(
                    CommitKind.OVERWRITE,
                    DeletionVectorEditor.dropWithFiles(latest, FileChanges.ofData(List.of(), missing)));
        });
        return missing;
    }

    /** Goes on without the manifests that are not there, and returns them. */
    public static List<ManifestFile> removeMissingManifests(TableHandle store, TaskContext context) {
        List<ManifestFile> missing = new ArrayList<>();
        Commits.run(store, context, latest -> {
            ManifestStore manifests = store.manifests();
            List<ManifestFile> left = new ArrayList<>(Commits.manifestsOf(latest));
            missing.clear();
            missing.addAll(absent(store, left, manifest -> manifests.location(manifest.fileName()), context));
            if (!left.removeAll(missing)) {
                return Commit.NOTHING;
            }
            Map<ManifestEntry.Identity, ManifestEntry> live = new LinkedHashMap<>();
            left.stream()
                    .flatMap(manifest -> manifests.read(manifest).stream())
                    .forEach(entry -> live.compute(entry.identity(), (identity, old) -> entry.isAdd() ? entry : null));
            return new Commit(CommitKind.OVERWRITE, FileChanges.NONE)
                    .inheriting(Inheritance.restating(latest, left, List.copyOf(live.values())));
        });
        return missing;
    }

    /** Lets the history start after a gap in it, and returns the id at which it started before. */
    public static long startHistoryAt(TableHandle store, long id) {
        SnapshotFiles run = store.upkeep().snapshots();
        run.byId(id);
        long previous = run.earliestId().orElse(id);
        List<Long> ids = run.ids();
        long following = ids.stream().filter(other -> other > id).count();
        String problem = null;
        if (id < previous) {
            problem = "it starts at snapshot " + previous + " already";
        } else if (id + following != ids.get(ids.size() - 1)) {
            problem = "a later snapshot is missing";
        } else if (id != previous && ids.contains(id - 1)) {
            problem = "snapshot " + (id - 1) + " is there, so no gap comes before it";
        }
        if (problem != null) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot start the history of " + store.name() + " at snapshot " + id + ": " + problem);
        }
        run.hintEarliest(id);
        return previous;
    }

    /** One listing of each folder finds most files. Whatever it lacks is asked for by name. */
    private static <T> List<T> absent(
            TableHandle store, List<T> items, Function<T, Location> place, TaskContext context) {
        Map<Location, Set<String>> listings = new HashMap<>();
        return items.stream()
                .filter(item -> {
                    context.checkCancelled();
                    Location file = place.apply(item);
                    return !listings.computeIfAbsent(
                                            file.parent(),
                                            folder -> Set.copyOf(store.io().names(folder)))
                                    .contains(file.name())
                            && !store.io().exists(file);
                })
                .toList();
    }
}
