package dev.skiff.storage.manifest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.Bytes;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts manifest records to and from Avro's. Fields are written in the order of {@link ManifestSchemas}. An instance
 * decodes one file, whose neighbouring entries then share their partitions and lists of column names.
 */
final class ManifestCodec {
    private static final int VERSION = 2;
    private static final int INDEX_VERSION = 1;

    private BinaryRow lastPartition = BinaryRow.EMPTY;
    private @Nullable List<String> lastStatsColumns;

    static List<?> encode(ManifestFile file) {
        return Arrays.asList(
                VERSION,
                file.fileName(),
                file.fileSize(),
                file.addedFiles(),
                file.deletedFiles(),
                encode(file.partitionStats()),
                file.schemaId(),
                file.minBucket(),
                file.maxBucket(),
                file.minLevel(),
                file.maxLevel(),
                file.minRowId(),
                file.maxRowId());
    }

    static List<?> encode(ManifestEntry entry) {
        return List.of(
                VERSION,
                entry.isAdd() ? 0 : 1,
                entry.partition().serialize(),
                entry.bucket(),
                entry.totalBuckets(),
                encode(entry.file()));
    }

    static List<?> encode(IndexEntry entry) {
        List<?> vectors = entry.vectors().stream()
                .map(range -> Arrays.<Object>asList(
                        range.dataFileName(), range.offset(), range.length(), range.cardinality()))
                .toList();
        IndexEntry.GlobalIndex global = entry.globalIndex();
        return Arrays.asList(
                INDEX_VERSION,
                0,
                entry.partition().serialize(),
                entry.bucket(),
                entry.indexType(),
                entry.fileName(),
                entry.fileSize(),
                entry.rowCount(),
                entry.isDeletionVectors() ? vectors : null,
                entry.externalPath(),
                global == null ? null : encode(global));
    }

    private static List<?> encode(IndexEntry.GlobalIndex index) {
        return Arrays.asList(
                index.rowRangeStart(),
                index.rowRangeEnd(),
                index.indexFieldId(),
                index.extraFieldIds(),
                array(index.indexMeta()),
                array(index.sourceMeta()));
    }

    private static List<?> encode(DataFile file) {
        LocalDateTime created = file.creationTime();
        DataFile.Source source = file.source();
        return Arrays.asList(
                file.fileName(),
                file.fileSize(),
                file.rowCount(),
                file.minKey().serialize(),
                file.maxKey().serialize(),
                encode(file.keyStats()),
                encode(file.valueStats()),
                file.minSequenceNumber(),
                file.maxSequenceNumber(),
                file.schemaId(),
                file.level(),
                file.extraFiles(),
                created == null ? null : created.toInstant(ZoneOffset.UTC).toEpochMilli(),
                file.deleteRowCount(),
                array(file.embeddedIndex()),
                source == null ? null : source == DataFile.Source.APPEND ? 0 : 1,
                file.valueStatsColumns(),
                file.externalPath(),
                file.firstRowId(),
                file.writeColumns());
    }

    private static List<?> encode(FileStats stats) {
        return List.of(stats.min().serialize(), stats.max().serialize(), stats.nullCounts());
    }

    static ManifestFile manifestFile(AvroRecord record) {
        checkVersion(record, VERSION);
        return new ManifestFile(
                record.required("_FILE_NAME"),
                record.required("_FILE_SIZE"),
                record.required("_NUM_ADDED_FILES"),
                record.required("_NUM_DELETED_FILES"),
                stats(record.required("_PARTITION_STATS")),
                record.required("_SCHEMA_ID"),
                record.optional("_MIN_BUCKET"),
                record.optional("_MAX_BUCKET"),
                record.optional("_MIN_LEVEL"),
                record.optional("_MAX_LEVEL"),
                record.optional("_MIN_ROW_ID"),
                record.optional("_MAX_ROW_ID"));
    }

    ManifestEntry entry(AvroRecord record) {
        checkVersion(record, VERSION);
        return new ManifestEntry(
                kind(record),
                partition(record),
                record.required("_BUCKET"),
                record.required("_TOTAL_BUCKETS"),
                dataFile(record.required("_FILE")));
    }

    /** Needs only the outermost fields of an entry. */
    BinaryRow partitionOfEntry(AvroRecord record) {
        checkVersion(record, VERSION);
        return partition(record);
    }

