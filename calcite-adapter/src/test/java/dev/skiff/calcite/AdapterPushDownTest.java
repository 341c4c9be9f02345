package dev.skiff.calcite;

import static dev.skiff.calcite.Lake.explain;
import static dev.skiff.calcite.Lake.query;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the rules push into a scan, and that it changes no answer. */
class AdapterPushDownTest extends OnLake {
    private static final String KEYED =
            "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, g INT, v STRING) WITH ('bucket' = '1')";

    private static final Map<String, List<String>> BOUNDS = Map.of(
            "i", List.of("0", "2", "2.5", "-1", "3000000000", "1E0"),
            "y", List.of("1", "300"),
            "d", List.of("1.5", "1.505", "2"),
            "f", List.of("0E0", "1.1", "CAST(1.1 AS REAL)"),
            "x", List.of("0E0", "1.1", "-0E0", "CAST('NaN' AS DOUBLE)"),
            "s", List.of("'a'", "'a '", "''", "'～'", "'😀'", "'中'"),
            "c", List.of("'a'", "'a  '"),
            "dt", List.of("DATE '2020-01-01'", "'1969-12-31'", "TIMESTAMP '2020-01-01 00:00:01'"),
            "ts",
                    List.of(
                            "TIMESTAMP '2020-01-01 00:00:00.5'",
                            "DATE '2020-01-01'",
                            "TIMESTAMP '1969-12-31 23:59:59.999'"),
            "tm", List.of("TIME '01:02:03'", "TIME '01:02:03.5'"));

    @Test
    void explainShowsFiltersColumnsAndLimitsInEachRead() throws SQLException {
        lake.driver(
                KEYED,
                "INSERT INTO t VALUES (1, 1, 'old'), (2, 1, 'b'), (3, 2, 'c')",
                "INSERT INTO t VALUES (1, 1, 'new')",
                "CREATE TABLE log (p INT, v STRING) PARTITIONED BY (p)",
                "INSERT INTO log VALUES (1, 'a'), (2, 'b'), (2, 'c')");
        assertThat(explain(calcite, "SELECT v FROM t WHERE g = 1 LIMIT 5"))
                .isEqualToIgnoringNewLines(
                        "SkiffScan(table=[[lake, t]], columns=[[v]], filters=[[=($1, 1)]], limit=[5], read=[merge, files=2/2])");
        assertThat(explain(calcite, "SELECT v FROM log WHERE p = 2 AND upper(v) = 'B'"))
                .contains("UPPER", "columns=[[v]], filters=[[=($0, 2)]], read=[raw, files=1/2");
        assertThat(explain(calcite, "SELECT count(*) FROM log")).contains("columns=[[]]");
        assertThat(explain(calcite, "SELECT v FROM t WHERE id = 3")).contains("files=1/2");
        assertThat(query(calcite, "SELECT id FROM t WHERE v = 'old'")).isEmpty();
        for (String sql : List.of(
                "SELECT v FROM t LIMIT 1 OFFSET 1",
                "SELECT v FROM (SELECT * FROM t LIMIT 2) AS u WHERE id > 1",
                "SELECT v FROM t ORDER BY id DESC LIMIT 1",
                "SELECT count(*) FROM t WHERE upper(v) <> 'B' AND id > 0",
                "SELECT count(*) FROM log, t",
                "SELECT g, max(v) FROM t WHERE id > 0 GROUP BY ROLLUP (g)",
                "SELECT t.v, log.v FROM t LEFT JOIN log ON t.id = log.p AND log.v > 'a' WHERE t.id < 3")) {
            assertThat(query(calcite, sql)).as(sql).containsExactlyInAnyOrderElementsOf(lake.driver(sql));
        }
    }

    @Test
    void thePlannerKnowsKeysAndRowCounts() throws SQLException {
        lake.driver(KEYED, "INSERT INTO t VALUES (1, 1, 'a'), (2, 1, 'a'), (3, 2, 'c')");
        assertThat(explain(calcite, "SELECT DISTINCT id, g FROM t")).doesNotContain("Aggregate");
        assertThat(query(calcite, "SELECT DISTINCT g FROM t WHERE id > 0")).containsExactlyInAnyOrder("1", "2");
        assertThat(query(calcite, "EXPLAIN PLAN INCLUDING ALL ATTRIBUTES FOR SELECT * FROM t")
                        .get(0))
                .contains("rowcount = 3.0");
    }

