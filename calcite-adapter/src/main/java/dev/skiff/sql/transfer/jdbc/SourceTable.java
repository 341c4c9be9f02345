package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A table or a query of the source, as the source describes it.
 *
 * @param from what stands for it after FROM
 * @param quote the source's quote around names, or none
 * @param rowType the columns, whose ids are their positions
 */
record SourceTable(SourceProduct product, String from, String quote, RowType rowType, List<SourceColumn> columns) {
    private static final String NAME_PART = "([\\p{L}\\p{N}_$#]++|(\"[^\"]*+\")++|(`[^`]*+`)++|\\[[^]]++])";
    private static final Pattern NAME = Pattern.compile(NAME_PART + "(\\." + NAME_PART + "){0,3}");

    /** Asks for no rows, and reads the columns from the answer. */
    static SourceTable describe(SourceConnection source, String tableOrQuery) throws SQLException {
        String text = tableOrQuery.strip();
        // The line break ends a comment at the query's end.
        String from = NAME.matcher(text).matches() ? text : "(" + text.replaceFirst(";$", "") + "\n) skiff_source";
        ResultSet none = source.query("SELECT * FROM " + from + " WHERE 1 = 0", 1, Long.MAX_VALUE);
        ResultSetMetaData result = none.getMetaData();
        List<Field> fields = new ArrayList<>();
        List<SourceColumn> columns = new ArrayList<>();
        Set<String> labels = new HashSet<>();
        for (int position = 1; position <= result.getColumnCount(); position++) {
            String label = result.getColumnLabel(position);
            if (!labels.add(label)) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The query of read_jdbc has two columns named '" + label + "'; give one another name with AS");
            }
            SourceColumn column = SourceTypes.of(source.product(), result, position);
            columns.add(column);
            // Drivers call a column NOT NULL even where an outer join makes it NULL.
            fields.add(new Field(position - 1, label, column.type(), true));
        }
        source.next(none);
        String quote = source.metadata().getIdentifierQuoteString().strip();
        return new SourceTable(source.product(), from, quote, new RowType(fields), columns);
    }

    /** The query for the columns at these positions, up to its WHERE. */
    String select(List<Integer> positions) {
        String items = positions.stream()
                .map(position -> columns.get(position).selection().formatted(quotedName(position)))
                .collect(Collectors.joining(", "));
        return "SELECT " + (items.isEmpty() ? "1" : items) + " FROM " + from;
    }

    String quotedName(int position) {
        return quote + rowType.field(position).name().replace(quote, quote + quote) + quote;
    }
}
