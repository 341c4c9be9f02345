package dev.skiff.storage.table;

import dev.skiff.storage.format.FileFormats;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStatistics;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The system tables that show the files of one snapshot, in the text that Paimon gives them. */
final class SnapshotTables {
    private static final RowType VECTOR_RANGE = RowType.of(
            new Field(0, "f0", StringType.STRING, false),
            new Field(1, "f1", SimpleType.INT, false),
            new Field(2, "f2", SimpleType.INT, false),
            new Field(3, "_CARDINALITY", SimpleType.BIGINT, true));

    private final String name;
    private final TableState state;
    private final TableSchema schema;
    private final List<DataType> partitionTypes;

    /** The files of a partition or a bucket. */
    record Group(TableState state, List<ManifestEntry> files) {
        ManifestEntry first() {
            return files.get(0);
        }

        long sum(ToLongFunction<ManifestEntry> measure) {
            return files.stream().mapToLong(measure).sum();
        }
    }

    SnapshotTables(String name, TableState state) {
        this.name = name;
        this.state = state;
        this.schema = state.schema();
        this.partitionTypes = schema.partitionType().types();
    }

    Relation keyRanges() {
        return fileListing().bigint("first_row_id", entry -> entry.file().firstRowId());
    }

    /** The columns that {@code $files} and {@code $file_key_ranges} share. */
    private ListedRelation<ManifestEntry> fileListing() {
        DataPaths paths = state.store().paths().data(schema);
        return new ListedRelation<ManifestEntry>(name, this::liveFiles)
                .text("partition", entry -> braces(entry.partition()))
                .integer("bucket", ManifestEntry::bucket)
                .text(
                        "file_path",
                        entry -> entry.file().externalPath() == null
                                ? entry.location(paths)
                                : entry.file().externalPath())
                .text("file_format", entry -> FileFormats.extension(entry.file().fileName()))
                .bigint("schema_id", entry -> entry.file().schemaId())
                .integer("level", entry -> entry.file().level())
                .bigint("record_count", entry -> entry.file().rowCount())
                .bigint("file_size_in_bytes", entry -> entry.file().fileSize())
                .text("min_key", entry -> key(entry.file().minKey(), UnsortedFiles.boundTypes(schema, entry)))
                .text("max_key", entry -> key(entry.file().maxKey(), UnsortedFiles.boundTypes(schema, entry)));
    }

    Relation files() {
        return fileListing()
                .text(
                        "null_value_counts",
                        entry -> byColumn(column -> entry.file().valueNullCount(state.schemaOf(entry), column)))
                .text("min_value_stats", entry -> bounds(entry, ColumnBounds::min))
                .text("max_value_stats", entry -> bounds(entry, ColumnBounds::max))
                .bigint("min_sequence_number", entry -> entry.file().minSequenceNumber())
                .bigint("max_sequence_number", entry -> entry.file().maxSequenceNumber())
                .time("creation_time", entry -> entry.file().creationTime())
                .bigint("deleteRowCount", entry -> entry.file().deleteRowCount())
                .text("file_source", entry -> entry.file().source())
                .bigint("first_row_id", entry -> entry.file().firstRowId())
                .column(
                        "write_cols",
                        new ArrayType(StringType.STRING),
                        entry -> entry.file().writeColumns());
    }

    /** A file system catalog does not record who made a partition, or when, so those columns are NULL. */
    Relation partitions(List<TableState> branches) {
        ListedRelation<Group> listing = new ListedRelation<>(name, context -> partitionsOf(branches, context));
        return totals(listing.text(
                        "partition", group -> partitionName(group.first().partition())))
                .time("created_at", group -> null)
                .text("created_by", group -> null)
                .text("updated_by", group -> null)
                .text("options", group -> null)
                .integer(
                        "total_buckets",
                        group -> group.files().get(group.files().size() - 1).totalBuckets())
                .column("done", SimpleType.BOOLEAN, group -> false)
                .bigint("deleted_record_count", group -> group.sum(group.state()::deletedRows));
    }

