package dev.skiff.storage.manifest;

import dev.skiff.storage.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the number of a snapshot's manifests bounded, and their entries in order. */
final class ManifestMerger {
    private final ManifestStore store;
    private final TableSchema schema;
    private final long targetSize;
    private final int minCount;

    ManifestMerger(ManifestStore store, TableSchema schema) {
        this.store = store;
        this.schema = schema;
        this.targetSize = ManifestStore.targetSize(schema);
        this.minCount = schema.options().positive("manifest.merge-min-count", 30);
    }

    List<ManifestFile> merge(List<ManifestFile> manifests) {
        int from = manifests.size();
        while (from > 0 && manifests.get(from - 1).fileSize() < targetSize) {
            from--;
        }
        if (manifests.size() - from < Math.max(2, minCount)) {
            return manifests;
        }
        List<ManifestFile> merged = new ArrayList<>(manifests.subList(0, from));
        merged.addAll(rewrite(manifests.subList(from, manifests.size())));
        return merged;
    }

    /** An ADD and its DELETE cancel. A DELETE whose ADD lies in an earlier manifest has to stay. */
    private List<ManifestFile> rewrite(List<ManifestFile> group) {
        List<ManifestEntry> entries = new ArrayList<>();
        group.forEach(manifest -> entries.addAll(store.read(manifest)));
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        entries.stream().filter(entry -> !entry.isAdd()).forEach(entry -> deleted.add(entry.identity()));
        if (!deleted.isEmpty()) {
            Set<ManifestEntry.Identity> cancelled = new HashSet<>();
            for (ManifestEntry entry : entries) {
                if (entry.isAdd() && deleted.contains(entry.identity())) {
                    cancelled.add(entry.identity());
                }
            }
            entries.removeIf(entry -> cancelled.contains(entry.identity()));
        }
        return store.writeManifests(entries, schema);
    }
}
