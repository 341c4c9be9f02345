package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random queries give the same rows with the planner's rewrites as without them, and do set those rewrites off. */
@Timeout(120)
class PlanRewritesTest {
    private static final String PLAIN = "disable=range_joins,subquery_rewrites,work_below_joins,metadata_answers";
    private static final String COLUMNS =
            "(id INT, k INT, g INT, b BIGINT, m DECIMAL(9, 2), w DECIMAL(30, 2), x DOUBLE, s VARCHAR, d DATE, ts TIMESTAMP)";
    private static final int ROUNDS = Integer.getInteger("queries", 40);

    @TempDir
    static Path warehouse;

    private static Skiff plain;
    private static Skiff fast;
    private static Skiff cramped;

    private final Random random = new Random(Long.getLong("seed", 1));

    @BeforeAll
    static void load() throws SQLException {
        plain = Skiff.open(warehouse, PLAIN);
        fast = Skiff.open(warehouse);
        cramped = Skiff.open(warehouse, "memory=64kb", "batchSize=40");
        PlanRewritesTest rows = new PlanRewritesTest();
        rows.create("facts", 600, 8);
        rows.create("spans", 150, 3);
        rows.create("names", 12, 10);
        fast.execute("CREATE TABLE nothing " + COLUMNS);
    }

    @AfterAll
    static void close() throws SQLException {
        for (Skiff skiff : List.of(plain, fast, cramped)) {
            skiff.close();
        }
    }

    /** Doubles are eighths, so that their sums are exact in any order. */
    private void create(String table, int rows, int keys) throws SQLException {
        StringJoiner values = new StringJoiner(", ");
        for (int id = 0; id < rows; id++) {
            values.add(Stream.of(
                            "" + random.nextInt(keys),
                            "" + random.nextInt(3),
                            random.nextInt(9) > 0
                                    ? "" + random.nextInt(-30, 30)
                                    : pick("9223372036854775807", "-9223372036854775808"),
                            random.nextInt(-30, 30) + ".25",
                            pick("", "10000000000000000000") + random.nextInt(20) + ".5",
                            "CAST('"
                                    + (random.nextInt(9) > 0
                                            ? "" + random.nextInt(-40, 40) / 8.0
                                            : pick("NaN", "-0.0", "Infinity", "-Infinity"))
                                    + "' AS DOUBLE)",
                            "'" + pick("", "é", "数据", "a long shared beginning ") + pick("", "" + random.nextInt(9))
                                    + "'",
                            "DATE '" + LocalDate.of(2024, 1, 1).plusDays(random.nextInt(40)) + "'",
                            "TIMESTAMP '2024-01-01 00:%02d:00.00000%d'"
                                    .formatted(random.nextInt(60), random.nextInt(2)))
                    .map(value -> random.nextInt(10) == 0 ? "NULL" : value)
                    .collect(Collectors.joining(", ", "(" + id + ", ", ")")));
        }
        fast.execute("CREATE TABLE " + table + " " + COLUMNS, "INSERT INTO " + table + " VALUES " + values);
    }

    @Test
    void inequalityJoins() throws SQLException {
        compare(2 * ROUNDS, "RangeJoin", () -> {
            String on = pick("", "", "a.k = z.k AND ") + inequality() + pick("", " AND " + inequality());
            String first = pick("facts", "spans", "spans", "names");
            String second = pick("spans", "spans", "spans", first.equals("facts") ? "nothing" : "facts");
            String exists = "EXISTS (SELECT 1 FROM " + second + " z WHERE " + on + ")";
            return switch (random.nextInt(4)) {
                case 0 -> "SELECT id FROM " + first + " a WHERE " + pick("", "NOT ") + exists;
                case 1 -> "SELECT id, " + exists + " FROM " + first + " a";
                default ->
                    "SELECT a.id, count(*), sum(z.id) FROM " + first + " a " + pick("", "LEFT", "RIGHT", "FULL")
                            + " JOIN " + second + " z ON " + on + " GROUP BY 1";
            };
        });
    }

