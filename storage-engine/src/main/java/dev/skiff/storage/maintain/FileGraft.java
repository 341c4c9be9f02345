package dev.skiff.storage.maintain;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.DataPaths.NewFile;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * The changes that take the target of a fast-forward from its files to those of one state of the branch after another.
 *
 * <p>A file that the target has once dropped comes back as a copy. Under its old name Paimon's expiry would delete it, live,
 * when it gets to the snapshot that dropped it.
 */
final class FileGraft {
    private static final int COPY_BYTES = 4 << 20;

    private final TableHandle target;
    private final FileIo io;
    private final DataPaths paths;
    private final TaskContext context;
    private final Set<String> dropped = new HashSet<>();

    /** By their original's name. These and the next save an attempt after a lost race most of the work. */
    private final Map<String, DataFile> copies = new HashMap<>();

    private final Set<Snapshot> searched = new HashSet<>();

    /** The target's entries, by what the branch calls them. */
    private Map<ManifestEntry.Identity, ManifestEntry> live = new LinkedHashMap<>();

    private List<IndexEntry> index = List.of();

    FileGraft(TableHandle target, TableSchema branchSchema, TaskContext context) {
        this.target = target;
        this.io = target.io();
        this.paths = target.paths().data(branchSchema);
        this.context = context;
    }

    void startAt(TableState latest) {
        live.clear();
        latest.liveFiles(context).forEach(entry -> live.put(entry.identity(), entry));
        index = latest.indexEntries();
        if (latest.snapshot() != null) {
            findDropped(latest.snapshot());
        }
    }

    /** Has these files copied if they come back, whether or not a snapshot still tells that they were dropped. */
    void countAsDropped(List<ManifestEntry> files) {
        files.forEach(entry -> dropped.add(entry.file().fileName()));
    }

    FileChanges moveTo(TableState wanted, SchemaGraft schemas) {
        return moveTo(wanted, (long id) -> schemas.of(id).id());
    }

    /** The function gives the id that the target has for a schema of the wanted state. */
    FileChanges moveTo(TableState wanted, LongUnaryOperator schemaIds) {
        Map<ManifestEntry.Identity, ManifestEntry> next = new LinkedHashMap<>();
        List<ManifestEntry> files = wanted.liveFiles(context);
        List<ManifestEntry> missing = new ArrayList<>();
        for (ManifestEntry entry : files) {
            ManifestEntry own = live.get(entry.identity());
            if (own != null
                    && own.file().schemaId()
                            == schemaIds.applyAsLong(entry.file().schemaId())) {
                next.put(entry.identity(), own);
                live.remove(entry.identity());
            } else {
                missing.add(entry);
            }
        }
        List<ManifestEntry> removed = List.copyOf(live.values());
        removed.forEach(entry -> dropped.add(entry.file().fileName()));
        List<ManifestEntry> added = new ArrayList<>();
        for (ManifestEntry entry : missing) {
            added.add(entry.withFile(
                    bring(entry, schemaIds.applyAsLong(entry.file().schemaId()))));
            next.put(entry.identity(), added.get(added.size() - 1));
        }
        live = next;
        return moveIndexTo(wanted, added, removed);
    }

    private FileChanges moveIndexTo(TableState wanted, List<ManifestEntry> added, List<ManifestEntry> removed) {
        Map<String, String> names = new HashMap<>();
        live.forEach(
                (original, own) -> names.put(original.fileName(), own.file().fileName()));
        Set<IndexEntry> removedIndex = new HashSet<>(index);
        List<IndexEntry> addedIndex = new ArrayList<>();
        for (IndexEntry entry : wanted.indexEntries()) {
            NewFile same = new NewFile(entry.location(paths), entry.externalPath());
            if (!removedIndex.remove(placed(entry, same, names))) {
                // These are small, and nothing records which of them the target has had.
                NewFile copy = entry.isByRowIds()
                        ? paths.newGlobalIndexFile(entry.indexType())
                        : paths.newIndexFile(entry.partition(), entry.bucket());
                copy(same.location(), entry.fileSize(), copy.location());
                addedIndex.add(placed(entry, copy, names));
            }
        }
        FileChanges changes = new FileChanges(added, removed, List.of(), addedIndex, List.copyOf(removedIndex));
        index = changes.applyTo(index);
        return changes;
    }

