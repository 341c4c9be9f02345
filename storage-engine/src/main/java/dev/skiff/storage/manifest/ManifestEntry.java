package dev.skiff.storage.manifest;

import dev.skiff.storage.format.JoinedChangelog;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a file to a bucket, or takes it away. A file is live if an ADD names it and no DELETE has the same identity.
 *
 * @param totalBuckets the table's {@code bucket} option when the file was written
 */
public record ManifestEntry(Kind kind, BinaryRow partition, int bucket, int totalBuckets, DataFile file) {
    public enum Kind {
        ADD,
        DELETE
    }

    /** What a DELETE must repeat. The level is part of it, so moving a file is a DELETE and then an ADD. */
    public record Identity(
            BinaryRow partition,
            int bucket,
            int level,
            String fileName,
            List<String> extraFiles,
            @Nullable Bytes embeddedIndex,
            @Nullable String externalPath) {}

    public static ManifestEntry add(BucketId bucket, int totalBuckets, DataFile file) {
        return new ManifestEntry(Kind.ADD, bucket.partition(), bucket.bucket(), totalBuckets, file);
    }

    public boolean isAdd() {
        return kind == Kind.ADD;
    }

    /** The entry that takes this one's file away. */
    public ManifestEntry asDelete() {
        return new ManifestEntry(Kind.DELETE, partition, bucket, totalBuckets, file);
    }

    public ManifestEntry withFile(DataFile newFile) {
        return new ManifestEntry(kind, partition, bucket, totalBuckets, newFile);
    }

    public BucketId bucketId() {
        return new BucketId(partition, bucket);
    }

    public Identity identity() {
        return new Identity(
                partition,
                bucket,
                file.level(),
                file.fileName(),
                file.extraFiles(),
                file.embeddedIndex(),
                file.externalPath());
    }

    public Location location(DataPaths paths) {
        return paths.dataFile(partition, bucket, file.fileName(), file.externalPath());
    }

    /** The file itself, or the joined changelog that it is a part of, and its extra files. */
    public List<Location> allLocations(DataPaths paths) {
        List<Location> locations = new ArrayList<>();
        locations.add(JoinedChangelog.holderOf(location(paths)));
        file.extraFiles().forEach(name -> locations.add(paths.dataFile(partition, bucket, name, file.externalPath())));
        return locations;
    }
}