    private String inequality() {
        String operator = pick(" < ", " <= ", " > ", " >= ");
        String difference = pick("a.@ - z.@", "z.@ - a.@");
        return switch (random.nextInt(8)) {
            case 0 -> "a.id BETWEEN z.id - 3 AND z.id + z.k";
            case 1 -> "z.m BETWEEN a.m AND a.m + a.g";
            case 2 ->
                ("abs(" + difference + ")" + operator + pick("1", "0.5", "2e0", "a.g"))
                        .replace("@", pick("id", "m", "x", "w", "d"));
            case 3 ->
                (difference + pick(operator + "1", " BETWEEN -1 AND 2.5")).replace("@", pick("id", "m", "x", "d"));
            case 4 ->
                (difference + pick(operator, " BETWEEN INTERVAL '1' MINUTE AND ") + "INTERVAL '3' MINUTE")
                        .replace("@", "ts");
            case 5 -> pick("a.g <> 0 AND 90 / a.g" + operator + "z.id", "z.g <> 0 AND 90 / z.g" + operator + "a.id");
            default -> ("a.@" + operator + "z.@").replace("@", pick("b", "m", "w", "x", "s", "d", "ts"));
        };
    }

    @Test
    void aggregatesOverJoins() throws SQLException {
        compare(2 * ROUNDS, "(?s)Join.*Aggregate", () -> {
            String join = pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
            String keys = pick("n.s", "n.s, n.d", "n.s, f.g", "n.id % 3, n.s");
            String by = pick(keys, keys, "ROLLUP (" + keys + ")", "");
            return "SELECT " + (by.isEmpty() ? "" : keys + ", ") + calls() + " FROM facts f" + join
                    + pick("names", "names", "names", "names", "nothing") + " n ON f.k = n." + pick("k", "id")
                    + pick("", "", " AND f.g < n.g", " JOIN names o ON o.id = n.k")
                    + pick(
                            "",
                            " WHERE " + condition("f"),
                            " WHERE " + condition("n"),
                            " WHERE n.g IS DISTINCT FROM f.g")
                    + (by.isEmpty() ? "" : " GROUP BY " + by);
        });
    }

