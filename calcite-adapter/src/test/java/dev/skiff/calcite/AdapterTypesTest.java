package dev.skiff.calcite;

import static dev.skiff.calcite.Lake.query;
import static dev.skiff.calcite.Lake.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Types and values on their way through Calcite, which are whole or refused. */
class AdapterTypesTest extends OnLake {
    private static final String WIDE = "typeSystem=" + SkiffTypeSystem.class.getName();

    @Test
    void everyTypeIsDeclaredAndCopiedWhole() throws SQLException {
        String columns = """
                (id INT NOT NULL, b BOOLEAN, y TINYINT, h SMALLINT, l BIGINT, f FLOAT, x DOUBLE, d DECIMAL(38, 10), c CHAR(2),
                v VARCHAR(3), s STRING, bin BINARY(2), bytes BYTES, dt DATE, tm TIME(3), ts TIMESTAMP(9),
                lt TIMESTAMP(6) WITH LOCAL TIME ZONE, a ARRAY<INT NOT NULL>, m MAP<STRING, DATE>, ms MULTISET<STRING>,
                r ROW<p INT NOT NULL, q ROW<z STRING>>, ar ARRAY<ROW<p INT, q DATE>>)""";
        lake.driver("CREATE TABLE t " + columns, "CREATE TABLE u " + columns, "INSERT INTO t (id) VALUES (2)", """
                INSERT INTO t VALUES (1, TRUE, -1, 2, 3, 1.1, 2.5, 1234567890123456789012345678.0123456789, 'a', '😀😀😀', '中文',
                x'0102', x'ff', '1500-01-02', '01:02:03.456', '1960-01-01 00:00:00.5', '2020-01-01 00:00:00.25', ARRAY[1, 2],
                MAP['a', DATE '2020-01-01'], CAST(MAP['a', 2, 'b', 1] AS MULTISET<STRING>), ROW(1, ROW('z')), ARRAY[ROW(1, DATE '2020-01-01'), NULL])""");
        Connection wide = lake.connect(WIDE, Map.of());
        assertThat(query(wide, "EXPLAIN PLAN WITH TYPE FOR SELECT * FROM t")
                        .get(0)
                        .lines()
                        .map(String::strip)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(
                        "id INTEGER NOT NULL, b BOOLEAN, y TINYINT, h SMALLINT, l BIGINT, f REAL, x DOUBLE, d DECIMAL(38, 10), "
                                + "c CHAR(2), v VARCHAR(3), s VARCHAR, bin BINARY(2), bytes VARBINARY, dt DATE, tm TIME(3), ts TIMESTAMP(9), "
                                + "lt TIMESTAMP_WITH_LOCAL_TIME_ZONE(6), a INTEGER NOT NULL ARRAY, m (VARCHAR, DATE) MAP, ms VARCHAR MULTISET, "
                                + "r RECORD ( p INTEGER NOT NULL, q RECORD ( z VARCHAR)), ar RecordType:peek_no_expand(INTEGER p, DATE q) ARRAY");
        assertThat(update(wide, "INSERT INTO u SELECT * FROM t")).isEqualTo(2);
        assertThat(lake.driver("SELECT * FROM u ORDER BY id")).isEqualTo(lake.driver("SELECT * FROM t ORDER BY id"));
        for (String sql : List.of(
                "SELECT b, y, h, l, f, x, d, v, s, a, r, dt FROM t ORDER BY id",
                "SELECT r FROM t ORDER BY id",
                "SELECT t.r.p, t.r.q.z, a[2], m['a'], ar[1].q FROM t ORDER BY id")) {
            assertThat(query(wide, sql)).as(sql).isEqualTo(lake.driver(sql));
        }
        assertThat(query(wide, "SELECT tm, ts, lt, bytes, cardinality(ms) FROM t WHERE id = 1"))
                .containsExactly("01:02:03.456|1960-01-01 00:00:00.500000000|2020-01-01 00:00:00.250000|[-1]|3");
    }

    @Test
    void textIsUnicodeWhateverCalcitesCharacterSet() throws SQLException {
        lake.driver("CREATE TABLE t (id INT, v STRING)", "INSERT INTO t VALUES (1, '中文😀')");
        update(calcite, "INSERT INTO t VALUES (2, 'ж'), (3, U&'\\6587'), (4, 'plain')");
        update(calcite, "INSERT INTO t VALUES (5, ?)", "😀");
        update(calcite, "UPDATE t SET v = v || upper('ж') WHERE v LIKE '中%' OR v IN ('ж', 'none')");
        assertThat(query(calcite, "SELECT v FROM t ORDER BY id"))
                .containsExactly("中文😀Ж", "жЖ", "文", "plain", "😀")
                .isEqualTo(lake.driver("SELECT v FROM t ORDER BY id"));
        assertThat(query(calcite, "SELECT id, CASE WHEN id = 3 THEN '三' ELSE '其他' END FROM t WHERE v = '文'"))
                .containsExactly("3|三");
        assertThat(query(calcite, "SELECT id FROM t JOIN (VALUES ('plain')) AS o (w) ON v = w"))
                .containsExactly("4");
    }

    @Test
    void microsecondsAreRefusedOnlyWhereCalciteWouldHoldThem() throws SQLException {
        lake.driver(
                "CREATE TABLE t (id INT, ts TIMESTAMP(6), a ARRAY<TIMESTAMP(9)>)",
                "INSERT INTO t VALUES (1, '2020-01-01 00:00:00.123456', ARRAY[TIMESTAMP '2020-01-01 00:00:00.000000001'])");
        assertThatThrownBy(() -> query(calcite, "SELECT ts FROM t")).hasMessageContainingAll("'ts' of 't'", ".123456");
        assertThatThrownBy(() -> query(calcite, "SELECT a FROM t")).hasMessageContaining("'a' of 't'");
        for (String value : List.of("TIMESTAMP '2020-01-01 00:00:00.000001'", "'2020-01-01 00:00:00.000001'")) {
            assertThatThrownBy(() -> update(calcite, "UPDATE t SET ts = " + value))
                    .hasMessageContaining("to milliseconds");
        }
        assertThat(query(calcite, "SELECT count(*) FROM t WHERE ts > TIMESTAMP '2020-01-01 00:00:00.123'"))
                .containsExactly("1");
        assertThat(update(calcite, "UPDATE t SET id = 2 WHERE id IN (SELECT id FROM t)"))
                .isEqualTo(1);
        assertThat(lake.driver("SELECT * FROM t"))
                .containsExactly("2|2020-01-01T00:00:00.123456|[2020-01-01T00:00:00.000000001]");
    }

    @Test
    void longDecimalsNeedTheTypeSystem() throws SQLException {
        lake.driver(
                "CREATE TABLE t (id INT, d DECIMAL(38, 18), tiny DECIMAL(38, 25))",
                "INSERT INTO t VALUES (1, 1.000000000000000001, 0.5), (2, 100, 0.0000000000000000000000001)");
        assertThat(query(calcite, "SELECT d FROM t WHERE id = 1")).containsExactly("1.000000000000000001");
        Connection wide = lake.connect(WIDE, Map.of());
        for (String sql :
                List.of("SELECT d FROM t", "SELECT tiny FROM t", "SELECT id FROM t WHERE d < 10.5 AND id = 1")) {
            assertThatThrownBy(() -> query(calcite, sql)).hasStackTraceContaining(WIDE);
            assertThat(query(wide, sql)).isEqualTo(lake.driver(sql));
        }
        assertThatThrownBy(() -> update(calcite, "UPDATE t SET tiny = '0.0000000000000000000000002'"))
                .hasMessageContaining(WIDE);
    }

    @Test
    void aParameterIsNotCutToTheLengthOfItsColumn() throws SQLException {
        lake.driver("CREATE TABLE t (v VARCHAR(3))", "INSERT INTO t VALUES ('abc'), ('😀😀😀')");
        assertThat(update(calcite, "DELETE FROM t WHERE v = ? OR v IN (?, 'x')", "abcd", "abce"))
                .isZero();
        assertThat(query(calcite, "SELECT v FROM t WHERE ? = t.v", "😀😀😀")).containsExactly("😀😀😀");
        assertThat(query(calcite, "SELECT v FROM t WHERE v LIKE ?", "%a%b%c")).containsExactly("abc");
    }

    @Test
    void assignedValuesAreCheckedAndRoundedAsInTheDriver() throws SQLException {
        lake.driver(
                "CREATE TABLE t (v VARCHAR(3), n VARCHAR(3) NOT NULL DEFAULT '', c CHAR(2), b VARBINARY(1), a ARRAY<VARCHAR(2)>, d DECIMAL(5, 2), s STRING)",
                "INSERT INTO t (c, d, s) VALUES ('a', 1, 'long text')");
        for (String sql : List.of(
                "INSERT INTO t (v) VALUES ('abcd')",
                "INSERT INTO t (v) VALUES ('a'), (upper('abcd')), (NULL)",
                "INSERT INTO t (v) VALUES ('中文中文')",
                "INSERT INTO t (v) SELECT s FROM t",
                "INSERT INTO t (n) SELECT s FROM t",
                "INSERT INTO t (n) VALUES ('a'), ((SELECT max(s) FROM t))",
                "INSERT INTO t (b) VALUES (x'0102')",
                "UPDATE t SET c = 'abc' WHERE c = 'a'",
                "UPDATE t SET n = s",
                "UPDATE t SET a = ARRAY['abc']")) {
            assertThatThrownBy(() -> update(calcite, sql), sql).hasMessageContaining("too long");
        }
        assertThatThrownBy(() -> update(calcite, "INSERT INTO t (v) VALUES (?)", "abcd"))
                .hasMessageContaining("too long");
        assertThatThrownBy(() -> update(calcite, "UPDATE t SET v = ?", "abcd")).hasMessageContaining("too long");
        update(calcite, "UPDATE t SET d = d + 0.005, v = CAST(s AS VARCHAR(3))");
        update(calcite, "INSERT INTO t (d) VALUES (1.239), (2)");
        update(calcite, "INSERT INTO t (d) VALUES (?)", new BigDecimal("3.339"));
        update(
                calcite,
                "INSERT INTO t (d, v, c) SELECT 4, CAST(v AS VARCHAR(1)), NULL FROM t WHERE v IS NOT NULL ORDER BY d");
        assertThat(lake.driver("SELECT d, v FROM t ORDER BY d"))
                .containsExactly("1.01|lon", "1.24|null", "2.00|null", "3.34|null", "4.00|l");
    }
}
