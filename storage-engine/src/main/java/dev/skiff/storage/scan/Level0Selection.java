package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;

/** Keeps the files on level 0 of real buckets. */
final class Level0Selection implements EntrySelection {
    @Override
    public PartitionFilter partitions() {
        return PartitionFilter.ALL;
    }

    @Override
    public boolean mayMatch(ManifestFile manifest) {
        return manifest.mayHaveLevel0();
    }

    @Override
    public boolean mayMatchPlace(ManifestEntry entry) {
        return entry.file().level() == 0 && !PendingFiles.isPending(entry);
    }

    @Override
    public boolean mayMatch(ManifestEntry entry) {
        return mayMatchPlace(entry);
    }
}
