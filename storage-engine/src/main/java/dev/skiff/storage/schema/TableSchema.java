package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.evolution.OptionChanges;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table's definition. What it derives is computed at each call, so keep it outside loops.
 *
 * @param highestFieldId never goes down, so that the id of a dropped field is not used again
 */
public record TableSchema(
        long id,
        RowType rowType,
        int highestFieldId,
        List<String> partitionKeys,
        List<String> primaryKeys,
        TableOptions options,
        @Nullable String comment,
        long timeMillis) {

    private static final String WRITES_BUCKETS = "postpone.batch-write-fixed-bucket";
    private static final String MERGES_PENDING = "postpone.merge-on-read";

    public TableSchema {
        partitionKeys = List.copyOf(partitionKeys);
        primaryKeys = List.copyOf(primaryKeys);
    }

    public boolean hasPrimaryKey() {
        return !primaryKeys.isEmpty();
    }

    public List<Integer> partitionPositions() {
        return positionsOf(partitionKeys);
    }

    public RowType partitionType() {
        return rowType.project(partitionPositions());
    }

    /** What stands for NULL in the name of a partition. */
    public String defaultPartitionName() {
        return options.string("partition.default-name", "__DEFAULT_PARTITION__");
    }

    public List<Integer> primaryKeyPositions() {
        return positionsOf(primaryKeys);
    }

    /** The columns by which a bucket's files are sorted: the primary key, in its order, without partition columns. */
    public List<Integer> keyPositions() {
        List<String> names = new ArrayList<>(primaryKeys);
        names.removeAll(partitionKeys);
        return positionsOf(names);
    }

    public RowType keyType() {
        return rowType.project(keyPositions());
    }

    /** The columns that choose a fixed bucket: those of {@code bucket-key}, or else the key. */
    public List<Integer> bucketKeyPositions() {
        List<String> names = options.list("bucket-key");
        return names.isEmpty() ? keyPositions() : positionsOf(names);
    }

    /** The {@code bucket} option, which is also a new file's total of buckets: a count, or -1, or -2. */
    public int bucketCount() {
        return options.integer("bucket", -1);
    }

    public BucketMode bucketMode() {
        int buckets = bucketCount();
        if (buckets > 0) {
            return BucketMode.FIXED;
        }
        if (!hasPrimaryKey()) {
            return BucketMode.UNAWARE;
        }
        if (buckets == -2) {
            return BucketMode.POSTPONE;
        }
        return primaryKeys.containsAll(partitionKeys) ? BucketMode.DYNAMIC : BucketMode.CROSS_PARTITION;
    }

    /** The schema for writing a partition that has, or is to have, another number of buckets than the option says. */
    public TableSchema withBucketCount(int buckets) {
        return buckets == bucketCount() ? this : with(options.with(Map.of("bucket", Integer.toString(buckets))));
    }

    /** Whether inserted rows go to pending files, and not straight to their buckets. */
    public boolean postponesWrites() {
        return !options.flag(WRITES_BUCKETS, true) && bucketMode() == BucketMode.POSTPONE;
    }

    /** The schema for rows that must not wait for their buckets. */
    public TableSchema withoutPostponing() {
        return postponesWrites() ? with(options.with(Map.of(WRITES_BUCKETS, "true"))) : this;
    }

    /** Whether queries show the rows of pending files too. */
    public boolean mergesPendingOnRead() {
        return options.flag(MERGES_PENDING) && bucketMode() == BucketMode.POSTPONE;
    }

    /** The schema for a read of only the rows that are in their buckets. */
    public TableSchema withoutPendingRows() {
        return mergesPendingOnRead() ? with(options.with(Map.of(MERGES_PENDING, "false"))) : this;
    }

    /** Whether the files above level 0 are in the order of the clustering columns, and not of the key. */
    public boolean overridesKeyOrder() {
        return options.flag("pk-clustering-override") && hasPrimaryKey();
    }

    public List<Integer> clusteringPositions() {
        return positionsOf(options.list("clustering.columns"));
    }

    public boolean hasDeletionVectors() {
        return options.flag("deletion-vectors.enabled");
    }

    /** Whether writers leave compaction and expiry to a separate job. */
    public boolean isWriteOnly() {
        return options.flag("write-only");
    }

    /** Whether reads skip level 0, so that a write shows only once a compaction has lifted it. */
    public boolean hidesLevel0() {
        if (!hasPrimaryKey()) {
            return false;
        }
        return hasDeletionVectors()
                ? !options.flag("deletion-vectors.merge-on-read")
                : options.string("merge-engine", "").equalsIgnoreCase("first-row");
    }

    /** Whether a compaction folds the older record of a key into the newer, and leaves the older where it is. */
    public boolean completesLiftedRecords() {
        return !options.string("merge-engine", "").equalsIgnoreCase("first-row")
                && (hasDeletionVectors()
                        || options.flag("force-lookup")
                        || options.string("changelog-producer", "").equalsIgnoreCase("lookup"));
    }

    /** Whether retractions are dropped. */
    public boolean ignoresDeletes() {
        return options.flag("ignore-delete");
    }

    /** The levels of a primary-key table's buckets. A full compaction leaves its files on the last. */
    public int levelCount() {
        int trigger = options.positive("num-sorted-run.compaction-trigger", 5);
        return Math.max(2, options.positive("num-levels", Math.min(trigger, Integer.MAX_VALUE - 1) + 1));
    }

    /**
     * The columns of a new data file. An append table stores its own; a primary-key table stores copies of the key
     * (unless in thin mode), the sequence number and the kind, and then its own.
     */
    public RowType storedType() {
        if (!hasPrimaryKey()) {
            return rowType;
        }
        List<Field> fields = new ArrayList<>();
        if (!options.flag("data-file.thin-mode")) {
            keyType().fields().forEach(column -> fields.add(SystemFields.keyCopy(column)));
        }
        fields.add(SystemFields.SEQUENCE_NUMBER);
        fields.add(SystemFields.VALUE_KIND);
        fields.addAll(rowType.fields());
        return new RowType(fields);
    }

    /** The schema as one statement sees it. A hint that would change how stored files are understood is refused. */
    public TableSchema withOptions(Map<String, String> hints) {
        if (hints.isEmpty()) {
            return this;
        }
        TableSchema hinted = OptionChanges.keepingLevels(this, with(options.with(hints)));
        OptionChanges.checkHints(this, hinted);
        return hinted;
    }

    public TableSchema with(TableOptions other) {
        return new TableSchema(id, rowType, highestFieldId, partitionKeys, primaryKeys, other, comment, timeMillis);
    }

    private List<Integer> positionsOf(List<String> names) {
        List<Integer> positions = new ArrayList<>(names.size());
        for (String name : names) {
            int position = rowType.indexOf(name);
            if (position < 0) {
                throw new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The key column '" + name + "' is not among the table's columns " + rowType.names());
            }
            positions.add(position);
        }
        return List.copyOf(positions);
    }
}
