package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Field;

/** The errors for a value that its column does not take, in the same words for every format. */
final class BadValues {
    private BadValues() {}

    static boolean refusesNull(Field column) {
        return !column.nullable() && column.defaultValue() == null;
    }

    static SkiffException missing() {
        return new SkiffException(ErrorCode.NULL_NOT_ALLOWED, "the column is NOT NULL");
    }

    /** The place is a file, and a line or row in it. */
    static SkiffException at(String place, Field column, String value, SkiffException cause) {
        // A cast's message names the value too, but may be about a part of it, or about its rewritten spelling.
        String reason = cause.getMessage();
        String start = place + ", column '" + column.name() + "': ";
        return new SkiffException(
                cause.code(),
                reason.contains(" " + value + " ") ? start + reason : start + "cannot load " + value + ": " + reason,
                cause);
    }
}