    private String calls() {
        return Stream.generate(() -> pick(
                        "count(*)",
                        "count(f.s)",
                        "sum(f.m)",
                        "sum(f.x)",
                        "avg(f.id)",
                        "avg(f.g)",
                        "avg(f.m)",
                        "min(f.s)",
                        "max(f.b)",
                        "max(n.d)",
                        "sum(n.g)",
                        "count(DISTINCT f.g)",
                        "sum(DISTINCT n.g)",
                        "sum(f.m * 2 - 1)",
                        "sum(coalesce(f.g, 5))",
                        "sum(f.m) FILTER (WHERE n.g = 1)",
                        "count(*) FILTER (WHERE f.g = 1)",
                        "sum(CASE WHEN n.g = 1 THEN f.m END)",
                        "sum(CASE WHEN n.g < 2 THEN 1 ELSE f.g END)",
                        "count(CASE WHEN n.g = 0 THEN f.d END)",
                        "sum(CASE WHEN f.g > 0 THEN 6 / f.g ELSE 0 END)"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining(", "));
    }

    private String condition(String table) {
        return pick(
                        "#.g = 1",
                        "#.g <> 0",
                        "#.k BETWEEN 2 AND 5",
                        "#.k IN (1, 2, 7)",
                        "#.m > 3",
                        "#.s IS NULL",
                        "#.x >= 0",
                        "#.k > 99")
                .replace("#", table);
    }

    @Test
    void likeScalarSubqueries() throws SQLException {
        compare(ROUNDS, "Materialize", () -> {
            String from = pick("facts f WHERE ", "facts f, names n WHERE f.k = n.id AND ");
            Supplier<String> subquery = () -> "(SELECT "
                    + pick(
                            "count(*)",
                            "sum(f.m)",
                            "avg(f.m + 1)",
                            "max(f.s)",
                            "count(DISTINCT f.d)",
                            "min(f.b) FILTER (WHERE f.g = 2)")
                    + " FROM " + from + condition(from.contains(" n ") ? pick("f", "n", "n") : "f")
                    + pick("", " AND f.g < 2") + ")";
            return "SELECT id, " + subquery.get() + ", CASE WHEN g = 1 THEN " + subquery.get() + " END, "
                    + subquery.get() + ", (SELECT sum(6 / f.g) FROM facts f WHERE f.g > 0) FROM names";
        });
    }

    @Test
    void aScalarSubqueryInTheConditionOfAJoin() throws SQLException {
        String query =
                "SELECT f.id FROM facts f JOIN names n ON f.k = n.id WHERE n.g %s (SELECT g FROM spans WHERE id %s)";
        compare(
                ROUNDS / 4,
                "single_value",
                () -> query.formatted(pick("=", "<", "IS DISTINCT FROM"), "= " + random.nextInt(100, 180)));
        assertThatThrownBy(() -> fast.query(query.formatted("=", "< 2"))).hasMessageContaining("more than one row");
    }

    @Test
    void conditionsOnTheReferencesToAWithQuery() throws SQLException {
        compare(ROUNDS, "Scan [^\\n]*facts[^\\n]*filters", () -> {
            String body = pick(
                    "SELECT k, g, sum(m) m FROM facts GROUP BY k, g",
                    "SELECT k, g, sum(m) m FROM facts GROUP BY ROLLUP (k, g)",
                    "SELECT k, g, rank() OVER (PARTITION BY k ORDER BY id) m FROM facts",
                    "SELECT k, g, m FROM facts ORDER BY id LIMIT 50",
                    "SELECT n.k, o.g, o.m FROM names n, names o WHERE n.g = o.g",
                    "SELECT k, 1 g, max(m) m FROM facts GROUP BY k UNION ALL SELECT k, 2, m FROM names");
            Supplier<String> test = () -> pick(
                    "#.k = 1",
                    "#.k > 5",
                    "#.k IN (2, 3) AND #.g = 2",
                    "#.g = 1 AND #.m > 3 AND #.k < 4",
                    "#.k IS NULL");
            return "WITH t AS (" + body + "), u AS (SELECT DISTINCT * FROM t WHERE "
                    + test.get().replace("#", "t") + ")"
                    + " SELECT a.k, z.g, count(*), sum(z.m) FROM t a " + pick("", "LEFT") + " JOIN " + pick("t", "u")
                    + " z ON a.g <= z.g AND " + test.get().replace("#", "z") + " WHERE "
                    + test.get().replace("#", "a")
                    + pick("", " AND a.g IN (SELECT g FROM u WHERE k = 2)") + " GROUP BY 1, 2";
        });
    }

    @Test
    void limitsOverOuterJoins() throws SQLException {
        compare(ROUNDS, "(?s)Join.*(TopN|Limit)", () -> {
            String from = " FROM facts f " + pick("LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "")
                    + " JOIN names n ON f.k = n.k" + pick("", " LEFT JOIN spans z ON z.id = n.id")
                    + pick("", " WHERE f.g = 1", " WHERE n.g IS NULL");
            String limit = " LIMIT " + random.nextInt(40) + pick("", " OFFSET 7");
            return pick(
                    "SELECT count(*) FROM (SELECT f.id, n.s" + from + limit + ")",
                    "SELECT f.s, f.id" + from + " ORDER BY f.s DESC, f.id" + limit,
                    "SELECT f.id, n.id" + from + " ORDER BY f.id, n.id" + limit);
        });
    }

    @Test
    void aggregatesWithConditions() throws SQLException {
        compare(ROUNDS / 2, "(?s)Aggregate.*Aggregate", () -> {
            String calls = Stream.generate(() -> pick(
                                    "count(*) FILTER (WHERE k = #)",
                                    "avg(m) FILTER (WHERE k > #)",
                                    "sum(CASE WHEN k = # THEN m ELSE 0 END)",
                                    "avg(CASE WHEN k < # THEN m END)",
                                    "avg(x) FILTER (WHERE k = #)")
                            .replace("#", "" + random.nextInt(9)))
                    .limit(8)
                    .collect(Collectors.joining(", "));
            return "SELECT " + calls + " FROM facts f WHERE " + condition("f") + pick("", " GROUP BY g");
        });
    }

    @Test
    void setOperationsOverJoins() throws SQLException {
        compare(ROUNDS / 2, "(?s)Join.*Aggregate", () -> {
            Supplier<String> branch = () -> "SELECT n.s, n.g + 1 FROM facts f JOIN names n ON f.k = n."
                    + pick("id", "k") + " WHERE " + condition(pick("f", "n"));
            return branch.get() + pick(" INTERSECT ", " EXCEPT ", " EXCEPT ALL ") + branch.get();
        });
    }

    /** COALESCE hides from the planner that a condition fails for NULL, or holds only for it. */
    @Test
    void outerJoinsThatTheirConditionsMakeSimpler() throws SQLException {
        for (int round = 0; round < ROUNDS; round++) {
            String query =
                    "SELECT a.id, n.id, n.s FROM spans a " + pick("LEFT", "LEFT", "RIGHT", "FULL") + " JOIN names n ON "
                            + pick("a.k = n.k", "a.k IS NOT DISTINCT FROM n.k", "a.k = n.k AND a.g < n.g")
                            + pick(
                                    " WHERE {n.k} IS NULL",
                                    " WHERE {n.g} IS NULL AND a.g = 1",
                                    " JOIN names o ON {n.g} = o.k",
                                    " LEFT JOIN names o ON {n.g} = o.k",
                                    " WHERE EXISTS (SELECT 1 FROM names o WHERE {n.g} = o.k)",
                                    " RIGHT JOIN names o ON {a.g} = o.id",
                                    " FULL JOIN names o ON {n.g} = o.id");
            assertThat(fast.query(query.replaceAll("[{}]", "")).stream()
                            .sorted()
                            .toList())
                    .as(query)
                    .isEqualTo(plain.query(query.replaceAll("\\{(.*)}", "nullif(coalesce($1, -1), -1)")).stream()
                            .sorted()
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") PARTITIONED BY (p)",
                ") WITH ('file.format' = 'orc')",
                ") WITH ('metadata.stats-mode' = 'none')",
                ") WITH ('deletion-vectors.enabled' = 'true')",
                ", PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '2', 'write-only' = 'true')",
                ", PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')"
            })
    void extremesFollowEachChangeOfATable(String definition) throws SQLException {
        List<String> changes = List.of(
                "CREATE TABLE changing (id INT, p VARCHAR, b BIGINT, m DECIMAL(9, 2), x DOUBLE, s VARCHAR, d DATE, ts TIMESTAMP"
                        + definition,
                "INSERT INTO changing SELECT id, 'é' || coalesce(g, 9), b, m, x, s, d, ts FROM spans",
                "INSERT INTO changing (id, p, m) VALUES (0, 'a', -99.99), (500, 'z', NULL)",
                "DELETE FROM changing WHERE id IN (0, 500)",
                "ALTER TABLE changing ADD COLUMN added INT",
                "ALTER TABLE changing MODIFY m DECIMAL(9, 0)");
        String all =
                "SELECT count(*), min(id), max(id), min(b), max(b), min(m), max(m), min(d), max(d), min(ts), max(ts) FROM changing";
        try (PreparedStatement kept = prepareAfter(changes.get(0), all)) {
            for (String change : changes) {
                if (!change.startsWith("CREATE")) {
                    fast.execute(change);
                }
                assertThat(Skiff.rows(kept.executeQuery())).as(change).isEqualTo(plain.query(all));
                for (String column : List.of("p", "x", "s", change.contains("added") ? "added" : "id")) {
                    String query = "SELECT min(%s), max(%<s) FROM changing".formatted(column);
                    assertThat(fast.query(query)).as(change + ": " + query).isEqualTo(plain.query(query));
                }
            }
        } finally {
            fast.execute("DROP TABLE changing");
        }
    }

    private static PreparedStatement prepareAfter(String statement, String query) throws SQLException {
        fast.execute(statement);
        return fast.connection().prepareStatement(query);
    }

    @Test
    void extremesOfAWholeTableOpenNoFile() throws SQLException {
        assertThat(fast.query("EXPLAIN ANALYZE SELECT min(id), max(ts), count(*) FROM facts"))
                .last()
                .asString()
                .contains("files opened=0");
    }

    /** Some plans must show the sign of the rewrite. */
    private static void compare(int rounds, String sign, Supplier<String> queries) throws SQLException {
        int rewritten = 0;
        for (int round = 0; round < rounds; round++) {
            String query = queries.get();
            List<String> expected = plain.query(query).stream().sorted().toList();
            for (Skiff skiff : round % 2 == 0 ? List.of(fast, cramped) : List.of(fast)) {
                assertThat(skiff.query(query).stream().sorted().toList())
                        .as(query)
                        .isEqualTo(expected);
            }
            rewritten += Pattern.compile(sign)
                            .matcher(String.join("\n", fast.query("EXPLAIN " + query)))
                            .find()
                    ? 1
                    : 0;
        }
        assertThat(rewritten).isGreaterThan(rounds / 10);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
