package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.function.Consumer;

/** Finds the files that a snapshot names. It serves all the branches of a table, since they share those. */
public record NamedBy(TableHandle store, DataPaths paths, TaskContext context) {
    public NamedBy(TableHandle store, TableSchema schema, TaskContext context) {
        this(store, store.paths().data(schema), context);
    }

    /** Runs a step on files that another expiry may have removed already. Returns false if it had. */
    public static boolean unlessGone(Runnable step) {
        try {
            step.run();
            return true;
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }

    ManifestStore manifests() {
        return store.manifests();
    }

    /** The snapshot's lists, manifests, index files and statistics, but nothing of its changelog. */
    void metadata(Snapshot snapshot, Consumer<Location> action) {
        metadata(snapshot, action, Runnable::run);
    }

    /** As {@link #metadata}, for a snapshot that has expired and may have lost any part. */
    public void remainingMetadata(Snapshot snapshot, Consumer<Location> action) {
        metadata(snapshot, action, NamedBy::unlessGone);
    }

    /** The changelog files with their manifests, if they are there: a snapshot that came from a tag may have lost them. */
    public void changelog(Snapshot snapshot, Consumer<Location> action) {
        ManifestList list = snapshot.changelogManifestList();
        if (list != null) {
            unlessGone(() -> {
                list(list, action);
                entries(manifests().read(list), PartitionFilter.ALL, entry -> files(entry, action));
            });
        }
    }

    /** The entry's file and its extra files. */
    public void files(ManifestEntry entry, Consumer<Location> action) {
        entry.allLocations(paths).forEach(action);
    }

    /** The entries of these partitions, and perhaps others. */
    public void entries(List<ManifestFile> files, PartitionFilter partitions, Consumer<ManifestEntry> action) {
        for (ManifestFile manifest : files) {
            context.checkCancelled();
            manifests().forEach(manifest, partitions, action);
        }
    }

    private void metadata(Snapshot snapshot, Consumer<Location> action, Consumer<Runnable> parts) {
        context.checkCancelled();
        if (snapshot.statistics() != null) {
            action.accept(store.paths().statisticsFolder().resolve(snapshot.statistics()));
        }
        parts.accept(() -> list(snapshot.baseManifestList(), action));
        parts.accept(() -> list(snapshot.deltaManifestList(), action));
        String index = snapshot.indexManifest();
        if (index != null) {
            parts.accept(() -> {
                manifests().readIndex(index).forEach(entry -> action.accept(entry.location(paths)));
                action.accept(manifests().location(index));
            });
        }
    }

    private void list(ManifestList list, Consumer<Location> action) {
        ManifestStore manifests = manifests();
        manifests.read(list).forEach(manifest -> action.accept(manifests.location(manifest.fileName())));
        action.accept(manifests.location(list.fileName()));
    }
}
