package dev.skiff.storage.manifest;

import dev.skiff.storage.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps the number of a snapshot's manifests, and the share of dead entries in them, bounded. Order is kept. */
final class ManifestMerger {
    /** Below this many entries a manifest costs too little to rewrite, or to read, to be worth a rule. */
    private static final long FEW_ENTRIES = 500;

    private final ManifestStore store;
    private final TableSchema schema;
    private final long targetSize;
    private final int minCount;

    ManifestMerger(ManifestStore store, TableSchema schema) {
        this.store = store;
        this.schema = schema;
        this.targetSize = ManifestWriter.targetSize(schema);
        this.minCount = Math.max(2, schema.options().positive("manifest.merge-min-count", 30));
    }

    List<ManifestFile> merge(List<ManifestFile> manifests) {
        long deleted = manifests.stream().mapToLong(ManifestFile::deletedFiles).sum();
        // Each DELETE stands for two dead entries, so this is when half of all are dead.
        if (deleted > FEW_ENTRIES
                && deleted * 4 > entryCount(manifests)
                && manifests.stream().allMatch(store::isRewritable)) {
            return rewrite(manifests);
        }
        int smallAtEnd = 0;
        while (smallAtEnd < manifests.size() && isSmall(manifests.get(manifests.size() - 1 - smallAtEnd))) {
            smallAtEnd++;
        }
        if (smallAtEnd < minCount) {
            return manifests;
        }
        List<ManifestFile> merged = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < manifests.size(); i++) {
            if (!isSmall(manifests.get(i)) || !store.isRewritable(manifests.get(i))) {
                merged.addAll(mergeNeighbours(manifests.subList(start, i)));
                merged.add(manifests.get(i));
                start = i + 1;
            }
        }
        merged.addAll(mergeNeighbours(manifests.subList(start, manifests.size())));
        return merged;
    }

    private boolean isSmall(ManifestFile manifest) {
        return manifest.fileSize() < targetSize;
    }

    /** Leading manifests that dwarf the rest are left alone, so that a commit's cost does not grow with the table. */
    private List<ManifestFile> mergeNeighbours(List<ManifestFile> group) {
        int kept = 0;
        while (kept < Math.min(group.size(), minCount / 3)
                && group.get(kept).entryCount() > FEW_ENTRIES + 2 * entryCount(group.subList(kept + 1, group.size()))) {
            kept++;
        }
        if (group.size() - kept < 2) {
            return group;
        }
        List<ManifestFile> merged = new ArrayList<>(group.subList(0, kept));
        merged.addAll(rewrite(group.subList(kept, group.size())));
        return merged;
    }

    /** An ADD and its DELETE cancel. A DELETE whose ADD lies in an earlier manifest has to stay. */
    private List<ManifestFile> rewrite(List<ManifestFile> group) {
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        forEach(group.stream().filter(manifest -> manifest.deletedFiles() > 0).toList(), entry -> {
            if (!entry.isAdd()) {
                deleted.add(entry.identity());
            }
        });
        Set<ManifestEntry.Identity> cancelled = new HashSet<>();
        if (!deleted.isEmpty()) {
            forEach(group, entry -> {
                if (entry.isAdd() && deleted.remove(entry.identity())) {
                    cancelled.add(entry.identity());
                }
            });
        }
        ManifestWriter writer = new ManifestWriter(store, schema);
        forEach(group, entry -> {
            if (cancelled.isEmpty() || !cancelled.contains(entry.identity())) {
                writer.add(entry);
            }
        });
        return writer.finish();
    }

    private void forEach(List<ManifestFile> manifests, Consumer<ManifestEntry> action) {
        manifests.forEach(manifest -> store.forEach(manifest, PartitionFilter.ALL, action));
    }

    private static long entryCount(List<ManifestFile> manifests) {
        return manifests.stream().mapToLong(ManifestFile::entryCount).sum();
    }
}
