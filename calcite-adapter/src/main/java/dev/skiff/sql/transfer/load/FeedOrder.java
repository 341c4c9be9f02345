package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Keeps a file of a feed from being applied after later ones, whose changes it would undo. */
public final class FeedOrder {
    private final boolean checksTimes;
    private long newestEvent;
    private @Nullable UserFile failed;

    /** @param newestEvent when the newest event was sent that the table has; 0 if that is not known */
    public FeedOrder(boolean checksTimes, long newestEvent) {
        this.checksTimes = checksTimes;
        this.newestEvent = newestEvent;
    }

    /** Is shown the files in order, once each has been read, and fails those that must not be applied. */
    void admit(FileAttempt attempt) {
        UserFile file = attempt.offer().file();
        if (failed != null) {
            attempt.fail(new SkiffException(
                    ErrorCode.MALFORMED_INPUT,
                    file + " waits for " + failed + ", whose changes come first; mend that file, or take it away"));
        } else if (checksTimes && attempt.newestEvent() > 0 && attempt.newestEvent() < newestEvent) {
            attempt.fail(new SkiffException(
                    ErrorCode.MALFORMED_INPUT,
                    file + " ends with an event of " + Instant.ofEpochMilli(attempt.newestEvent())
                            + ", and could undo those up to " + Instant.ofEpochMilli(newestEvent)
                            + " that come before it. Name the files in the order of their events, and apply them all again"
                            + " with FORCE = TRUE; or, if each has keys of its own, set CHECK_ORDER = FALSE"));
        }
        if (!attempt.hasFailed()) {
            newestEvent = Math.max(newestEvent, attempt.newestEvent());
        } else if (failed == null) {
            failed = file;
        }
    }
}
