package dev.skiff.tck.sql;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded rows and queries for tables that all have the same columns. No query can fail, or depends on an order it does not state. */
final class RandomQueries {
    static final String COLUMNS =
            "k INT, p VARCHAR(2), i INT, m DECIMAL(9, 2), x DOUBLE, s VARCHAR, d DATE, ts TIMESTAMP";

    private static final List<String> NAMES = List.of("k", "p", "i", "m", "x", "s", "d", "ts");
    private static final List<String> WORDS = List.of(
            "",
            "a",
            "ab",
            "abc",
            "b",
            "é",
            "数据",
            "a string that goes on past the statistics 1",
            "a string that goes on past the statistics 2");
    private static final List<String> COMPARISONS =
            List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

    private final Random random;
    private final List<String> tables;
    private final int keys;

    RandomQueries(long seed, List<String> tables, int keys) {
        this.random = new Random(seed);
        this.tables = tables;
        this.keys = keys;
    }

    /** A key always has the same partition. */
    String row(int key) {
        return NAMES.subList(2, NAMES.size()).stream()
                .map(column -> random.nextInt(8) == 0 ? "NULL" : literal(column))
                .collect(Collectors.joining(", ", "(" + key + ", 'p" + key % 3 + "', ", ")"));
    }

    String query() {
        String table = pick(tables) + " a";
        String where = random.nextInt(5) == 0 ? "" : " WHERE " + condition("a", 2);
        return switch (random.nextInt(11)) {
            case 0 -> "SELECT * FROM " + table + where;
            case 1 -> "SELECT " + value("a") + ", " + value("a") + ", " + condition("a", 1) + " FROM " + table + where;
            case 2 -> "SELECT " + aggregates("a") + " FROM " + table + where;
            case 3 ->
                "SELECT " + value("a") + ", " + column("a") + ", " + aggregates("a") + " FROM " + table + where
                        + " GROUP BY 1, 2";
            case 4 ->
                "SELECT " + column("a") + ", " + value("a") + " FROM " + table + where + " ORDER BY 1" + order() + ", 2"
                        + order() + " LIMIT " + random.nextInt(30) + " OFFSET " + random.nextInt(4);
            case 5 -> "SELECT a.k, b.k, " + value("b") + " FROM " + table + join("a", "b") + where;
            case 6 ->
                "SELECT " + column("c") + ", " + aggregates("b") + " FROM " + table + join("a", "b") + join("b", "c")
                        + where + " GROUP BY 1";
            case 7 ->
                "SELECT a.k, " + column("a") + " FROM " + table + " WHERE " + subquery()
                        + pick(List.of(" AND ", " OR ")) + condition("a", 1);
            case 8 ->
                "SELECT a.k, " + pick(List.of("RANK()", "DENSE_RANK()", "SUM(a.m)", "COUNT(a.i)", "MAX(a.s)"))
                        + " OVER (PARTITION BY " + column("a") + " ORDER BY " + column("a") + order() + ") FROM "
                        + table + where;
            case 9 -> "SELECT COUNT(*) FROM (SELECT * FROM " + table + where + " LIMIT " + random.nextInt(keys) + ") t";
            default -> {
                String columns = "SELECT " + column("a") + ", " + column("a") + " FROM ";
                yield columns + table + where
                        + pick(List.of(" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT ", " EXCEPT ALL ")) + columns
                        + pick(tables) + " a WHERE " + condition("a", 1);
            }
        };
    }

