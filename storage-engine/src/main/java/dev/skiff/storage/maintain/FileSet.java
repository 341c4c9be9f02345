package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Files that some snapshots name. They are known by their names alone, which are unique within a table. */
final class FileSet {
    private final TableStore store;
    private final ManifestStore manifests;
    private final DataPaths paths;
    private final RowType partitionType;
    private final TaskContext context;
    private final Map<String, Location> dataFiles = new HashMap<>();
    private final Map<String, Location> metadataFiles = new HashMap<>();

    /** The partitions of the data and changelog files. */
    private final Set<BinaryRow> partitions = new HashSet<>();

    /** Many tags share a manifest, so what matters in it is picked out once. */
    private final Map<String, List<ManifestEntry>> pickedEntries = new HashMap<>();

    private final @Nullable FileSet superset;
    private @Nullable PartitionFilter partitionFilter;

    FileSet(TableStore store, TableSchema schema, TaskContext context) {
        this(store, store.paths().data(schema), schema.partitionType(), context, null);
    }

    private FileSet(
            TableStore store, DataPaths paths, RowType partitionType, TaskContext context, @Nullable FileSet superset) {
        this.store = store;
        this.manifests = store.manifests();
        this.paths = paths;
        this.partitionType = partitionType;
        this.superset = superset;
        this.context = context;
    }

    /** Runs a step on files that another expiry may have removed already. Returns false if it had. */
    static boolean unlessGone(Runnable step) {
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

    /** A set that passes over the data files which this one lacks. This one must be whole before that one takes any. */
    FileSet emptySubset() {
        return new FileSet(store, paths, partitionType, context, this);
    }

    boolean contains(String fileName) {
        return dataFiles.containsKey(fileName) || metadataFiles.containsKey(fileName);
    }

    boolean hasDataFiles() {
        return !dataFiles.isEmpty();
    }

    /** Adds the snapshot's lists, manifests, index files and statistics, but nothing of its changelog. */
    void addMetadata(Snapshot snapshot) {
        context.checkCancelled();
        if (snapshot.statistics() != null) {
            add(metadataFiles, store.paths().statisticsFolder().resolve(snapshot.statistics()));
        }
        addList(snapshot.baseManifestList());
        addList(snapshot.deltaManifestList());
        String index = snapshot.indexManifest();
        if (index != null && !metadataFiles.containsKey(index)) {
            manifests.readIndex(index).forEach(entry -> add(metadataFiles, entry.location(paths)));
            add(metadataFiles, manifests.location(index));
        }
    }

    /** Adds the changelog files with their manifests. */
    void addChangelog(Snapshot snapshot) {
        ManifestList list = snapshot.changelogManifestList();
        if (list != null) {
            addList(list);
            forEachEntry(manifests.read(list), entry -> addTo(metadataFiles, entry));
        }
    }

    /** Adds every data file that is live in the snapshot, whether or not a read would see it. */
    void addLiveFiles(Snapshot snapshot) {
        List<ManifestFile> files = snapshot.dataManifests(manifests);
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        forEachEntry(
                files.stream().filter(manifest -> manifest.deletedFiles() > 0).toList(), entry -> {
                    if (!entry.isAdd()) {
                        deleted.add(entry.identity());
                    }
                });
        forEachEntry(files, entry -> {
            if (!deleted.contains(entry.identity())) {
                addTo(dataFiles, entry);
            }
        });
    }

    /** Adds the data files that the snapshot brought. */
    void addNewFiles(Snapshot snapshot) {
        delta(snapshot).stream().filter(ManifestEntry::isAdd).forEach(entry -> addTo(dataFiles, entry));
    }

    /** Adds the data files that the snapshot did away with. One that it moved to another level is not among them. */
    void addDroppedFiles(Snapshot snapshot) {
        List<ManifestEntry> delta = delta(snapshot);
        delta.stream().filter(entry -> !entry.isAdd()).forEach(entry -> addTo(dataFiles, entry));
        delta.stream()
                .filter(ManifestEntry::isAdd)
                .forEach(entry -> entry.allLocations(paths).forEach(file -> dataFiles.remove(file.name())));
    }

    /** Deletes the files that the other set does not have. */
    void deleteAllBut(FileSet kept) {
        Set<Location> files = new LinkedHashSet<>(dataFiles.values());
        files.addAll(metadataFiles.values());
        for (Location file : files) {
            if (kept.contains(file.name())) {
                continue;
            }
            if (file.parent().equals(store.paths().manifestFolder())) {
                manifests.delete(file.name());
            } else {
                store.io().delete(file);
            }
        }
    }

    private void addList(ManifestList list) {
        manifests.read(list).forEach(manifest -> add(metadataFiles, manifests.location(manifest.fileName())));
        add(metadataFiles, manifests.location(list.fileName()));
    }

    private List<ManifestEntry> delta(Snapshot snapshot) {
        List<ManifestEntry> entries = new ArrayList<>();
        forEachEntry(manifests.read(snapshot.deltaManifestList()), entries::add);
        return entries;
    }

    private void forEachEntry(List<ManifestFile> files, Consumer<ManifestEntry> action) {
        for (ManifestFile manifest : files) {
            context.checkCancelled();
            if (superset == null) {
                manifests.forEach(manifest, PartitionFilter.ALL, action);
            } else {
                superset.entriesOfOwnFiles(manifest).forEach(action);
            }
        }
    }

    private List<ManifestEntry> entriesOfOwnFiles(ManifestFile manifest) {
        PartitionFilter filter =
                partitionFilter == null ? PartitionFilter.anyOf(partitionType, partitions) : partitionFilter;
        partitionFilter = filter;
        return pickedEntries.computeIfAbsent(manifest.fileName(), name -> {
            List<ManifestEntry> picked = new ArrayList<>();
            manifests.forEach(manifest, filter, entry -> {
                if (contains(entry.file().fileName())
                        || entry.file().extraFiles().stream().anyMatch(this::contains)) {
                    picked.add(entry);
                }
            });
            return picked;
        });
    }

    private void addTo(Map<String, Location> files, ManifestEntry entry) {
        partitions.add(entry.partition());
        entry.allLocations(paths).forEach(file -> add(files, file));
    }

    private static void add(Map<String, Location> files, Location file) {
        files.put(file.name(), file);
    }
}
