package dev.skiff.sql.session;

import dev.skiff.storage.error.SkiffException;

/** A batch failed after some of its statements had taken effect: in an open transaction, or before a definition. */
public final class BatchFailure extends SkiffException {
    private static final long serialVersionUID = 1L;

    private final long[] counts;

    BatchFailure(SkiffException cause, long[] counts) {
        super(cause.code(), cause.getMessage(), cause);
        this.counts = counts;
    }

    /** The counts of the statements that stand. */
    public long[] counts() {
        return counts.clone();
    }
}
