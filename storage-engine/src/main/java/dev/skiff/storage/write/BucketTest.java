package dev.skiff.storage.write;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import java.util.List;

/** Chooses among buckets, and so among their files. */
public interface BucketTest {
    boolean accepts(BucketId bucket);

    default List<ManifestEntry> files(List<ManifestEntry> entries) {
        return entries.stream().filter(entry -> accepts(entry.bucketId())).toList();
    }

    default List<IndexEntry> index(List<IndexEntry> entries) {
        return entries.stream().filter(entry -> accepts(entry.bucketId())).toList();
    }

    default BucketTest negate() {
        return bucket -> !accepts(bucket);
    }
}
