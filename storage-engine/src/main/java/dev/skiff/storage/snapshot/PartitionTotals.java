package dev.skiff.storage.snapshot;

import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one commit adds to a partition, less what it removes, for a catalog that keeps partitions.
 *
 * @param records stored records, with old versions and deleted rows
 * @param totalBuckets that of the last file
 */
public record PartitionTotals(BinaryRow partition, long records, long bytes, long files, int totalBuckets) {
    /** The sums over a snapshot's delta. */
    public static List<PartitionTotals> of(List<ManifestEntry> delta) {
        Map<BinaryRow, PartitionTotals> sums = new LinkedHashMap<>();
        for (ManifestEntry entry : delta) {
            DataFile file = entry.file();
            int sign = entry.isAdd() ? 1 : -1;
            sums.merge(
                    entry.partition(),
                    new PartitionTotals(
                            entry.partition(),
                            sign * file.rowCount(),
                            sign * file.fileSize(),
                            sign,
                            entry.totalBuckets()),
                    PartitionTotals::plus);
        }
        return List.copyOf(sums.values());
    }

    private PartitionTotals plus(PartitionTotals later) {
        return new PartitionTotals(
                partition, records + later.records, bytes + later.bytes, files + later.files, later.totalBuckets);
    }
}
