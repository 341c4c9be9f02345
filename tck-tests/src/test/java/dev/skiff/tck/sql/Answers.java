package dev.skiff.tck.sql;

import dev.skiff.tck.RowText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares Skiff's rows with DuckDB's. Integers and decimals must be equal, and the order is the query's: only rows that
 * tie may change places, or stand in for each other at a LIMIT.
 */
final class Answers {
    /** A decimal quotient has as few as six places, where DuckDB's is a double. This does not grow with the value. */
    private static final double QUOTIENT_ERROR = 1e-6;

    private static final double FLOAT_TOLERANCE = 1e-6;
    private static final double DOUBLE_TOLERANCE = 1e-9;
    private static final Pattern CUT = Pattern.compile("(?i)\\b(LIMIT|OFFSET|FETCH)\\s");
    private static final Pattern OFFSET = Pattern.compile("(?i)\\bOFFSET\\s+(\\d+(?!\\s*[-+*/\\d]))?");
    private static final Pattern ORDER = Pattern.compile("(?i)\\bORDER\\s+BY\\s+(?!ALL\\b)");
    private static final Pattern ORDER_BY_ALL = Pattern.compile("(?i)\\bORDER\\s+BY\\s+ALL\\b");

    private Answers() {}

    /** An empty DuckDB that divides integers and orders NULL as Skiff does. */
    static Connection duckDb() throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET threads = 1; SET integer_division = true;"
                    + " SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
        }
        return connection;
    }

    /** The first way in which Skiff's rows differ from DuckDB's. */
    static Optional<String> difference(Connection skiff, Connection duckDb, String query) throws SQLException {
        List<List<Object>> expected = rows(duckDb, query);
        List<List<Object>> actual = rows(skiff, query);
        if (actual.size() != expected.size()) {
            return Optional.of(actual.size() + " rows, but expected " + expected.size());
        }
        List<List<List<Object>>> candidates = candidates(duckDb, query, expected);
        for (int i = 0; i < actual.size(); i++) {
            List<Object> row = actual.get(i);
            List<List<Object>> tied = candidates.get(i);
            Optional<List<Object>> match =
                    tied.stream().filter(wanted -> agree(row, wanted)).findFirst();
            if (match.isEmpty()) {
                return Optional.of("Row " + (i + 1) + " is " + row + ", but DuckDB has " + expected.get(i)
                        + " and no such row that ties with it");
            }
            tied.remove(match.get());
        }
        return Optional.empty();
    }

    /** For each place in the result, the rows that may stand there. */
    private static List<List<List<Object>>> candidates(Connection duckDb, String query, List<List<Object>> expected)
            throws SQLException {
        Matcher offset = OFFSET.matcher(outermost(query));
        String skipped = offset.find() ? offset.group(1) : "0";
        if (expected.isEmpty() || skipped == null) {
            // Nobody knows here where a computed offset starts, so such a query must have no ties.
            return expected.stream()
                    .<List<List<Object>>>map(row -> new ArrayList<>(List.of(row)))
                    .toList();
        }
        List<List<List<Object>>> places = ties(duckDb, query, expected.get(0).size());
        return places.subList(Integer.parseInt(skipped), places.size());
    }

    /**
     * For each place in the query's order, without its LIMIT, the rows that tie there, in a list that they share.
     * Ties are found by breaking them both ways: a run of them ends where the two orders have given the same rows.
     */
    private static List<List<List<Object>>> ties(Connection duckDb, String query, int width) throws SQLException {
        String outermost = outermost(query);
        Matcher cut = CUT.matcher(outermost);
        String whole = cut.find() ? query.substring(0, cut.start()) : query;
        List<List<Object>> up;
        List<List<Object>> down;
        if (ORDER.matcher(outermost).find()) {
            up = rows(duckDb, whole + tieBreakers(width, "ASC NULLS LAST"));
            down = rows(duckDb, whole + tieBreakers(width, "DESC NULLS FIRST"));
        } else {
            up = rows(duckDb, whole);
            if (!ORDER_BY_ALL.matcher(outermost).find()) {
                return Collections.nCopies(up.size(), up);
            }
            down = up;
        }
        List<List<List<Object>>> candidates = new ArrayList<>();
        Map<List<Object>, Integer> surplus = new HashMap<>();
        List<List<Object>> tied = new ArrayList<>();
        for (int i = 0; i < up.size(); i++) {
            tied = surplus.isEmpty() ? new ArrayList<>() : tied;
            tied.add(up.get(i));
            candidates.add(tied);
            surplus.merge(up.get(i), 1, Answers::sumOrNull);
            surplus.merge(down.get(i), -1, Answers::sumOrNull);
        }
        return candidates;
    }

    private static @Nullable Integer sumOrNull(int a, int b) {
        return a + b == 0 ? null : a + b;
    }

    private static String tieBreakers(int width, String direction) {
        return IntStream.rangeClosed(1, width)
                .mapToObj(column -> "\n, " + column + " " + direction)
                .collect(Collectors.joining());
    }

    /** The query with blanks for its strings, its comments and what stands in parentheses. */
    private static String outermost(String query) {
        char[] text = Pattern.compile("'[^']*'|\"[^\"]*\"|--.*")
                .matcher(query)
                .replaceAll(quoted -> " ".repeat(quoted.group().length()))
                .toCharArray();
        for (int i = 0, depth = 0; i < text.length; i++) {
            depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
            text[i] = depth > 0 ? ' ' : text[i];
        }
        return new String(text);
    }

    private static List<List<Object>> rows(Connection connection, String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(comparable(result.getObject(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static Object comparable(@Nullable Object value) throws SQLException {
        if (value instanceof Double || value instanceof Float) {
            return value;
        }
        return value instanceof Number
                ? new BigDecimal(value.toString()).stripTrailingZeros()
                : RowText.of(Collections.singletonList(value));
    }

    private static boolean agree(List<Object> row, List<Object> wanted) {
        return row.size() == wanted.size()
                && IntStream.range(0, row.size()).allMatch(i -> valuesAgree(row.get(i), wanted.get(i)));
    }

    private static boolean valuesAgree(Object value, Object wanted) {
        if (!value.equals(wanted)
                && value instanceof Number a
                && wanted instanceof Number b
                && !(a instanceof BigDecimal && b instanceof BigDecimal)) {
            double tolerance = a instanceof Float || b instanceof Float ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
            double allowed =
                    tolerance * Math.max(1, Math.abs(b.doubleValue())) + (a instanceof BigDecimal ? QUOTIENT_ERROR : 0);
            return Math.abs(a.doubleValue() - b.doubleValue()) <= allowed;
        }
        return value.equals(wanted);
    }
}
