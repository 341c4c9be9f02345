package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Pairs the columns of a file with those of a table, by name, and words the errors for values that do not fit. */
final class ColumnMatch {
    private ColumnMatch() {}

    /** The table's column of that name, without regard to case or to spaces around it; -1 if there is none. */
    static int find(RowType table, String name) {
        int exact = table.indexOf(name);
        String wanted = Spellings.trim(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, table.size())
                        .filter(i -> Spellings.trim(table.field(i).name()).equalsIgnoreCase(wanted))
                        .findFirst()
                        .orElse(-1);
    }

    /**
     * For each of the names its column in the table, or -1 for an empty name. A name that the table lacks is an error,
     * since its values would be lost.
     */
    static List<Integer> positions(RowType table, List<String> names, String source) {
        List<Integer> positions = new ArrayList<>();
        for (String name : names) {
            int position = find(table, name);
            if (position < 0 && !name.isEmpty()) {
                throw new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN,
                        source + " has the column '" + name + "', which is not among " + table.names()
                                + "; rename it, add it to the table, or leave it out with INSERT ... SELECT");
            }
            if (position >= 0 && positions.contains(position)) {
                throw new SkiffException(ErrorCode.MALFORMED_INPUT, source + " has the column '" + name + "' twice");
            }
            positions.add(position);
        }
        return positions;
    }

    static boolean needsValue(Field column) {
        return !column.nullable() && column.defaultValue() == null;
    }

    static SkiffException missingValue() {
        return new SkiffException(ErrorCode.NULL_NOT_ALLOWED, "the column is NOT NULL");
    }

    /** The error for a value that its column does not take. The place is a file, and a line or row in it. */
    static SkiffException badValue(String place, Field column, String value, SkiffException cause) {
        // A cast's message names the value too, but may be about a part of it, or about its rewritten spelling.
        String reason = cause.getMessage();
        String start = place + ", column '" + column.name() + "': ";
        return new SkiffException(
                cause.code(),
                reason.contains(" " + value + " ") ? start + reason : start + "cannot load " + value + ": " + reason,
                cause);
    }
}
