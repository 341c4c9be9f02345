package dev.skiff.storage.manifest;

import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Describes a new manifest for its list. Readers prune by all of this, so it is exact. */
final class ManifestSummary {
    private final List<DataType> partitionTypes;
    private final IntSummaryStatistics buckets = new IntSummaryStatistics();
    private final IntSummaryStatistics levels = new IntSummaryStatistics();
    private final LongSummaryStatistics rowIds = new LongSummaryStatistics();
    private boolean lacksRowIds;
    private final List<@Nullable Object> minima;
    private final List<@Nullable Object> maxima;
    private final long[] nullCounts;
    private long added;
    private long schemaId;

    ManifestSummary(List<DataType> partitionTypes) {
        this.partitionTypes = partitionTypes;
        minima = new ArrayList<>(Collections.nCopies(partitionTypes.size(), null));
        maxima = new ArrayList<>(minima);
        nullCounts = new long[partitionTypes.size()];
    }

    void add(ManifestEntry entry) {
        buckets.accept(entry.bucket());
        levels.accept(entry.file().level());
        added += entry.isAdd() ? 1 : 0;
        schemaId = Math.max(schemaId, entry.file().schemaId());
        if (entry.file().firstRowId() == null) {
            lacksRowIds = true;
        } else {
            rowIds.accept(entry.file().rowIds().start());
            rowIds.accept(entry.file().rowIds().end() - 1);
        }
        addPartition(entry.partition());
    }

    ManifestFile describe(String fileName, long fileSize) {
        List<@Nullable Long> nulls = new ArrayList<>();
        for (long count : nullCounts) {
            nulls.add(count);
        }
        return new ManifestFile(
                fileName,
                fileSize,
                added,
                buckets.getCount() - added,
                FileStats.of(partitionTypes, minima, maxima, nulls),
                schemaId,
                buckets.getMin(),
                buckets.getMax(),
                levels.getMin(),
                levels.getMax(),
                lacksRowIds ? null : Long.valueOf(rowIds.getMin()),
                lacksRowIds ? null : Long.valueOf(rowIds.getMax()));
    }

    private void addPartition(BinaryRow partition) {
        for (int i = 0; i < partitionTypes.size(); i++) {
            Object value = partition.value(i, partitionTypes.get(i));
            if (value == null) {
                nullCounts[i]++;
                continue;
            }
            Object min = minima.get(i);
            Object max = maxima.get(i);
            minima.set(i, min == null || Scalars.compare(value, min) < 0 ? value : min);
            maxima.set(i, max == null || Scalars.compare(value, max) > 0 ? value : max);
        }
    }
}
