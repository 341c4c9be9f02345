package dev.skiff.storage.compact;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import java.util.List;

/**
 * Decides how many of a bucket's newest runs to merge. It merges runs of like size, so that a row is rewritten only
 * logarithmically often, and everything once old versions could take too much room. No run in between may be skipped,
 * or an older record would end up on a lower level than a newer one.
 */
record UniversalPolicy(int trigger, int maxAmplificationPercent, int sizeRatioPercent, int levels) {

    static UniversalPolicy of(TableSchema schema) {
        TableOptions options = schema.options();
        return new UniversalPolicy(
                options.positive("num-sorted-run.compaction-trigger", 5),
                options.integer("compaction.max-size-amplification-percent", 200),
                options.integer("compaction.size-ratio", 1),
                schema.levelCount());
    }

    /** The number of runs that are due, or 0. */
    int due(List<SortedRun> runs) {
        if (runs.size() < trigger) {
            return 0;
        }
        long oldest = runs.get(runs.size() - 1).bytes();
        if ((bytes(runs) - oldest) * 100.0 > (double) maxAmplificationPercent * oldest) {
            return runs.size();
        }
        int alike = withLikeSized(runs, 1);
        if (alike > 1) {
            return withRoom(runs, alike);
        }
        return runs.size() > trigger ? withRoom(runs, withLikeSized(runs, runs.size() - trigger + 1)) : 0;
    }

    /** The number of runs to merge when level 0 must be emptied. */
    int toEmptyLevel0(List<SortedRun> runs) {
        return withLikeSized(runs, withRoom(runs, 1));
    }

    /** The level below the newest run that is left, or the top one if none is. */
    int outputLevel(List<SortedRun> runs, int count) {
        return count == runs.size()
                ? Math.max(levels - 1, runs.get(count - 1).level())
                : runs.get(count).level() - 1;
    }

    private int withLikeSized(List<SortedRun> runs, int least) {
        int count = least;
        long taken = bytes(runs.subList(0, count));
        while (count < runs.size()
                && taken * (1 + sizeRatioPercent / 100.0) >= runs.get(count).bytes()) {
            taken += runs.get(count++).bytes();
        }
        return count;
    }

    /** The result needs a free level above 0. */
    private static int withRoom(List<SortedRun> runs, int least) {
        int count = least;
        while (count < runs.size() && runs.get(count).level() <= 1) {
            count++;
        }
        return count;
    }

    private static long bytes(List<SortedRun> runs) {
        return runs.stream().mapToLong(SortedRun::bytes).sum();
    }
}
