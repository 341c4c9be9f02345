package dev.skiff.storage.schema;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The places of a table's data and index files, and names for new ones. Several threads may use it. */
public final class DataPaths {
    /** The bucket of files that wait to be given a real one. */
    public static final int POSTPONED_BUCKET = -2;

    /** Paimon keeps the order of pending files only within the writer that their names give, so all of Skiff is one. */
    private static final String PENDING_WRITER = "-u-skiff-s-0-w-";

    private final TablePaths table;
    private final TableOptions options;
    private final PartitionFolders partitions;
    private final Map<BinaryRow, List<String>> knownPartitions = new ConcurrentHashMap<>();
    private final AtomicInteger newFiles = new AtomicInteger();
    private @Nullable String uniqueId;

    /**
     * The place for a file that is about to be written.
     *
     * @param externalPath what its manifest entry must record, if the file lies outside the table's folder
     */
    public record NewFile(Location location, @Nullable String externalPath) {
        public String name() {
            return location.name();
        }
    }

    DataPaths(TablePaths table, TableSchema schema) {
        this.table = table;
        this.options = schema.options();
        this.partitions = new PartitionFolders(schema);
    }

    /** The folder below which the partitions' folders start. */
    public Location dataRoot() {
        return descend(table.root(), dataDirectory());
    }

    /** The partition as its folders spell it, such as {@code dt=2024-01-15/hour=3}. */
    public String partitionName(BinaryRow partition) {
        return String.join("/", partitionFolders(partition));
    }

    /** The partition as a catalog keeps it: the text of each column, not escaped. */
    public Map<String, String> partitionSpec(BinaryRow partition) {
        return partitions.spec(partition);
    }

    public Location bucketFolder(BinaryRow partition, int bucket) {
        return bucketFolder(table.root(), partition, bucket);
    }

    /** A data file, a changelog file or one of their extra files. */
    public Location dataFile(BinaryRow partition, int bucket, String fileName, @Nullable String externalPath) {
        return externalPath == null
                ? bucketFolder(partition, bucket).resolve(fileName)
                : Location.ofUri(externalPath).parent().resolve(fileName);
    }

    public Location indexFile(BinaryRow partition, int bucket, String fileName, @Nullable String externalPath) {
        if (externalPath != null) {
            return Location.ofUri(externalPath);
        }
        return (keepsIndexWithData() ? bucketFolder(partition, bucket) : table.indexFolder()).resolve(fileName);
    }

    public Location globalIndexFile(String fileName) {
        return table.indexFolder().resolve(fileName);
    }

    public NewFile newGlobalIndexFile(String kind) {
        return new NewFile(globalIndexFile(kind + "-global-index-" + UUID.randomUUID() + ".index"), null);
    }

    /** The format is a name such as {@code parquet}, which becomes the file's extension. */
    public NewFile newDataFile(BinaryRow partition, int bucket, String format) {
        String prefix = options.string("data-file.prefix", "data-");
        return newFile(
                partition, bucket, bucket == POSTPONED_BUCKET ? prefix + PENDING_WRITER : prefix, extension(format));
    }

    public NewFile newChangelogFile(BinaryRow partition, int bucket, String format) {
        return newFile(partition, bucket, options.string("changelog-file.prefix", "changelog-"), extension(format));
    }

    public NewFile newIndexFile(BinaryRow partition, int bucket) {
        return keepsIndexWithData()
                ? newFile(partition, bucket, "index-", "")
                : new NewFile(table.indexFolder().resolve("index-" + id() + "-" + newFiles.getAndIncrement()), null);
    }

    private NewFile newFile(BinaryRow partition, int bucket, String prefix, String extension) {
        int number = newFiles.getAndIncrement();
        String name = prefix + id() + "-" + number + extension;
        List<Location> external = ExternalPaths.forNewFiles(options);
        if (external.isEmpty()) {
            return new NewFile(bucketFolder(partition, bucket).resolve(name), null);
        }
        // Each writer starts at a root of its own, or writers of a single file would all fill the first.
        Location root = external.get(Math.floorMod(id().hashCode() + number, external.size()));
        Location file = bucketFolder(root, partition, bucket).resolve(name);
        return new NewFile(file, file.toUri());
    }

    /** Made on first use, since seeding the generator costs a reader's cold start several milliseconds. */
    private synchronized String id() {
        if (uniqueId == null) {
            uniqueId = UUID.randomUUID().toString();
        }
        return uniqueId;
    }

    private String extension(String format) {
        String compression =
                options.flag("file.suffix.include.compression") ? "." + options.string("file.compression", "zstd") : "";
        return compression + "." + format.toLowerCase(Locale.ROOT);
    }

    private boolean keepsIndexWithData() {
        return options.flag("index-file-in-data-file-dir");
    }

    private Location bucketFolder(Location root, BinaryRow partition, int bucket) {
        return descend(descend(root, dataDirectory()), partitionFolders(partition))
                .resolve(bucket == POSTPONED_BUCKET ? "bucket-postpone" : "bucket-" + bucket);
    }

    private List<String> dataDirectory() {
        return options.string("data-file.path-directory")
                .map(path -> List.of(path.split("/")))
                .orElse(List.of());
    }

    private List<String> partitionFolders(BinaryRow partition) {
        return knownPartitions.computeIfAbsent(partition, partitions::of);
    }

    private static Location descend(Location start, List<String> folders) {
        Location location = start;
        for (String folder : folders) {
            location = location.resolve(folder);
        }
        return location;
    }
}
