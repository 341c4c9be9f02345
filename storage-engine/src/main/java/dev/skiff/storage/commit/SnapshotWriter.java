package dev.skiff.storage.commit;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.RowIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the manifests and lists of the snapshot that follows a given one. */
final class SnapshotWriter {
    private final TableState parent;
    /** What the changes apply to: the parent, unless the table is being replaced. */
    private final TableState base;

    private final Commit commit;
    /** The commit's, with their row ids and with what they do to indexes. */
    private final FileChanges changes;

    private final ManifestStore store;
    private final Set<Location> written = new HashSet<>();

    private SnapshotWriter(TableState parent, Commit commit) {
        Successor successor = commit.successor();
        this.parent = parent;
        this.base = successor == null ? parent : successor.base(parent);
        this.commit = commit;
        this.changes = IndexUpkeep.complete(RowIds.assign(commit.changes(), base), base);
        this.store = parent.store().manifests();
    }

    static Attempt write(TableState parent, Commit commit, TaskContext context) {
        SnapshotWriter writer = new SnapshotWriter(parent, commit);
        Ledger ledger = commit.inheritance().ledger();
        return new Attempt(
                parent,
                writer.base.schema(),
                writer.snapshot(context),
                writer.changes,
                writer.written,
                ledger == null ? List.of() : new LedgerStore(parent.store()).attachments(ledger));
    }

    private Snapshot snapshot(TaskContext context) {
        Optional<Snapshot> previous = Optional.ofNullable(base.snapshot());
        boolean logs = !changes.changelog().isEmpty();
        long rows = Section.storedRows(changes.added()) - Section.storedRows(changes.removed());
        Map<Boolean, List<ManifestEntry>> byInserted = changes.entries().stream()
                .collect(Collectors.partitioningBy(entry ->
                        entry.isAdd() && commit.inserted().contains(entry.file().fileName())));
        List<ManifestFile> delta = new ArrayList<>(manifestsOf(byInserted.getOrDefault(false, List.of())));
        List<ManifestFile> inserted = manifestsOf(byInserted.getOrDefault(true, List.of()));
        delta.addAll(inserted);
        // Time travel bisects the snapshots by time, so a clock that was set back must not reorder them.
        long millis = Math.max(
                System.currentTimeMillis(),
                parent.snapshot() == null ? 0 : parent.snapshot().timeMillis());
        LedgerEdition ledger = ledger(millis);
        return new Snapshot(
                parent.nextSnapshotId(),
                UUID.randomUUID().toString(),
                base.schema().id(),
                baseList(),
                list(delta),
                logs ? list(manifestsOf(changes.changelog())) : null,
                changes.addedIndex().isEmpty() && changes.removedIndex().isEmpty()
                        ? previous.map(Snapshot::indexManifest).orElse(null)
                        : indexManifest(changes.applyTo(base.indexEntries())),
                UUID.randomUUID().toString(),
                Snapshot.BATCH_IDENTIFIER,
                commit.kind(),
                millis,
                commit.inheritance().recordsAfter(base.snapshot()) + rows,
                rows,
                logs ? Long.valueOf(Section.storedRows(changes.changelog())) : null,
                commit.inheritance().watermarkAfter(base.snapshot()),
                statistics(),
                properties(millis, inserted, ledger, context),
                nextRowId(ledger),
                commit.operation() == null ? null : commit.operation().name());
    }

    /** The new edition, or the one that the parent names. */
    private @Nullable LedgerEdition ledger(long millis) {
        LedgerEdition inherited = LedgerEdition.of(base.snapshot()).orElse(null);
        Ledger ledger = commit.inheritance().ledger();
        if (ledger == null) {
            return inherited;
        }
        long lastMark = inherited == null ? RowIds.nextAfter(List.of(), base) : inherited.mark();
        LedgerEdition edition = LedgerEdition.fresh(Math.max(millis, lastMark + 1), parent.nextSnapshotId());
        written.add(new LedgerStore(parent.store()).write(edition, ledger));
        return edition;
    }

    /** Without row tracking it is the ledger's mark, and stays missing once a writer has dropped it: see {@link LedgerSearch}. */
    private @Nullable Long nextRowId(@Nullable LedgerEdition ledger) {
        if (RowTracking.isOn(base.schema())) {
            return Math.max(
                    RowIds.nextAfter(changes.added(), base),
                    RowIds.nextAfter(
                            Objects.requireNonNullElse(commit.inheritance().files(), List.of()), base));
        }
        if (ledger != null) {
            return ledger.mark();
        }
        Snapshot previous = base.snapshot();
        return previous == null ? Long.valueOf(0) : previous.nextRowId();
    }

    /** The name of the new statistics, or of the old ones for as long as the schema stays. */
    private @Nullable String statistics() {
        if (commit.statistics() != null) {
            Location file = commit.statistics().write(parent.store());
            written.add(file);
            return file.name();
        }
        Snapshot previous = base.snapshot();
        return previous != null && previous.schemaId() == base.schema().id() ? previous.statistics() : null;
    }

    private Map<String, String> properties(
            long millis, List<ManifestFile> inserted, @Nullable LedgerEdition ledger, TaskContext context) {
        TableHandle table = parent.store();
        SnapshotNotes notes = new SnapshotNotes(
                table.paths().branch(),
                table.otherWriters(parent.snapshot(), context).withoutLostJobs(table.snapshots()),
                commit.share() == null ? SnapshotNotes.lastSharedMillis(parent.snapshot()) : millis,
                commit.afterReading(),
                inserted.stream().map(ManifestFile::fileName).toList(),
                commit.share());
        Map<String, String> properties = new HashMap<>(notes.asProperties(parent.nextSnapshotId()));
        if (ledger != null) {
            properties.putAll(ledger.asProperties());
        }
        if (commit.successor() != null) {
            properties.putAll(CarriedSchema.properties(base.schema()));
        }
        return properties;
    }

    private ManifestList baseList() {
        Snapshot previous = base.snapshot();
        List<ManifestFile> inherited = previous == null ? List.of() : previous.dataManifests(store);
        List<ManifestEntry> restated = commit.inheritance().files();
        List<ManifestFile> merged = restated == null
                ? store.merge(inherited, base.schema())
                : store.writeManifests(
                        restated, base.schema().withOptions(commit.inheritance().hints()));
        Set<String> old = inherited.stream().map(ManifestFile::fileName).collect(Collectors.toSet());
        merged.stream()
                .map(ManifestFile::fileName)
                .filter(name -> !old.contains(name))
                .forEach(this::note);
        return list(merged);
    }

    private List<ManifestFile> manifestsOf(List<ManifestEntry> entries) {
        List<ManifestFile> manifests = store.writeManifests(entries, base.schema());
        manifests.forEach(manifest -> note(manifest.fileName()));
        return manifests;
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
