package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.schema.TableSchema;
import java.util.Set;

/** Keeps the files of some buckets. */
final class BucketSelection implements EntrySelection {
    private final Set<BucketId> buckets;
    private final PartitionFilter partitions;

    BucketSelection(TableSchema schema, Set<BucketId> buckets) {
        this.buckets = buckets;
        partitions = PartitionFilter.anyOf(
                schema.partitionType(),
                buckets.stream().map(BucketId::partition).toList());
    }

    @Override
    public PartitionFilter partitions() {
        return partitions;
    }

    @Override
    public boolean mayMatch(ManifestFile manifest) {
        return partitions.match(manifest) != Match.NONE
                && buckets.stream().anyMatch(bucket -> manifest.mayHaveBucket(bucket.bucket()));
    }

    @Override
    public boolean mayMatchPlace(ManifestEntry entry) {
        return buckets.contains(entry.bucketId());
    }

    @Override
    public boolean mayMatch(ManifestEntry entry) {
        return mayMatchPlace(entry);
    }
}
