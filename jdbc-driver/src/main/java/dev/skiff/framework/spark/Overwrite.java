package dev.skiff.framework.spark;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Empties a table and gives it the columns of a frame, so that its key, partitions, options and history stay. */
record Overwrite(Statement statement, String table) {
    /** One column of what Spark would put between the parentheses of CREATE TABLE. */
    private static final Pattern DEFINITION =
            Pattern.compile("\"((?:[^\"]|\"\")++)\" (.+?)(?: NOT NULL)? *(?:, (?=\")|$)", Pattern.DOTALL);

    /** The kinds of value that a column keeps as they are, or else refuses. */
    private record Values(int code, int precision, int scale) {
        static Values of(ResultSetMetaData columns, int position) throws SQLException {
            int code = columns.getColumnType(position);
            return switch (code) {
                case Types.DECIMAL -> new Values(code, columns.getPrecision(position), columns.getScale(position));
                // Spark reads these as wider types, and must be able to write back what it has read.
                case Types.TINYINT, Types.SMALLINT -> new Values(Types.INTEGER, 0, 0);
                case Types.TIME -> new Values(Types.TIMESTAMP, 0, 0);
                case Types.CHAR -> new Values(Types.VARCHAR, 0, 0);
                case Types.BINARY, Types.BLOB -> new Values(Types.VARBINARY, 0, 0);
                default -> new Values(code, 0, 0);
            };
        }

        /** A key cannot change its type, so there any integer will do that is in range. */
        boolean takes(Values given, boolean isKey) {
            return equals(given)
                    || (code == Types.BIGINT && given.code == Types.INTEGER)
                    || (isKey && code == Types.INTEGER && given.code == Types.BIGINT);
        }
    }

    /** The change of columns comes first: it is refused whole if it touches a key, and the rows are then still there. */
    void prepareFor(String definitions) throws SQLException {
        Map<String, Values> stored = columnsOf("SELECT * FROM " + table + " WHERE 1 = 0");
        Set<String> key = key();
        List<String> changes = new ArrayList<>();
        for (Matcher column = DEFINITION.matcher(definitions); column.find(); ) {
            String name = column.group(1).replace("\"\"", "\"");
            String add = "ADD COLUMN " + quoted(name) + " " + column.group(2);
            Values given = columnsOf("SELECT CAST(NULL AS " + column.group(2) + ") AS c")
                    .get("c");
            Values old = stored.remove(name);
            if (old == null) {
                changes.add(add);
            } else if (!old.takes(Objects.requireNonNull(given), key.contains(name))) {
                // Not every type can be changed to every other, and a table must keep one column at each step.
                String aside = quoted(name + " (overwritten)");
                changes.addAll(List.of(
                        "RENAME COLUMN " + quoted(name) + " TO " + aside,
                        add + " AFTER " + aside,
                        "DROP COLUMN " + aside));
            }
        }
        stored.keySet().forEach(name -> changes.add("DROP COLUMN " + quoted(name)));
        if (!changes.isEmpty()) {
            statement.execute("ALTER TABLE " + table + " " + String.join(", ", changes));
        }
        statement.execute("TRUNCATE TABLE " + table);
    }

    private Map<String, Values> columnsOf(String query) throws SQLException {
        Map<String, Values> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try (ResultSet result = statement.executeQuery(query)) {
            ResultSetMetaData metadata = result.getMetaData();
            for (int position = 1; position <= metadata.getColumnCount(); position++) {
                columns.put(metadata.getColumnLabel(position), Values.of(metadata, position));
            }
        }
        return columns;
    }

    private Set<String> key() throws SQLException {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        try (ResultSet columns = statement.executeQuery("DESCRIBE " + table)) {
            while (columns.next()) {
                if (columns.getString("key") != null) {
                    names.add(columns.getString(1));
                }
            }
        }
        return names;
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
