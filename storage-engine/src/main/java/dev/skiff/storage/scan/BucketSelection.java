package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.PartitionFilter;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Keeps the files of some buckets. */
final class BucketSelection implements EntrySelection {
    private final Set<BucketId> buckets;
    private final RowType partitionType;
    private final PartitionFilter partitions;

    BucketSelection(TableSchema schema, Set<BucketId> buckets) {
        this.buckets = buckets;
        partitionType = schema.partitionType();
        List<Predicate> columns = new ArrayList<>();
        for (int position = 0; position < partitionType.size(); position++) {
            columns.add(anyValueOf(position));
        }
        partitions = new PartitionFilter(partitionType, Predicate.and(columns));
    }

    private Predicate anyValueOf(int position) {
        Field column = partitionType.field(position);
        List<Object> values = new ArrayList<>();
        for (BucketId bucket : buckets) {
            Object value = bucket.partition().value(position, column.type());
            if (value == null) {
                return Predicate.always();
            }
            values.add(value);
        }
        return new Predicate.In(column, values);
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
    public boolean mayMatchBucket(ManifestEntry entry) {
        return buckets.contains(entry.bucketId());
    }

    @Override
    public boolean mayMatch(ManifestEntry entry) {
        return mayMatchBucket(entry);
    }
}
