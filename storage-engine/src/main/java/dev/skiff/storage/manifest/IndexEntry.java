package dev.skiff.storage.manifest;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One index file of a snapshot. Types other than the two named here are carried along untouched.
 *
 * @param rowCount the number of hashes, or of deletion vectors
 * @param vectors where each data file's deletion vector lies in the file
 */
public record IndexEntry(
        BinaryRow partition,
        int bucket,
        String indexType,
        String fileName,
        long fileSize,
        long rowCount,
        List<VectorRange> vectors,
        @Nullable String externalPath,
        @Nullable GlobalIndex globalIndex) {

    public static final String HASH = "HASH";
    public static final String DELETION_VECTORS = "DELETION_VECTORS";

    /** The cardinality is the number of deleted rows, which old writers did not record. */
    public record VectorRange(
            String dataFileName,
            int offset,
            int length,
            @Nullable Long cardinality) {}

    /** An index of a column's values over many files. Its range of row ids includes both ends. */
    public record GlobalIndex(
            long rowRangeStart,
            long rowRangeEnd,
            int indexFieldId,
            @Nullable List<Integer> extraFieldIds,
            @Nullable Bytes indexMeta,
            @Nullable Bytes sourceMeta) {
        public boolean covers(Field column) {
            return indexFieldId == column.id() || (extraFieldIds != null && extraFieldIds.contains(column.id()));
        }
    }

    public BucketId bucketId() {
        return new BucketId(partition, bucket);
    }

    public boolean isHashIndex() {
        return indexType.equals(HASH);
    }

    public boolean isDeletionVectors() {
        return indexType.equals(DELETION_VECTORS);
    }

    public Location location(DataPaths paths) {
        return paths.indexFile(partition, bucket, fileName, externalPath);
    }
}
