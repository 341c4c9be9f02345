package dev.skiff.tck.sql;

import dev.skiff.tck.RowText;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The rows of a query in no order, for comparing engines whose quotients differ in their last places. */
record Answers(List<List<Object>> rows) {
    private static final double TOLERANCE = 1e-6;

    /** An empty DuckDB that divides integers and orders NULL as Skiff does. */
    static Connection duckDb() throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET threads = 1; SET integer_division = true;"
                    + " SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
        }
        return connection;
    }

    static Answers of(Connection connection, String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    Object value = result.getObject(column);
                    row.add(
                            value instanceof Number number
                                    ? (Object) (number.doubleValue() + 0.0)
                                    : RowText.of(Collections.singletonList(value)));
                }
                rows.add(row);
            }
        }
        rows.sort(Comparator.comparing(Answers::sortKey));
        return new Answers(rows);
    }

    /** What is exact comes first, so that the last places of the rest seldom decide the order. */
    private static String sortKey(List<Object> row) {
        StringBuilder exact = new StringBuilder();
        StringBuilder rounded = new StringBuilder();
        for (Object value : row) {
            if (value instanceof Double number) {
                rounded.append(Math.round(number * 1000 + 0.123)).append('|');
            } else {
                exact.append(value);
            }
            exact.append('|');
        }
        return exact.append(rounded).toString();
    }

    /** The first way in which these answers differ from the expected ones. */
    Optional<String> differenceFrom(Answers expected) {
        for (int i = 0; i < Math.max(rows.size(), expected.rows.size()); i++) {
            List<Object> row = i < rows.size() ? rows.get(i) : List.of();
            List<Object> wanted = i < expected.rows.size() ? expected.rows.get(i) : List.of();
            if (!areClose(row, wanted)) {
                return Optional.of(rows.size() + " rows with " + row + ", but expected " + expected.rows.size()
                        + " with " + wanted);
            }
        }
        return Optional.empty();
    }

    private static boolean areClose(List<Object> row, List<Object> wanted) {
        boolean close = row.size() == wanted.size();
        for (int i = 0; close && i < row.size(); i++) {
            close = row.get(i).equals(wanted.get(i))
                    || (row.get(i) instanceof Double a
                            && wanted.get(i) instanceof Double b
                            && Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(b)));
        }
        return close;
    }
}
