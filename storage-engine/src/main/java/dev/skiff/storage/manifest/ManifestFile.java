package dev.skiff.storage.manifest;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/** What a manifest list says of one manifest. The ranges cover its DELETE entries too; older writers left them out. */
public record ManifestFile(
        String fileName,
        long fileSize,
        long addedFiles,
        long deletedFiles,
        FileStats partitionStats,
        long schemaId,
        @Nullable Integer minBucket,
        @Nullable Integer maxBucket,
        @Nullable Integer minLevel,
        @Nullable Integer maxLevel,
        @Nullable Long minRowId,
        @Nullable Long maxRowId) {

    public long entryCount() {
        return addedFiles + deletedFiles;
    }

    /** The range of the partition column at a position of the partition keys. */
    ColumnBounds partitionBounds(int position, DataType type) {
        return partitionStats.bounds(position, type, entryCount());
    }

    public boolean mayHaveLevel0() {
        return minLevel == null || minLevel == 0;
    }

    public boolean mayHaveBucket(int bucket) {
        return minBucket == null || maxBucket == null || (minBucket <= bucket && bucket <= maxBucket);
    }
}
