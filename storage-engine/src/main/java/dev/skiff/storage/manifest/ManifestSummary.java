package dev.skiff.storage.manifest;

import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a new manifest for its list. Readers prune by all of this, so it is exact. */
final class ManifestSummary {
    private ManifestSummary() {}

    static ManifestFile of(String fileName, long fileSize, List<ManifestEntry> entries, List<DataType> partitionTypes) {
        IntSummaryStatistics buckets = new IntSummaryStatistics();
        IntSummaryStatistics levels = new IntSummaryStatistics();
        Map<BinaryRow, Long> entriesByPartition = new LinkedHashMap<>();
        long added = 0;
        long schemaId = 0;
        for (ManifestEntry entry : entries) {
            buckets.accept(entry.bucket());
            levels.accept(entry.file().level());
            entriesByPartition.merge(entry.partition(), 1L, Long::sum);
            added += entry.isAdd() ? 1 : 0;
            schemaId = Math.max(schemaId, entry.file().schemaId());
        }
        return new ManifestFile(
                fileName,
                fileSize,
                added,
                entries.size() - added,
                partitionStats(entriesByPartition, partitionTypes),
                schemaId,
                buckets.getMin(),
                buckets.getMax(),
                levels.getMin(),
                levels.getMax(),
                null,
                null);
    }

    private static FileStats partitionStats(Map<BinaryRow, Long> entriesByPartition, List<DataType> types) {
        List<@Nullable Object> minima = new ArrayList<>();
        List<@Nullable Object> maxima = new ArrayList<>();
        List<@Nullable Long> nullCounts = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            List<Object> values = new ArrayList<>();
            long nulls = 0;
            for (Map.Entry<BinaryRow, Long> partition : entriesByPartition.entrySet()) {
                Object value = partition.getKey().value(i, types.get(i));
                if (value == null) {
                    nulls += partition.getValue();
                } else {
                    values.add(value);
                }
            }
            minima.add(values.stream().min(Scalars.ORDER).orElse(null));
            maxima.add(values.stream().max(Scalars.ORDER).orElse(null));
            nullCounts.add(nulls);
        }
        return FileStats.of(types, minima, maxima, nullCounts);
    }
}