    /** Each partition's files in the first of the branches that has any. */
    static List<Group> partitionsOf(List<TableState> branches, TaskContext context) {
        Map<BinaryRow, Group> partitions = new TreeMap<>(
                BinaryRow.comparator(branches.get(0).schema().partitionType().types()));
        for (TableState branch : branches) {
            grouped(branch, ManifestEntry::partition, context)
                    .forEach(group -> partitions.putIfAbsent(group.first().partition(), group));
        }
        return List.copyOf(partitions.values());
    }

    Relation buckets() {
        ListedRelation<Group> listing =
                new ListedRelation<>(name, context -> grouped(state, ManifestEntry::bucketId, context));
        return totals(listing.text("partition", group -> braces(group.first().partition()))
                .integer("bucket", group -> group.first().bucket()));
    }

    Relation manifests() {
        return new ListedRelation<ManifestFile>(name, context -> allManifests())
                .text("file_name", ManifestFile::fileName)
                .bigint("file_size", ManifestFile::fileSize)
                .bigint("num_added_files", ManifestFile::addedFiles)
                .bigint("num_deleted_files", ManifestFile::deletedFiles)
                .bigint("schema_id", ManifestFile::schemaId)
                .text(
                        "min_partition_stats",
                        manifest -> braces(manifest.partitionStats().min()))
                .text(
                        "max_partition_stats",
                        manifest -> braces(manifest.partitionStats().max()))
                .bigint("min_row_id", ManifestFile::minRowId)
                .bigint("max_row_id", ManifestFile::maxRowId);
    }

    Relation indexes() {
        return new ListedRelation<IndexEntry>(name, context -> state.indexEntries())
                .text("partition", entry -> braces(entry.partition()))
                .integer("bucket", IndexEntry::bucket)
                .text("index_type", IndexEntry::indexType)
                .text("file_name", IndexEntry::fileName)
                .bigint("file_size", IndexEntry::fileSize)
                .bigint("row_count", IndexEntry::rowCount)
                .column("dv_ranges", new ArrayType(VECTOR_RANGE), SnapshotTables::vectorRanges)
                .bigint("row_range_start", entry -> ofGlobal(entry, IndexEntry.GlobalIndex::rowRangeStart))
                .bigint("row_range_end", entry -> ofGlobal(entry, IndexEntry.GlobalIndex::rowRangeEnd))
                .integer("index_field_id", entry -> ofGlobal(entry, IndexEntry.GlobalIndex::indexFieldId))
                .text("index_field_name", entry -> ofGlobal(entry, this::indexedColumns));
    }

    Relation statistics() {
        return new ListedRelation<TableStatistics>(
                        name,
                        context -> TableStatistics.of(state.store(), state.snapshot()).stream()
                                .toList())
                .bigint("snapshot_id", TableStatistics::snapshotId)
                .bigint("schema_id", TableStatistics::schemaId)
                .bigint("mergedRecordCount", TableStatistics::rows)
                .bigint("mergedRecordSize", TableStatistics::bytes)
                .text(
                        "colstat",
                        statistics -> new String(statistics.encodeColumns().toBytes(), StandardCharsets.UTF_8));
    }

    private static @Nullable Object vectorRanges(IndexEntry entry) {
        return entry.isDeletionVectors()
                ? entry.vectors().stream()
                        .map(range -> Arrays.<@Nullable Object>asList(
                                range.dataFileName(), range.offset(), range.length(), range.cardinality()))
                        .toList()
                : null;
    }

    private static @Nullable Object ofGlobal(
            IndexEntry entry, Function<IndexEntry.GlobalIndex, @Nullable Object> part) {
        return entry.globalIndex() == null ? null : part.apply(entry.globalIndex());
    }

