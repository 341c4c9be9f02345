package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Pairs the columns of a file with those of a table, by name. */
public final class ColumnMatch {
    /** Stands for a column that the table lacks, where the options say to pass over such. */
    public static final int IGNORED = -2;

    private ColumnMatch() {}

    /** The table's column of that name, without regard to case or to spaces around it; -1 if there is none. */
    public static int find(RowType table, String name) {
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
     * since its values would be lost, or else {@link #IGNORED}.
     */
    public static List<Integer> positions(RowType table, List<String> names, String source, FileOptions options) {
        List<Integer> positions = new ArrayList<>();
        for (String name : names) {
            int position = find(table, name);
            if (position < 0 && options.ignoreExtraColumns()) {
                position = IGNORED;
            } else if (position < 0 && !name.isEmpty()) {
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

    /** As {@link #positions}, where every column has to have a name. */
    static List<Integer> allPositions(RowType table, List<String> names, String source, FileOptions options) {
        List<Integer> positions = positions(table, names, source, options);
        if (positions.contains(-1)) {
            throw new SkiffException(ErrorCode.UNKNOWN_COLUMN, source + " has a column without a name");
        }
        return positions;
    }
}
