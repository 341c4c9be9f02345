package dev.skiff.sql.transfer.feed;

import dev.skiff.sql.transfer.BadRow;
import dev.skiff.sql.transfer.UserFile;
import org.jspecify.annotations.Nullable;

/** Says that a message is JSON, but no change that can be applied. It makes the message a bad row. */
final class BadEvent extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String column;
    private final String reason;

    BadEvent(@Nullable String column, String reason) {
        super(reason, null, false, false);
        this.column = column;
        this.reason = reason;
    }

    BadRow at(UserFile file, long line, String text) {
        return BadRow.malformed(file, line, column, reason, text);
    }
}
