package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;

/** Which files a listing is to keep. Several threads ask at once. */
interface EntrySelection {
    PartitionFilter partitions();

    boolean mayMatch(ManifestFile manifest);

    /** Decides by partition, bucket and level alone, which a DELETE entry is sure to share with its ADD. */
    boolean mayMatchPlace(ManifestEntry entry);

    /** Decides for a live file. */
    boolean mayMatch(ManifestEntry entry);
}
