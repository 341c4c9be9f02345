package dev.skiff.storage.manifest;

import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a manifest says of one data or changelog file.
 *
 * @param rowCount counts retractions too
 * @param creationTime the writer's wall clock, in whole milliseconds; see {@link #now}
 * @param deleteRowCount the number of retractions, or null if that is unknown
 * @param valueStatsColumns the columns of {@code valueStats}, by their names in the file's schema; null for all
 * @param externalPath the file's whole URI, if it lies outside the table's folder
 * @param firstRowId under row tracking, the id of the first row; the others count up from it
 * @param writeColumns the columns that the file holds, by their names in its schema; null for exactly the schema's
 */
public record DataFile(
        String fileName,
        long fileSize,
        long rowCount,
        BinaryRow minKey,
        BinaryRow maxKey,
        FileStats keyStats,
        FileStats valueStats,
        long minSequenceNumber,
        long maxSequenceNumber,
        long schemaId,
        int level,
        List<String> extraFiles,
        @Nullable LocalDateTime creationTime,
        @Nullable Long deleteRowCount,
        @Nullable Bytes embeddedIndex,
        @Nullable Source source,
        @Nullable List<String> valueStatsColumns,
        @Nullable String externalPath,
        @Nullable Long firstRowId,
        @Nullable List<String> writeColumns) {

    /** What the name of an extra file with indexes ends in. */
    public static final String INDEX_SUFFIX = ".index";

    /** What wrote a file. */
    public enum Source {
        APPEND,
        COMPACT
    }

    /** The wall clock as Paimon records it for a new file or tag. */
    public static LocalDateTime now() {
        return LocalDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS);
    }

    public boolean mayHaveRetractions() {
        return deleteRowCount == null || deleteRowCount > 0;
    }

    public boolean isOrc() {
        return fileName.endsWith(".orc") || fileName.endsWith(".cc-orc");
    }

    /** A key at or below all that a read gives, and all that other manifest entries may call them. */
    public BinaryRow lowestKey(List<DataType> keyTypes) {
        return isOrc() ? TrustedBounds.outerKey(minKey, keyTypes, false) : minKey;
    }

    /** The counterpart of {@link #lowestKey}. */
    public BinaryRow highestKey(List<DataType> keyTypes) {
        return isOrc() ? TrustedBounds.outerKey(maxKey, keyTypes, true) : maxKey;
    }

    /** Whether it holds only BLOBs or vectors, for some of the rows of an ordinary file. */
    public boolean isDedicated() {
        return isBlobs() || (writeColumns != null && fileName.contains(".vector."));
    }

    public boolean hasIndexes() {
        return embeddedIndex != null || indexFile() != null;
    }

    /** The name of the extra file with its indexes, if there is one. */
    public @Nullable String indexFile() {
        for (String name : extraFiles) {
            if (name.endsWith(INDEX_SUFFIX)) {
                return name;
            }
        }
        return null;
    }

    public boolean isBlobs() {
        return fileName.endsWith(".blob");
    }

    /** Whether it has the column of this name in its own schema, or was written without it. */
    public boolean holds(String column) {
        return writeColumns == null || writeColumns.contains(column);
    }

    /** Whether the ids of its rows are in a column, as after a rewrite, and do not follow from their positions. */
    public boolean storesRowIds() {
        return writeColumns != null && writeColumns.contains(SystemFields.ROW_ID.name());
    }

    /** The ids of its rows, for a file that has a first one. */
    public RowRange rowIds() {
        long first = Objects.requireNonNull(firstRowId, "The file has no first row id");
        return new RowRange(first, first + rowCount);
    }

    public DataFileBuilder toBuilder() {
        return new DataFileBuilder(this);
    }

    public DataFile withLevel(int newLevel) {
        return toBuilder().level(newLevel).build();
    }

    public DataFile withKeys(BinaryRow min, BinaryRow max) {
        return toBuilder().keys(min, max).build();
    }

    public DataFile withSequences(long min, long max) {
        return toBuilder().sequences(min, max).build();
    }

    /** The entry of a copy of this file. */
    public DataFile copiedAs(
            String newName, long newSchemaId, List<String> newExtraFiles, @Nullable String newExternalPath) {
        return toBuilder()
                .place(newName, newExternalPath)
                .schemaId(newSchemaId)
                .extraFiles(newExtraFiles)
                .build();
    }

    /**
     * What the value statistics say of a column, which is found by its id and may have been added, renamed or retyped
     * since the file was written.
     *
     * @param fileSchema the schema with this file's {@code schemaId}
     */
    public ColumnBounds valueBounds(TableSchema fileSchema, Field column) {
        int position = positionOf(column, fileSchema);
        if (position < 0) {
            return ColumnBounds.ALL_NULL;
        }
        Field stored = fileSchema.rowType().field(position);
        ColumnBounds bounds = TrustedBounds.of(recordedBounds(fileSchema, position), stored.type(), this);
        if (stored.type().equals(column.type()) || !bounds.mayHaveValues()) {
            return bounds;
        }
        TypeKind from = stored.type().kind();
        TypeKind to = column.type().kind();
        if (!from.isInteger() || !to.isInteger() || from.compareTo(to) > 0) {
            return ColumnBounds.UNKNOWN;
        }
        return to == TypeKind.BIGINT
                ? new ColumnBounds(widen(bounds.min()), widen(bounds.max()), bounds.mayHaveNulls(), true)
                : bounds;
    }

    /** The value statistics of the column at a position of the file's schema, right or wrong. */
    public ColumnBounds recordedBounds(TableSchema fileSchema, int position) {
        int statsPosition = statsPosition(fileSchema, position);
        return statsPosition < 0
                ? ColumnBounds.UNKNOWN
                : valueStats.bounds(
                        statsPosition, fileSchema.rowType().field(position).type(), rowCount);
    }

    /** The number of NULLs that were stored in a column, which is found by its id; null if that is unknown. */
    public @Nullable Long valueNullCount(TableSchema fileSchema, Field column) {
        int position = positionOf(column, fileSchema);
        if (position < 0) {
            return rowCount;
        }
        int statsPosition = statsPosition(fileSchema, position);
        return statsPosition < 0 ? null : valueStats.nullCount(statsPosition);
    }

    /** What the key statistics say of the key's column at a position. Key columns never change their type or order. */
    public ColumnBounds keyBounds(int keyPosition, Field column) {
        return TrustedBounds.of(keyStats.bounds(keyPosition, column.type(), rowCount), column.type(), this);
    }

    /** Where a column, which is found by its id, is in the file's schema; -1 if the file does not hold it. */
    public int positionOf(Field column, TableSchema fileSchema) {
        int position = fileSchema.rowType().indexOfId(column.id());
        return position >= 0 && holds(fileSchema.rowType().field(position).name()) ? position : -1;
    }

    private int statsPosition(TableSchema fileSchema, int position) {
        List<String> described = valueStatsColumns == null ? writeColumns : valueStatsColumns;
        return described == null
                ? position
                : described.indexOf(fileSchema.rowType().field(position).name());
    }

    private static @Nullable Long widen(@Nullable Object integer) {
        return integer == null ? null : Long.valueOf(((Integer) integer).longValue());
    }
}