    @Test
    void aPushedFilterGivesCalcitesAnswer() throws SQLException {
        createMixed();
        List<String> conditions = new ArrayList<>(List.of(
                "b",
                "NOT b",
                "b IS TRUE",
                "b IS NOT TRUE",
                "b = FALSE",
                "s IS NULL",
                "x IS NOT NULL",
                "s LIKE 'a%'",
                "s NOT LIKE 'a%'",
                "s LIKE '_'",
                "s LIKE '中%'",
                "i IN (1, 2, NULL)",
                "i NOT IN (1, NULL)",
                "i NOT IN (1, 2)",
                "x BETWEEN -1 AND 2",
                "x NOT BETWEEN -1 AND 1",
                "NOT (x > 1 OR i = 2)",
                "2 > i",
                "s IN ('a', 'ab', '中')",
                "CAST(d AS INTEGER) = 1",
                "CAST(s AS VARCHAR(1)) = 'a'",
                "CAST(ts AS TIMESTAMP(0)) = TIMESTAMP '2020-01-01 00:00:00'"));
        new TreeMap<>(BOUNDS)
                .forEach((column, bounds) -> bounds.forEach(bound -> Stream.of("=", "<>", "<", ">=")
                        .forEach(operator -> conditions.add(column + " " + operator + " " + bound))));
        List<String> differing = new ArrayList<>();
        for (int from = 0; from < conditions.size(); from += 20) {
            List<String> some = conditions.subList(from, Math.min(conditions.size(), from + 20));
            List<String> pushed = matches(some, "t");
            // No filter passes a limit.
            List<String> plain = matches(some, "(SELECT * FROM t LIMIT 100)");
            Stream.concat(pushed.stream(), plain.stream())
                    .filter(match -> pushed.contains(match) != plain.contains(match))
                    .forEach(match -> differing.add(some.get(Integer.parseInt(match.split("\\|")[0])) + ": " + match));
            assertThat(plain).isNotEmpty();
        }
        assertThat(differing).isEmpty();
        assertThat(explain(
                        calcite,
                        "SELECT id FROM t WHERE x > 1 AND s = '中' AND d < 2 AND ts > DATE '2020-01-01' AND y = 1"))
                .startsWith("SkiffScan");
    }

    @Test
    void parametersAreComparedAsCalciteWouldCompareThem() throws SQLException {
        createMixed();
        Map<String, List<Object>> values = Map.of(
                "i = ?", List.of(2, 2L),
                "d >= ?", List.of(new BigDecimal("1.505"), new BigDecimal("1.5"), new BigDecimal("1E+1")),
                "s = ?", List.of("中", "a "),
                "s > ?", List.of("～"),
                "x <> ?", List.of(Double.NaN),
                "dt < ?", List.of(java.sql.Date.valueOf("2020-01-01")),
                "ts >= ?", List.of(java.sql.Timestamp.valueOf("2020-01-01 00:00:00.5")));
        for (Map.Entry<String, List<Object>> test : values.entrySet()) {
            for (Object value : test.getValue()) {
                assertThat(query(calcite, "SELECT id FROM t WHERE " + test.getKey(), value))
                        .as("%s with %s", test.getKey(), value)
                        .isEqualTo(query(
                                calcite, "SELECT id FROM (SELECT * FROM t LIMIT 100) WHERE " + test.getKey(), value));
            }
        }
        assertThat(query(calcite, "SELECT id FROM t WHERE i = ? OR s = ?", null, "中"))
                .containsExactly("5");
        try (Statement statement = calcite.createStatement()) {
            assertThat(Lake.lines(statement.executeQuery("EXPLAIN PLAN FOR SELECT id FROM t WHERE i = ?"))
                            .get(0))
                    .startsWith("SkiffScan")
                    .contains("?0");
        }
    }

    private List<String> matches(List<String> conditions, String table) throws SQLException {
        return query(
                calcite,
                IntStream.range(0, conditions.size())
                        .mapToObj(i -> "SELECT " + i + ", id FROM " + table + " WHERE " + conditions.get(i))
                        .collect(Collectors.joining(" UNION ALL ")));
    }

    private void createMixed() {
        lake.driver(
                "CREATE TABLE t (id INT, b BOOLEAN, i INT, y TINYINT, d DECIMAL(5, 2), f FLOAT, x DOUBLE, s STRING, c CHAR(3), dt DATE, ts TIMESTAMP(6), tm TIME(3))",
                """
                INSERT INTO t VALUES
                (1, TRUE, 1, 1, 1.5, 1.1, 1.1, 'a', 'a', '2020-01-01', '2020-01-01 00:00:00.5', '01:02:03'),
                (2, FALSE, 2, -1, 1.51, 'NaN', 'NaN', 'a ', 'ab', '1969-12-31', '1969-12-31 23:59:59.999', '01:02:03.5'),
                (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                (4, TRUE, 3, 127, 2, '-0.0', '-0.0', '😀', '', '2020-01-02', '2020-01-01 00:00:00', '00:00:00'),
                (5, TRUE, 0, 0, 0, 0, 0, '中', 'b', '2020-01-02', '2021-01-01 00:00:00', '23:00:00'),
                (6, TRUE, -1, 0, -2, 'Infinity', '-Infinity', '～', 'b', '2020-01-02', '2021-01-01 00:00:00', '23:00:00')
                """);
    }
}
