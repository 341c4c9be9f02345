package dev.skiff.storage.commit;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.OtherWriters;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the manifests and lists of the snapshot that follows a given one. */
final class SnapshotWriter {
    private final TableState parent;
    private final ManifestStore store;
    private final TaskContext context;
    private final Set<Location> written = new HashSet<>();

    private SnapshotWriter(TableState parent, TaskContext context) {
        this.context = context;
        this.parent = parent;
        this.store = parent.store().manifests();
    }

    static Attempt write(TableState parent, Commit commit, TaskContext context) {
        SnapshotWriter writer = new SnapshotWriter(parent, context);
        return new Attempt(parent, writer.snapshot(commit), commit.changes(), writer.written);
    }

    private Snapshot snapshot(Commit commit) {
        Optional<Snapshot> previous = Optional.ofNullable(parent.snapshot());
        FileChanges changes = commit.changes();
        boolean logs = !changes.changelog().isEmpty();
        long delta = Section.storedRows(changes.added()) - Section.storedRows(changes.removed());
        long id = parent.nextSnapshotId();
        return new Snapshot(
                id,
                UUID.randomUUID().toString(),
                parent.schema().id(),
                baseList(previous.map(snapshot -> snapshot.dataManifests(store)).orElse(List.of())),
                listOf(changes.entries()),
                logs ? listOf(changes.changelog()) : null,
                changes.addedIndex().isEmpty() && changes.removedIndex().isEmpty()
                        ? previous.map(Snapshot::indexManifest).orElse(null)
                        : indexManifest(changes.applyTo(parent.indexEntries())),
                UUID.randomUUID().toString(),
                Snapshot.BATCH_IDENTIFIER,
                commit.kind(),
                // Time travel bisects the snapshots by time, so a clock that was set back must not reorder them.
                Math.max(
                        System.currentTimeMillis(),
                        previous.map(Snapshot::timeMillis).orElse(0L)),
                previous.map(Snapshot::totalRecordCount).orElse(0L) + delta,
                delta,
                logs ? Long.valueOf(Section.storedRows(changes.changelog())) : null,
                previous.map(Snapshot::watermark).orElse(null),
                previous.filter(snapshot ->
                                snapshot.schemaId() == parent.schema().id())
                        .map(Snapshot::statistics)
                        .orElse(null),
                notes().asProperties(id),
                previous.map(Snapshot::nextRowId).orElse(0L),
                null);
    }

    private SnapshotNotes notes() {
        TableStore table = parent.store();
        OtherWriters others = table.otherWriters(parent.snapshot(), context).withoutLostJobs(table.snapshots());
        return new SnapshotNotes(table.paths().branch(), others, 0, false, List.of(), null);
    }

    private ManifestList baseList(List<ManifestFile> inherited) {
        List<ManifestFile> merged = store.merge(inherited, parent.schema());
        Set<String> old = inherited.stream().map(ManifestFile::fileName).collect(Collectors.toSet());
        merged.stream()
                .map(ManifestFile::fileName)
                .filter(name -> !old.contains(name))
                .forEach(this::note);
        return list(merged);
    }

    private ManifestList listOf(List<ManifestEntry> entries) {
        List<ManifestFile> manifests = store.writeManifests(entries, parent.schema());
        manifests.forEach(manifest -> note(manifest.fileName()));
        return list(manifests);
    }

    private ManifestList list(List<ManifestFile> manifests) {
        ManifestList list = store.writeList(manifests);
        note(list.fileName());
        return list;
    }

    private @Nullable String indexManifest(List<IndexEntry> entries) {
        if (entries.isEmpty()) {
            return null;
        }
        String name = store.writeIndex(entries);
        note(name);
        return name;
    }

    private void note(String fileName) {
        written.add(store.location(fileName));
    }
}
