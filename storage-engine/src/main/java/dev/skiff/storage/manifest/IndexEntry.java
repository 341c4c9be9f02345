package dev.skiff.storage.manifest;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One index file of a snapshot. Types other than the two named here are those of a {@link GlobalIndex}.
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
        public RowRange rowIds() {
            return new RowRange(rowRangeStart, rowRangeEnd + 1);
        }

        /** In a primary-key table, the level whose files it describes, which follows the version of their list; else -1. */
        public int level() {
            return sourceMeta == null || sourceMeta.array().length < 2 * Integer.BYTES
                    ? -1
                    : ByteBuffer.wrap(sourceMeta.array()).getInt(Integer.BYTES);
        }

        private List<Integer> fieldIds() {
            List<Integer> ids = new ArrayList<>(List.of(indexFieldId));
            ids.addAll(extraFieldIds == null ? List.of() : extraFieldIds);
            return ids;
        }

        public boolean covers(Field column) {
            return fieldIds().contains(column.id());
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

    /** Whether it is a global index by row ids, of this type and on exactly these fields. */
    public boolean isGlobal(String type, List<Integer> fieldIds) {
        return globalIndex != null
                && isByRowIds()
                && indexType.equals(type)
                && globalIndex.fieldIds().equals(fieldIds);
    }

    /** Such an index is never kept with the data files. */
    public boolean isByRowIds() {
        return globalIndex != null && globalIndex.sourceMeta() == null;
    }

    /** The entry of a global index whose rows have all got ids that are so much higher. */
    public IndexEntry shifted(long distance) {
        GlobalIndex old = Objects.requireNonNull(globalIndex);
        GlobalIndex moved = new GlobalIndex(
                old.rowRangeStart() + distance,
                old.rowRangeEnd() + distance,
                old.indexFieldId(),
                old.extraFieldIds(),
                old.indexMeta(),
                old.sourceMeta());
        return new IndexEntry(partition, bucket, indexType, fileName, fileSize, rowCount, vectors, externalPath, moved);
    }

    public Location location(DataPaths paths) {
        return isByRowIds() && externalPath == null
                ? paths.globalIndexFile(fileName)
                : paths.indexFile(partition, bucket, fileName, externalPath);
    }
}