    IndexEntry indexEntry(AvroRecord record) {
        checkVersion(record, INDEX_VERSION);
        if (kind(record) != ManifestEntry.Kind.ADD) {
            throw new IllegalArgumentException("an index manifest lists only files that are there");
        }
        List<AvroRecord> ranges = record.optional("_DELETIONS_VECTORS_RANGES");
        AvroRecord global = record.optional("_GLOBAL_INDEX");
        return new IndexEntry(
                partition(record),
                record.required("_BUCKET"),
                record.required("_INDEX_TYPE"),
                record.required("_FILE_NAME"),
                record.required("_FILE_SIZE"),
                record.required("_ROW_COUNT"),
                ranges == null
                        ? List.of()
                        : ranges.stream().map(ManifestCodec::vectorRange).toList(),
                record.optional("_EXTERNAL_PATH"),
                global == null ? null : globalIndex(global));
    }

    private DataFile dataFile(AvroRecord record) {
        Long created = record.optional("_CREATION_TIME");
        Integer source = record.optional("_FILE_SOURCE");
        List<String> statsColumns = record.optional("_VALUE_STATS_COLS");
        if (!Objects.equals(statsColumns, lastStatsColumns)) {
            lastStatsColumns = statsColumns;
        }
        return new DataFile(
                record.required("_FILE_NAME"),
                record.required("_FILE_SIZE"),
                record.required("_ROW_COUNT"),
                row(record, "_MIN_KEY"),
                row(record, "_MAX_KEY"),
                stats(record.required("_KEY_STATS")),
                stats(record.required("_VALUE_STATS")),
                record.required("_MIN_SEQUENCE_NUMBER"),
                record.required("_MAX_SEQUENCE_NUMBER"),
                record.required("_SCHEMA_ID"),
                record.required("_LEVEL"),
                record.required("_EXTRA_FILES"),
                created == null ? null : LocalDateTime.ofInstant(Instant.ofEpochMilli(created), ZoneOffset.UTC),
                record.optional("_DELETE_ROW_COUNT"),
                bytes(record, "_EMBEDDED_FILE_INDEX"),
                source == null ? null : source == 0 ? DataFile.Source.APPEND : DataFile.Source.COMPACT,
                lastStatsColumns,
                record.optional("_EXTERNAL_PATH"),
                record.optional("_FIRST_ROW_ID"),
                record.optional("_WRITE_COLS"));
    }

    private BinaryRow partition(AvroRecord record) {
        BinaryRow partition = row(record, "_PARTITION");
        if (!partition.equals(lastPartition)) {
            lastPartition = partition;
        }
        return lastPartition;
    }

    private static IndexEntry.VectorRange vectorRange(AvroRecord record) {
        return new IndexEntry.VectorRange(
                record.required("f0"), record.required("f1"), record.required("f2"), record.optional("_CARDINALITY"));
    }

    private static IndexEntry.GlobalIndex globalIndex(AvroRecord record) {
        return new IndexEntry.GlobalIndex(
                record.required("_ROW_RANGE_START"),
                record.required("_ROW_RANGE_END"),
                record.required("_INDEX_FIELD_ID"),
                record.optional("_EXTRA_FIELD_IDS"),
                bytes(record, "_INDEX_META"),
                bytes(record, "_SOURCE_META"));
    }

    private static FileStats stats(AvroRecord record) {
        BinaryRow min = row(record, "_MIN_VALUES");
        List<@Nullable Long> nullCounts = record.optional("_NULL_COUNTS");
        return min.fieldCount() == 0
                ? FileStats.EMPTY
                : new FileStats(min, row(record, "_MAX_VALUES"), nullCounts == null ? List.of() : nullCounts);
    }

    private static ManifestEntry.Kind kind(AvroRecord record) {
        int kind = record.required("_KIND");
        return switch (kind) {
            case 0 -> ManifestEntry.Kind.ADD;
            case 1 -> ManifestEntry.Kind.DELETE;
            default -> throw new IllegalArgumentException("an entry has the unknown kind " + kind);
        };
    }

    private static BinaryRow row(AvroRecord record, String field) {
        return BinaryRow.deserialize(record.required(field));
    }

    private static @Nullable Bytes bytes(AvroRecord record, String field) {
        byte[] array = record.optional(field);
        return array == null ? null : new Bytes(array);
    }

    private static byte @Nullable [] array(@Nullable Bytes bytes) {
        return bytes == null ? null : bytes.array();
    }

    private static void checkVersion(AvroRecord record, int known) {
        int version = record.required("_VERSION");
        if (version != known) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "its _VERSION is " + version + ", and Skiff reads only version " + known);
        }
    }
}
