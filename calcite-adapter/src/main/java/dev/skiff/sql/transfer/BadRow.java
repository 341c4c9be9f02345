package dev.skiff.sql.transfer;

import dev.skiff.storage.error.SkiffException;
import org.jspecify.annotations.Nullable;

/**
 * A row of a file that cannot be loaded.
 *
 * @param line counts from 1; in a format without lines it is the number of the row
 * @param column the name of the column at fault or, if it has none, its number; null if the whole row is
 * @param cause what is wrong, without the place
 * @param text the row as a text file spells it
 * @param refusal the error of a load that stops here, which has both place and cause
 */
public record BadRow(
        long line,
        @Nullable String column,
        String cause,
        @Nullable String text,
        SkiffException refusal) {
    public static BadRow malformed(UserFile file, long line, @Nullable String column, String cause, String text) {
        String place = column == null ? "" : ", column '" + column + "'";
        return new BadRow(line, column, cause, text, FileContent.malformed(file, line, place + ": " + cause));
    }

    /** For a field that is known by its position, from 0. */
    public static BadRow malformedField(UserFile file, long line, int field, String cause, String text) {
        String column = String.valueOf(field + 1);
        SkiffException refusal = FileContent.malformed(file, line, ", column " + column + ": " + cause);
        return new BadRow(line, column, cause, text, refusal);
    }
}
