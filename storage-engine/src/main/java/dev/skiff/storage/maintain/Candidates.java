package dev.skiff.storage.maintain;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that may be unused. It does no harm to add too many, since {@link Holders} takes out every one that something
 * still names. They are known by their names alone, which are unique within a table.
 */
final class Candidates {
    private final NamedBy named;
    private final TableSchema schema;

    /** Those that may be live in a snapshot, which only its manifests' entries tell. */
    private final Map<String, Location> dataFiles = new HashMap<>();

    private final Map<String, Location> otherFiles = new HashMap<>();
    private final Set<String> manifestsTaken = new HashSet<>();
    private final Set<BinaryRow> partitions = new HashSet<>();
    private final Set<String> ledgerFiles = new HashSet<>();
    private boolean anyRolledBack;
    private boolean anyPartition;
    private boolean anyChangelog;

    Candidates(TableHandle store, TableSchema schema, TaskContext context) {
        this.named = new NamedBy(store, schema, context);
        this.schema = schema;
    }

    /** Adds a file of which nothing is known but that it is there. */
    void addFound(Location file) {
        anyPartition = true;
        anyChangelog = true;
        dataFiles.put(file.name(), file);
        if (file.parent().equals(named.store().paths().ledgerFolder())) {
            ledgerFiles.add(file.name());
        }
    }

    /** Adds what a snapshot that expires leaves behind, but for the data files that its successor drops. */
    void addExpired(Snapshot snapshot, boolean withChangelog) {
        addDroppedBy(snapshot);
        addLedger(snapshot);
        named.remainingMetadata(snapshot, this::addOther);
        if (withChangelog) {
            addChangelog(snapshot);
        }
    }

    /** Adds the data files that the snapshot did away with. One that it moved to another level is not among them. */
    void addDroppedBy(Snapshot snapshot) {
        List<ManifestEntry> delta = new ArrayList<>();
        NamedBy.unlessGone(() ->
                named.entries(named.manifests().read(snapshot.deltaManifestList()), PartitionFilter.ALL, delta::add));
        delta.stream().filter(entry -> !entry.isAdd()).forEach(this::addData);
        delta.stream()
                .filter(ManifestEntry::isAdd)
                .forEach(entry -> named.files(entry, file -> dataFiles.remove(file.name())));
    }

    /** Adds everything that the snapshot names, as far as that can still be read. */
    void addAll(Snapshot snapshot) {
        addLedger(snapshot);
        named.remainingMetadata(snapshot, this::addOther);
        addChangelog(snapshot);
        for (ManifestList list : List.of(snapshot.baseManifestList(), snapshot.deltaManifestList())) {
            NamedBy.unlessGone(() -> named.manifests().read(list).forEach(this::addFilesOf));
        }
    }

    /** The files that have been added and not spared, data files first. */
    Stream<Location> files() {
        return Stream.concat(dataFiles.values().stream(), otherFiles.values().stream());
    }

    /** Leaves only the files that nothing names. */
    void keepUnused() {
        new Holders(named, schema, this).spareAll();
    }

    /** Deletes the files that nothing names. */
    void deleteUnused() {
        keepUnused();
        deleteKept();
    }

    /** As {@link #deleteUnused}, for the price of listing their folders, since a candidate may have gone long ago. */
    Freed deleteUnusedAndCount() {
        keepUnused();
        Freed freed = files().map(Location::parent)
                .distinct()
                .flatMap(folder -> named.store().io().list(folder).stream())
                .filter(file -> contains(file.location().name()))
                .map(file -> new Freed(1, file.size()))
                .reduce(Freed.NOTHING, Freed::plus);
        deleteKept();
        return freed;
    }

    private void deleteKept() {
        deleteAll(dataFiles.values());
        deleteAll(otherFiles.values());
        // An object store cannot be told to remove a folder only if it is still empty.
        if (schema.options().flag("snapshot.clean-empty-directories")
                && named.store().io().movesAtOnce(named.paths().dataRoot())) {
            files().map(Location::parent).distinct().forEach(this::deleteIfEmpty);
        }
    }

    /** Takes a bucket's folder and then those of its partition, as far as they are empty. */
    private void deleteIfEmpty(Location bucket) {
        FileIo io = named.store().io();
        String below = named.paths().dataRoot() + "/";
        try {
            for (Location folder = bucket;
                    bucket.name().startsWith("bucket-")
                            && folder.toString().startsWith(below)
                            && io.names(folder).isEmpty();
                    folder = folder.parent()) {
                io.deleteEmptyFolder(folder);
            }
        } catch (SkiffException e) {
            // A writer has just put a file there.
        }
    }

    void deleteAll(Collection<Location> files) {
        Predicate<Location> isManifest =
                file -> file.parent().equals(named.store().paths().manifestFolder());
        named.store().io().deleteAll(files.stream().filter(isManifest.negate()).toList());
        files.stream().filter(isManifest).forEach(file -> named.manifests().delete(file.name()));
    }

    boolean isEmpty() {
        return dataFiles.isEmpty() && otherFiles.isEmpty();
    }

    boolean hasDataFiles() {
        return !dataFiles.isEmpty();
    }

    /** Says that some may be of snapshots that a rollback has removed, and that only a consumer still names. */
    void mayBeRolledBack() {
        anyRolledBack = true;
    }

    boolean mayHaveRolledBack() {
        return anyRolledBack;
    }

    boolean hasLedgerFiles() {
        return ledgerFiles.stream().anyMatch(this::contains);
    }

    void spareLedgerFiles() {
        spareIf(ledgerFiles::contains);
    }

    boolean mayHaveChangelog() {
        return anyChangelog;
    }

    boolean contains(String name) {
        return dataFiles.containsKey(name) || otherFiles.containsKey(name);
    }

    /** The partitions of the data files; null if they may be in any. */
    @Nullable
    Set<BinaryRow> partitions() {
        return anyPartition ? null : partitions;
    }

    void spare(Location file) {
        dataFiles.remove(file.name());
        otherFiles.remove(file.name());
    }

    void spareIf(Predicate<String> isNamed) {
        dataFiles.keySet().removeIf(isNamed);
        otherFiles.keySet().removeIf(isNamed);
    }

    private void addChangelog(Snapshot snapshot) {
        anyChangelog |= snapshot.changelogManifestList() != null;
        named.changelog(snapshot, this::addOther);
    }

    private void addLedger(Snapshot snapshot) {
        LedgerEdition.of(snapshot)
                .filter(edition -> ledgerFiles.add(edition.fileName()))
                .ifPresent(edition -> NamedBy.unlessGone(() -> {
                    for (Location file : new LedgerStore(named.store()).filesOf(edition)) {
                        ledgerFiles.add(file.name());
                        addOther(file);
                    }
                }));
    }

    private void addFilesOf(ManifestFile manifest) {
        if (manifestsTaken.add(manifest.fileName())) {
            NamedBy.unlessGone(() -> named.entries(List.of(manifest), PartitionFilter.ALL, this::addData));
        }
    }

    private void addData(ManifestEntry entry) {
        partitions.add(entry.partition());
        named.files(entry, file -> dataFiles.put(file.name(), file));
    }

    private void addOther(Location file) {
        otherFiles.put(file.name(), file);
    }
}
