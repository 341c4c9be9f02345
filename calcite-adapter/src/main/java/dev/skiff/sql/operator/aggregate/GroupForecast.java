package dev.skiff.sql.operator.aggregate;

import dev.skiff.storage.task.TaskContext;

/** Tells from the share of rows that make a new group whether a table will grow far past the processor's caches. */
final class GroupForecast {
    /** A table is first judged when it has so many batches of groups, and again whenever it has doubled. */
    private static final int FIRST_BATCHES = 8;

    private static final int VERY_MANY_BATCHES = 96;

    /** With fewer new groups than this for each row, the table saves more than it costs, however large. */
    private static final double LEAST_NEW_SHARE = 0.4;

    private final long veryMany;
    private long nextSize;
    private long lastSize;
    private long lastRows;

    GroupForecast(TaskContext context) {
        veryMany = (long) VERY_MANY_BATCHES * context.batchSize();
        nextSize = (long) FIRST_BATCHES * context.batchSize();
    }

    /** Is asked after each batch. */
    boolean expectsVeryMany(GroupTable table) {
        if (table.size() < nextSize) {
            return false;
        }
        double newShare = (double) (table.size() - lastSize) / (double) (table.rowsSeen() - lastRows);
        boolean first = lastSize == 0;
        lastSize = table.size();
        lastRows = table.rowsSeen();
        nextSize = 2 * lastSize;
        // If keys come at random, the share of the rows that find their group is the share of the groups that are
        // known.
        return !first && !table.isDirect() && newShare >= LEAST_NEW_SHARE && table.size() >= veryMany * (1 - newShare);
    }
}
