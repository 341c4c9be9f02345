package dev.skiff.storage.compact;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a compaction job is to do.
 *
 * @param partitions values of partition columns, by their names; a partition is taken if it has all those of one map,
 *     and every partition if there is no map
 * @param orderBy the columns to sort by, named ignoring case, for the strategies that sort
 * @param idleTime leaves out the partitions that have a file younger than this
 */
public record CompactionRequest(
        Strategy strategy,
        List<? extends Map<String, ? extends @Nullable Object>> partitions,
        List<String> orderBy,
        @Nullable Duration idleTime) {
    public CompactionRequest(
            Strategy strategy,
            List<? extends Map<String, ? extends @Nullable Object>> partitions,
            List<String> orderBy) {
        this(strategy, partitions, orderBy, null);
    }

    /** How much is rewritten, and in which order. */
    public enum Strategy {
        /** Each bucket becomes one sorted run or, in an append table, loses its small files and deleted rows. */
        FULL,
        /** Only what a writer would compact after its commit. */
        MINOR,
        /** Sorts an append table by the first column, then the second, and so on. */
        ORDER,
        /** Clusters an append table by all the columns alike. */
        ZORDER,
        /** The same along Hilbert's curve, which keeps neighbours closer and costs more to compute. */
        HILBERT
    }
}