    private String join(String left, String right) {
        String column = pick(List.of("k", "k", "i", "m", "ts"));
        String other = column.equals("k") && random.nextBoolean() ? "i" : column;
        String source = random.nextBoolean()
                ? pick(tables)
                : "(SELECT * FROM " + pick(tables) + " t WHERE " + condition("t", 1) + ")";
        return pick(List.of(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ")) + source + " " + right
                + " ON " + left + "." + other + " = " + right + "." + column
                + pick(List.of(
                        "",
                        "",
                        " AND " + left + ".s = " + right + ".s",
                        " AND " + left + ".x < " + right + ".x",
                        " AND " + condition(right, 0)));
    }

    private String subquery() {
        String column = pick(NAMES);
        String from = " FROM " + pick(tables) + " b WHERE " + condition("b", 1);
        return switch (random.nextInt(3)) {
            case 0 -> "a." + column + not() + " IN (SELECT b." + column + from + ")";
            case 1 -> not() + " EXISTS (SELECT 1" + from + " AND b." + column + " = a." + column + ")";
            default -> "a.m > (SELECT MIN(b.m)" + from + " AND b." + column + " = a." + column + ")";
        };
    }

    private String condition(String table, int depth) {
        String name = pick(NAMES);
        String column = table + "." + name;
        return switch (random.nextInt(depth == 0 ? 8 : 13)) {
            case 0, 1, 2 -> "(" + column + " " + pick(COMPARISONS) + " " + literal(name) + ")";
            case 3 -> "(" + column + not() + " BETWEEN " + literal(name) + " AND " + literal(name) + ")";
            case 4 ->
                "(" + column + not() + " IN (" + literal(name) + ", " + literal(name) + ", "
                        + (random.nextInt(6) == 0 ? "NULL" : literal(name)) + "))";
            case 5 -> "(" + column + " IS" + not() + " NULL)";
            case 6 -> "(" + table + ".s" + not() + " LIKE '" + pick(WORDS) + pick(List.of("%", "_", "%1", "")) + "')";
            case 7 ->
                "("
                        + pick(List.of(
                                        "#.i < #.m",
                                        "#.k > 99.5",
                                        "YEAR(#.d) = 2024",
                                        "CAST(#.ts AS DATE) <= DATE '2024-01-01'",
                                        "#.d < #.ts",
                                        "#.k % 7 = 1",
                                        "#.x <= 0"))
                                .replace("#", table)
                        + ")";
            case 8 -> "(NOT " + condition(table, depth - 1) + ")";
            default ->
                "(" + condition(table, depth - 1) + pick(List.of(" AND ", " OR ")) + condition(table, depth - 1) + ")";
        };
    }

    private String value(String table) {
        return switch (random.nextInt(4)) {
            case 0 -> column(table);
            case 1 -> "CASE WHEN " + condition(table, 0) + " THEN " + table + ".m ELSE " + table + ".i END";
            default ->
                pick(List.of(
                                "#.i + #.k",
                                "#.m * (1 - #.m)",
                                "UPPER(#.s)",
                                "#.p || #.s",
                                "COALESCE(#.i, -1)",
                                "MONTH(#.d)",
                                "LENGTH(#.s)",
                                "#.k % 5"))
                        .replace("#", table);
        };
    }

    private String aggregates(String table) {
        return Stream.generate(() -> pick(List.of(
                                "COUNT(*)",
                                "COUNT(@)",
                                "COUNT(DISTINCT @)",
                                "MIN(@)",
                                "MAX(@)",
                                "SUM(#.m)",
                                "SUM(#.i)",
                                "SUM(#.x)"))
                        .replace("@", column(table))
                        .replace("#", table))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining(", "));
    }

    /** Doubles are eighths, so that their sums are exact in any order. */
    private String literal(String column) {
        return switch (column) {
            case "k" -> String.valueOf(random.nextInt(keys));
            case "p" -> "'p" + random.nextInt(4) + "'";
            case "i" -> String.valueOf(random.nextInt(-5, 120));
            case "m" -> BigDecimal.valueOf(25L * random.nextInt(-40, 400), 2).toString();
            case "x" -> random.nextInt(-20, 20) / 8.0 + "e0";
            case "s" -> "'" + pick(WORDS) + "'";
            case "d" -> "DATE '" + LocalDate.of(2023, 12, 1).plusDays(random.nextInt(60)) + "'";
            default ->
                "TIMESTAMP '" + LocalDate.of(2023, 12, 1).plusDays(random.nextInt(60))
                        + pick(List.of(" 00:00:00'", " 12:00:00'", " 23:59:59.999999'"));
        };
    }

    private String column(String table) {
        return table + "." + pick(NAMES);
    }

    private String order() {
        return pick(List.of(" ASC", " DESC")) + pick(List.of(" NULLS FIRST", " NULLS LAST"));
    }

    private String not() {
        return random.nextInt(3) == 0 ? " NOT" : "";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
