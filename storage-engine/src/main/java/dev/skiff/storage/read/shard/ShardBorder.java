package dev.skiff.storage.read.shard;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a shard starts inside a file or a section.
 *
 * @param values the number of its first row in a file that is read raw, or the lowest key that it can have
 * @param rowsBefore about how many stored rows come before it
 */
public record ShardBorder(List<Object> values, long rowsBefore) {
    /** The borders of a place in order. Those that no row reaches may be left out. */
    static List<ShardBorder> allIn(ShardLayout.Place place, long totalRows, TableFiles table, TaskContext context) {
        if (place.borders().isEmpty()) {
            return List.of();
        }
        if (place.section().merged()) {
            return new KeyDistribution(table, place.section(), totalRows, context).nearest(place.borders());
        }
        ManifestEntry file = ShardLayout.sourceOf(place.section(), table).anchor();
        DeletionVector deleted = table.state().deletionVector(file);
        long rows = file.file().rowCount();
        long leeway = ShardLayout.leeway(place.section(), totalRows, table);
        List<ShardBorder> borders = new ArrayList<>();
        for (long liveRows : place.borders()) {
            long row = rowAfter(liveRows, deleted, rows);
            long pageStart = Math.min(rows, Math.round((double) row / ShardLayout.PAGE_ROWS) * ShardLayout.PAGE_ROWS);
            long border = Math.abs(pageStart - row) <= leeway ? pageStart : row;
            borders.add(new ShardBorder(List.of(border), border));
        }
        return borders;
    }

    /** The first row that has so many rows before it that are not deleted. */
    private static long rowAfter(long liveRows, DeletionVector deleted, long rows) {
        long low = liveRows;
        long high = Math.min(rows, liveRows + deleted.cardinality());
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (middle - deleted.countBetween(0, middle) < liveRows) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
