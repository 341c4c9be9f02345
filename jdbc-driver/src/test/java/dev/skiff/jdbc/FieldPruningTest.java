package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan decodes only the fields of a ROW that the query looks at, and the answers are those of a scan that decodes all. */
class FieldPruningTest {
    private static final List<String> QUERIES = List.of(
            "SELECT id, r.a FROM t",
            "SELECT r.inner_row.y, r.a FROM t WHERE r.inner_row.x % 3 = 0",
            "SELECT r, r.a FROM t WHERE id < 9",
            "SELECT r.added, r.a IS NULL FROM t",
            "SELECT r.added FROM t",
            "SELECT r IS NULL, r.inner_row IS NULL, r.a FROM t",
            "SELECT s.x FROM (SELECT r.inner_row AS s FROM t ORDER BY id LIMIT 50) u",
            "SELECT r.inner_row, COUNT(r.a) FROM t GROUP BY 1",
            "SELECT DISTINCT r FROM (SELECT r FROM t) u WHERE r.a < 5",
            "SELECT id, i.price FROM t, UNNEST(items) AS u(i)",
            "SELECT id, COUNT(*) FROM t, UNNEST(items) AS u(i) GROUP BY id",
            "SELECT i.price, items[1].label FROM t, UNNEST(items) AS u(i)",
            "SELECT a.r.a, b.r.inner_row.y FROM t a JOIN t b ON a.r.inner_row.x = b.id",
            "SELECT id FROM t o WHERE EXISTS (SELECT 1 FROM t WHERE t.r.a = o.r.inner_row.x + 1)",
            "SELECT (SELECT o.r.inner_row.y FROM t WHERE t.r.a > o.r.a ORDER BY id LIMIT 1) FROM t o WHERE id < 5",
            "WITH w AS (SELECT id, r FROM t WHERE r.a > 1) SELECT a.r.a, b.r.inner_row.y FROM w a JOIN w b USING (id)",
            "SELECT v.a FROM (SELECT r AS v FROM t UNION SELECT r FROM t) u",
            "SELECT r.a, LAG(r.inner_row) OVER (ORDER BY id, r.a) FROM t");

    @TempDir
    private Path warehouse;

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") WITH ('file.format' = 'parquet')",
                ") WITH ('file.format' = 'orc')",
                ") WITH ('file.format' = 'avro')",
                ", PRIMARY KEY (id)) WITH ('bucket' = '1')",
                ", PRIMARY KEY (id)) WITH ('bucket' = '1', 'merge-engine' = 'partial-update')"
            })
    void answersAreThoseOfAWholeRead(String ending) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                Skiff plain = Skiff.open(warehouse, "disable=field_pruning")) {
            fill(skiff, ending, 200);
            skiff.execute(
                    "ALTER TABLE t ADD COLUMN r.added INT",
                    "INSERT INTO t (id, r) VALUES (3, ROW(30, 'new', ROW(1, 'y'), 7)), (1000, NULL)",
                    "UPDATE t SET items = NULL WHERE r.a = 8 AND " + !ending.contains("partial"));
            for (String query : QUERIES) {
                assertThat(skiff.query(query))
                        .as(query)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(plain.query(query));
            }
        }
    }

    @Test
    void theOtherFieldsAreNotRead() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            fill(skiff, ")", 40_000);
            assertThat(bytesRead(skiff, "SELECT MAX(r.note) FROM t")).isGreaterThan(1_000_000);
            for (String query :
                    List.of("SELECT SUM(r.a) FROM t", "SELECT SUM(i.price) FROM t, UNNEST(items) AS u(i)")) {
                assertThat(bytesRead(skiff, query)).as(query).isLessThan(100_000);
            }
        }
    }

    private static long bytesRead(Skiff skiff, String query) throws SQLException {
        Matcher read = Pattern.compile("bytes read=(\\d+) (k?)B")
                .matcher(String.join("\n", skiff.query("EXPLAIN ANALYZE " + query)));
        assertThat(read.find()).isTrue();
        return Long.parseLong(read.group(1)) * (read.group(2).isEmpty() ? 1 : 1000);
    }

    private static void fill(Skiff skiff, String ending, int rows) throws SQLException {
        skiff.execute(
                "CREATE TABLE t (id BIGINT, r ROW<a BIGINT, note STRING, inner_row ROW<x BIGINT, y STRING>>,"
                        + " items ARRAY<ROW<label STRING, price BIGINT>>" + ending,
                "INSERT INTO t SELECT i, CASE WHEN i % 7 > 0 THEN ROW(NULLIF(i % 11, 4), sha256('' || i),"
                        + " CASE WHEN i % 5 > 0 THEN ROW(i % 13, 'y' || i % 3) END) END,"
                        + " CASE WHEN i % 4 > 0 THEN ARRAY[ROW(sha256('-' || i), i % 9), NULL] END FROM range(" + rows
                        + ") n(i)");
    }
}