    /** In the deltas that have yet to expire, and in the manifests, where a DELETE would hide the file for good. */
    private void findDropped(Snapshot latest) {
        NamedBy named = new NamedBy(target, paths, context);
        List<Snapshot> unsearched = new ArrayList<>();
        if (searched.isEmpty()) {
            unsearched.addAll(target.changelogs().all());
            unsearched.addAll(target.snapshots().all());
        } else {
            Stream.iterate(
                            Optional.of(latest),
                            found -> found.isPresent() && !searched.contains(found.get()),
                            found -> target.snapshots().find(found.orElseThrow().id() - 1))
                    .forEach(found -> unsearched.add(found.orElseThrow()));
        }
        searched.addAll(unsearched);
        Set<ManifestFile> manifests = new HashSet<>(latest.dataManifests(named.manifests()));
        unsearched.forEach(snapshot ->
                NamedBy.unlessGone(() -> manifests.addAll(named.manifests().read(snapshot.deltaManifestList()))));
        manifests.removeIf(manifest -> manifest.deletedFiles() == 0);
        for (ManifestFile manifest : manifests) {
            NamedBy.unlessGone(() -> named.entries(List.of(manifest), PartitionFilter.ALL, entry -> {
                if (!entry.isAdd()) {
                    dropped.add(entry.file().fileName());
                }
            }));
        }
    }

    private DataFile bring(ManifestEntry entry, long schemaId) {
        DataFile file = entry.file();
        DataFile place = dropped.contains(file.fileName()) ? copies.getOrDefault(file.fileName(), file) : file;
        if (dropped.contains(place.fileName())) {
            place = copy(entry);
            copies.put(file.fileName(), place);
        }
        return file.copiedAs(place.fileName(), schemaId, place.extraFiles(), place.externalPath());
    }

    private DataFile copy(ManifestEntry entry) {
        DataFile file = entry.file();
        // A file of vectors is known by its name.
        String format = (file.fileName().contains(".vector.") ? "vector." : "")
                + FileFormats.extension(file.fileName())
                + StreamCodec.ofFile(file.fileName()).suffix();
        NewFile copy = paths.newDataFile(entry.partition(), entry.bucket(), format);
        Location original = entry.location(paths);
        copy(original, file.fileSize(), copy.location());
        List<String> extras = new ArrayList<>();
        for (String extra : file.extraFiles()) {
            String suffix = extra.startsWith(file.fileName())
                    ? extra.substring(file.fileName().length())
                    : "-" + extra;
            Location from = original.parent().resolve(extra);
            copy(
                    from,
                    io.status(from).map(FileStatus::size).orElse(0L),
                    copy.location().parent().resolve(copy.name() + suffix));
            extras.add(copy.name() + suffix);
        }
        return file.copiedAs(copy.name(), file.schemaId(), extras, copy.externalPath());
    }

    private void copy(Location from, long size, Location to) {
        try (InputFile in = io.open(from, size);
                OutputStream out = io.create(to)) {
            for (long at = 0; at < size; at += COPY_BYTES) {
                context.checkCancelled();
                out.write(in.read(at, (int) Math.min(COPY_BYTES, size - at)));
            }
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + to + ": " + e.getMessage(), e);
        }
    }

    /** The entry of an index file in another place, whose deletion vectors follow the data files to their new names. */
    private static IndexEntry placed(IndexEntry entry, NewFile file, Map<String, String> names) {
        return new IndexEntry(
                entry.partition(),
                entry.bucket(),
                entry.indexType(),
                file.name(),
                entry.fileSize(),
                entry.rowCount(),
                entry.vectors().stream()
                        .map(range -> new IndexEntry.VectorRange(
                                names.getOrDefault(range.dataFileName(), range.dataFileName()),
                                range.offset(),
                                range.length(),
                                range.cardinality()))
                        .toList(),
                file.externalPath(),
                entry.globalIndex());
    }
}
