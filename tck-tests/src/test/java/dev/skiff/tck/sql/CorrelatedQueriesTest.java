package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded random queries, thick with outer references, on small tables full of NULLs, give DuckDB's answers. They have
 * no ROLLUP, since DuckDB can lose its total where a correlated input is empty.
 */
class CorrelatedQueriesTest {
    private static final int QUERIES = Integer.getInteger("queries", 150);
    private static final int TABLES = 3;

    private final Random random = new Random(Long.getLong("seed", 1));
    private int aliases;

    @Test
    void giveDuckDbsAnswers(@TempDir Path warehouse) throws SQLException {
        List<String> wrong = new ArrayList<>();
        try (Skiff skiff = Skiff.open(warehouse);
                Connection duckDb = Answers.duckDb();
                Statement statement = duckDb.createStatement()) {
            for (int table = 0; table < TABLES; table++) {
                String rows = IntStream.range(0, 3 + 3 * table)
                        .mapToObj(row -> "(" + cell() + ", " + cell() + ")")
                        .collect(Collectors.joining(", "));
                for (String sql : List.of(
                        "CREATE TABLE t" + table + " (a INT, b INT)", "INSERT INTO t" + table + " VALUES " + rows)) {
                    skiff.execute(sql);
                    statement.execute(sql);
                }
            }
            for (int i = 0; i < QUERIES; i++) {
                aliases = 0;
                String query = select(List.of(), 2);

                try {
                    Answers.difference(skiff.connection(), duckDb, query)
                            .ifPresent(difference -> wrong.add(query + "\n  " + difference));
                } catch (SQLException e) {
                    wrong.add(query + "\n  " + e);
                }
            }
        }
        wrong.sort((first, second) -> first.length() - second.length());
        assertThat(wrong.stream().limit(5)).as(wrong.size() + " wrong").isEmpty();
    }

    private String cell() {
        return random.nextInt(4) == 0 ? "NULL" : Integer.toString(random.nextInt(4));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String column(List<String> scope) {
        return scope.get(random.nextInt(scope.size())) + pick(".a", ".b");
    }

    private static List<String> both(List<String> first, List<String> second) {
        List<String> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** A query with the columns a and b. */
    private String query(List<String> outer, int depth) {
        return random.nextInt(7) > 0
                ? select(outer, depth)
                : "(" + select(outer, depth - 1) + ") " + pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT") + " ("
                        + select(outer, depth - 1) + ")";
    }

    private String select(List<String> outer, int depth) {
        List<String> own = new ArrayList<>();
        String from = " FROM " + from(outer, own, depth);
        List<String> scope = both(outer, own);
        String where = random.nextInt(5) == 0 ? "" : " WHERE " + condition(own, scope, depth);
        String key = column(own);
        String aggregate = pick("count(*)", "count(%s)", "sum(%s)", "min(%s)").formatted(column(own));
        String having = pick("", "", " HAVING count(*) " + pick("> 1", "= 0", "< 2"));
        String rest = from + where;
        return switch (random.nextInt(9)) {
            case 0 -> "SELECT " + aggregate + " a, max(" + key + ") b" + rest + having;
            case 1 -> "SELECT " + aggregate + " a, " + key + " b" + rest + " GROUP BY " + key + having;
            case 2 -> "SELECT DISTINCT " + key + " a, " + value(scope, 0) + " b" + rest;
            case 3 ->
                "SELECT " + key + " a, " + value(scope, 0) + " b" + rest + " ORDER BY 1, 2 DESC LIMIT "
                        + pick("1", "2", "2 OFFSET 1");
            case 4 -> "SELECT " + aggregate + " OVER (ORDER BY " + key + ") a, " + column(scope) + " b" + rest;
            default -> "SELECT " + value(scope, depth) + " a, " + key + " b" + rest;
        };
    }

    private String from(List<String> outer, List<String> own, int depth) {
        String first = source(outer, own, depth);
        return switch (random.nextInt(7)) {
            case 0 -> first + ", LATERAL " + derived(both(outer, own), own, depth);
            case 1 -> first + " LEFT JOIN LATERAL " + derived(both(outer, own), own, depth) + " ON TRUE";
            case 2, 3 ->
                first + pick(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ") + source(outer, own, depth) + " ON "
                        + column(own.subList(0, 1)) + pick(" = ", " = ", " < ") + column(own.subList(1, 2));
            default -> first;
        };
    }

    private String source(List<String> outer, List<String> own, int depth) {
        return depth > 0 && random.nextInt(5) == 0 ? derived(outer, own, depth) : table(own);
    }

    private String table(List<String> own) {
        return "t" + random.nextInt(TABLES) + " " + alias(own);
    }

    private String derived(List<String> outer, List<String> own, int depth) {
        return "(" + (depth > 0 ? query(outer, depth - 1) : "SELECT * FROM t0") + ") " + alias(own);
    }

    private String alias(List<String> own) {
        own.add("x" + aliases++);
        return own.get(own.size() - 1);
    }

    private String value(List<String> scope, int depth) {
        return switch (random.nextInt(depth > 0 ? 9 : 5)) {
            case 0 -> column(scope) + " + " + column(scope);
            case 1 -> "coalesce(" + column(scope) + ", 1)";
            case 5 ->
                "(SELECT " + pick("count(*)", "count(a)", "max(a)") + " FROM (" + query(scope, depth - 1) + ") s)";
            case 6 -> "(SELECT a FROM (" + query(scope, depth - 1) + ") s ORDER BY a LIMIT 1)";
            case 7 -> "CAST(" + subqueryTest(scope, depth) + " AS INT)";
            case 8 ->
                "CASE WHEN " + column(scope) + " > 0 THEN " + value(scope, depth) + " ELSE " + value(scope, depth)
                        + " END";
            default -> column(scope);
        };
    }

    private String condition(List<String> own, List<String> scope, int depth) {
        return switch (random.nextInt(depth > 0 ? 10 : 7)) {
            case 0 -> condition(own, scope, depth) + " AND " + condition(own, scope, 0);
            case 1 -> "(" + condition(own, scope, depth) + " OR " + condition(own, scope, 0) + ")";
            case 2 -> column(scope) + pick(" IS NULL", " IS NOT NULL", " = 1", " > 0");
            case 3 -> column(own) + pick(" < ", " <> ", " IS NOT DISTINCT FROM ") + "(" + value(scope, depth) + ")";
            case 7, 8, 9 -> subqueryTest(scope, depth);
            default -> column(own) + " = " + column(scope);
        };
    }

    private String subqueryTest(List<String> scope, int depth) {
        String query = query(scope, depth - 1);
        return random.nextInt(3) == 0
                ? pick("", "NOT ") + "EXISTS (" + query + ")"
                : column(scope) + pick(" IN ", " NOT IN ", " NOT IN ", " > ALL ", " <= ANY ", " <> ANY ")
                        + "(SELECT a FROM (" + query + ") s)";
    }
}
