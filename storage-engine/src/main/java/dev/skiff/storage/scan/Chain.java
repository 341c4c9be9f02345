package dev.skiff.storage.scan;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A chain table: one branch has full partitions, and another the changes of each period. A partition of deltas stands for the
 * nearest earlier full one, its anchor, merged with every delta since.
 *
 * @param groupColumns how many leading partition columns tell one chain from another
 */
public record Chain(String fullBranch, String deltaBranch, RowType partitionType, int groupColumns) {
    public static final String ENABLED = "chain-table.enabled";
    public static final String FULL_BRANCH = "scan.fallback-snapshot-branch";
    public static final String DELTA_BRANCH = "scan.fallback-delta-branch";

    private static final String KEYS = "chain-table.chain-partition-keys";

    /** None until the options name both branches. */
    public static Optional<Chain> of(TableSchema schema) {
        TableOptions options = schema.options();
        String full = options.string(FULL_BRANCH, "");
        String delta = options.string(DELTA_BRANCH, "");
        if (!isEnabled(schema) || full.isBlank() || delta.isBlank()) {
            return Optional.empty();
        }
        RowType partitions = schema.partitionType();
        int groups = options.has(KEYS) ? partitions.size() - options.list(KEYS).size() : 0;
        return Optional.of(new Chain(full, delta, partitions, groups));
    }

    /** If so, no compaction may drop a retraction: the row that it removes may lie in an earlier partition. */
    public static boolean isEnabled(TableSchema schema) {
        return schema.options().flag(ENABLED);
    }

    /** Refuses a chain table that Paimon would not open. */
    public static void check(TableSchema schema) {
        if (!isEnabled(schema)) {
            return;
        }
        TableOptions options = schema.options();
        List<String> partitions = schema.partitionKeys();
        require(schema.hasPrimaryKey() && !partitions.isEmpty(), "a primary key and partitions");
        require(schema.bucketMode() == BucketMode.FIXED, "a 'bucket' of 1 or more");
        for (String key : List.of("sequence.field", "partition.timestamp-pattern", "partition.timestamp-formatter")) {
            require(options.has(key), "the option '" + key + "'");
        }
        require(isAmong(options, "changelog-producer", "none", "input"), "a 'changelog-producer' of none or input");
        require(
                !schema.hasDeletionVectors() || isAmong(options, "merge-engine", "deduplicate"),
                "the 'merge-engine' deduplicate if it has deletion vectors");
        require(
                !options.has("partition.expiration-time")
                        || isAmong(options, "partition.expiration-strategy", "values-time"),
                "the 'partition.expiration-strategy' values-time");
        List<String> keys = options.has(KEYS) ? options.list(KEYS) : partitions;
        require(
                !keys.isEmpty()
                        && keys.equals(
                                partitions.subList(Math.max(0, partitions.size() - keys.size()), partitions.size())),
                "'" + KEYS + "' to be the last of " + partitions);
    }

    public boolean isFull(TableHandle store) {
        return fullBranch.equalsIgnoreCase(store.paths().branch());
    }

    public boolean isDelta(TableHandle store) {
        return deltaBranch.equalsIgnoreCase(store.paths().branch());
    }

    /** The partitions chain by chain, and each chain from its start. */
    public NavigableSet<BinaryRow> inOrder(Collection<BinaryRow> partitions) {
        NavigableSet<BinaryRow> sorted = new TreeSet<>(BinaryRow.comparator(partitionType.types()));
        sorted.addAll(partitions);
        return sorted;
    }

    /** The partitions that have files in a state, {@link #inOrder}. */
    public NavigableSet<BinaryRow> partitionsOf(TableState state, TaskContext context) {
        return inOrder(
                state.liveFiles(context).stream().map(ManifestEntry::partition).toList());
    }

    /** The nearest full partition before this one in its chain. */
    public Optional<BinaryRow> anchorOf(BinaryRow partition, NavigableSet<BinaryRow> full) {
        return Optional.ofNullable(full.lower(partition)).filter(before -> inOneChain(before, partition));
    }

    /** The deltas after the anchor, or from the chain's start, up to and with this one. */
    public List<BinaryRow> deltasOf(BinaryRow partition, @Nullable BinaryRow anchor, NavigableSet<BinaryRow> deltas) {
        return (anchor == null ? deltas.headSet(partition, true) : deltas.subSet(anchor, false, partition, true))
                .stream().filter(delta -> inOneChain(delta, partition)).toList();
    }

    public boolean inOneChain(BinaryRow first, BinaryRow second) {
        List<DataType> types = partitionType.types();
        return first.values(types)
                .subList(0, groupColumns)
                .equals(second.values(types).subList(0, groupColumns));
    }

    /** The partition's values by the names of their columns. */
    public Map<String, @Nullable Object> valuesOf(BinaryRow partition) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        partitionType
                .fields()
                .forEach(column -> values.put(column.name(), partition.value(values.size(), column.type())));
        return values;
    }

    /** The first word is the default. */
    private static boolean isAmong(TableOptions options, String key, String... words) {
        return List.of(words).contains(options.string(key, words[0]).toLowerCase(Locale.ROOT));
    }

    private static void require(boolean holds, String need) {
        if (!holds) {
            throw new SkiffException(ErrorCode.INVALID_DEFINITION, "A table with '" + ENABLED + "' needs " + need);
        }
    }
}
