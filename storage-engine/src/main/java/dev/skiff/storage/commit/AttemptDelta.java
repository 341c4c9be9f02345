package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.PartitionTotals;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.write.FileChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Answers a history's questions about an attempt. */
final class AttemptDelta implements Delta {
    private final Attempt attempt;
    private final ManifestStore manifests;

    AttemptDelta(Attempt attempt) {
        this.attempt = attempt;
        this.manifests = attempt.parent().store().manifests();
    }

    @Override
    public TableSchema parentSchema() {
        return attempt.parent().schema();
    }

    @Override
    public TableSchema schema() {
        return attempt.schema();
    }

    /** From the manifests, since whoever finishes another's transaction has nothing but its snapshots. */
    @Override
    public List<PartitionTotals> totals() {
        return PartitionTotals.of(manifests.read(attempt.snapshot().deltaManifestList()).stream()
                .flatMap(manifest -> manifests.read(manifest).stream())
                .toList());
    }

    @Override
    public boolean isInheritedBy(Snapshot later) {
        List<ManifestFile> all = later.dataManifests(manifests);
        Set<ManifestEntry.Identity> added =
                attempt.changes().added().stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        return all.stream().anyMatch(manifest -> attempt.manifests().contains(manifests.location(manifest.fileName())))
                || all.stream()
                        .flatMap(manifest -> manifests.read(manifest).stream())
                        .anyMatch(entry -> entry.isAdd() && added.contains(entry.identity()));
    }

    @Override
    public boolean showsIn(Snapshot later) {
        FileChanges changes = attempt.changes();
        if (isInheritedBy(later)) {
            return true;
        }
        if (!changes.added().isEmpty()) {
            return false;
        }
        Set<ManifestEntry.Identity> named = new HashSet<>();
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        for (ManifestFile manifest : later.dataManifests(manifests)) {
            manifests.read(manifest).forEach(entry -> (entry.isAdd() ? named : deleted).add(entry.identity()));
        }
        // A commit without new data files has done its work if what it deletes is gone, whoever deleted it.
        named.removeAll(deleted);
        List<IndexEntry> index = manifests.readIndex(later.indexManifest());
        if (!index.containsAll(changes.addedIndex()) && later.commitKind() != CommitKind.APPEND) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN, "A later commit has replaced the deletion vectors that would tell");
        }
        return index.containsAll(changes.addedIndex())
                && changes.removed().stream().noneMatch(entry -> named.contains(entry.identity()));
    }
}
