package dev.skiff.sql.operator;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/** The failure of a scalar subquery, whichever operator finds it. */
public final class MoreThanOneRow extends SkiffException {
    private static final long serialVersionUID = 1L;

    public MoreThanOneRow() {
        super(ErrorCode.TOO_MANY_ROWS, "A subquery that is used as a value returned more than one row");
    }
}