    /** Null if one of them has been dropped. */
    private @Nullable Object indexedColumns(IndexEntry.GlobalIndex index) {
        List<Integer> ids = new ArrayList<>(List.of(index.indexFieldId()));
        ids.addAll(Objects.requireNonNullElse(index.extraFieldIds(), List.of()));
        List<Integer> positions = ids.stream().map(schema.rowType()::indexOfId).toList();
        return positions.contains(-1)
                ? null
                : String.join(",", schema.rowType().project(positions).names());
    }

    static Optional<LocalDateTime> lastCreation(List<ManifestEntry> files) {
        return files.stream()
                .map(entry -> entry.file().creationTime())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder());
    }

    private static ListedRelation<Group> totals(ListedRelation<Group> listing) {
        return listing.bigint(
                        "record_count", group -> group.sum(entry -> entry.file().rowCount()))
                .bigint(
                        "file_size_in_bytes",
                        group -> group.sum(entry -> entry.file().fileSize()))
                .bigint("file_count", group -> (long) group.files().size())
                .time("last_update_time", group -> lastCreation(group.files()).orElse(null));
    }

    private List<ManifestEntry> liveFiles(TaskContext context) {
        return grouped(state, ManifestEntry::bucketId, context).stream()
                .flatMap(group -> group.files().stream())
                .toList();
    }

    /** The live files by partition or by bucket, in the order of those. As in Paimon, none that waits for a bucket. */
    private static List<Group> grouped(TableState state, Function<ManifestEntry, Object> key, TaskContext context) {
        Comparator<ManifestEntry> order = Comparator.comparing(
                        ManifestEntry::partition,
                        BinaryRow.comparator(state.schema().partitionType().types()))
                .thenComparingInt(ManifestEntry::bucket);
        return state.liveFiles(context).stream()
                .filter(entry -> entry.bucket() != DataPaths.POSTPONED_BUCKET)
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(files -> new Group(state, files))
                .sorted(Comparator.comparing(Group::first, order))
                .toList();
    }

    private List<ManifestFile> allManifests() {
        Snapshot snapshot = state.snapshot();
        List<ManifestFile> manifests = new ArrayList<>();
        if (snapshot != null) {
            ManifestStore store = state.store().manifests();
            manifests.addAll(snapshot.dataManifests(store));
            manifests.addAll(snapshot.changelogManifests(store));
        }
        return manifests;
    }

    private String braces(BinaryRow partition) {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < partitionTypes.size(); i++) {
            text.add(partitionValue(partition, i, "null"));
        }
        return text.toString();
    }

    private String partitionName(BinaryRow partition) {
        StringJoiner text = new StringJoiner("/");
        for (int i = 0; i < partitionTypes.size(); i++) {
            String value = partitionValue(partition, i, "");
            text.add(schema.partitionKeys().get(i) + "=" + (value.isBlank() ? schema.defaultPartitionName() : value));
        }
        return text.toString();
    }

    private String partitionValue(BinaryRow partition, int position, String ifNull) {
        Object value = partition.value(position, partitionTypes.get(position));
        return value == null ? ifNull : PaimonText.of(value, partitionTypes.get(position));
    }

    private static @Nullable List<String> key(BinaryRow key, List<DataType> types) {
        return key.fieldCount() == 0
                ? null
                : key.values(types).stream().map(PaimonText::internal).toList();
    }

    /** A column that has changed its type shows the bounds that were stored. */
    private Map<String, @Nullable Object> bounds(ManifestEntry entry, Function<ColumnBounds, @Nullable Object> end) {
        TableSchema fileSchema = state.schemaOf(entry);
        return byColumn(column -> {
            int position = fileSchema.rowType().indexOfId(column.id());
            return PaimonText.internal(
                    position < 0 ? null : end.apply(entry.file().recordedBounds(fileSchema, position)));
        });
    }

    private Map<String, @Nullable Object> byColumn(Function<Field, @Nullable Object> value) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        schema.rowType().fields().forEach(column -> values.put(column.name(), value.apply(column)));
        return values;
    }
}
