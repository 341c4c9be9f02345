package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the planner tells a window of the rows and columns that are needed changes no result. */
class LargeWindowsTest {
    private static final List<String> QUERIES = List.of(
            "SELECT id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY s ORDER BY n DESC, id) = 1",
            "SELECT id, s FROM t QUALIFY 3 > RANK() OVER (PARTITION BY s, c ORDER BY n NULLS FIRST)",
            "SELECT id FROM t QUALIFY DENSE_RANK() OVER (PARTITION BY c ORDER BY s DESC) BETWEEN 2 AND 3",
            "SELECT DISTINCT ON (s) s, id FROM t ORDER BY s, n, id",
            "SELECT id, COUNT(*) OVER w FROM t WINDOW w AS (PARTITION BY s ORDER BY n) QUALIFY RANK() OVER w <= 2",
            "SELECT id, LAG(s) OVER (PARTITION BY s ORDER BY id), LEAD(c) OVER (PARTITION BY n % 5 ORDER BY id) FROM t",
            "SELECT id, SUM(n) OVER (PARTITION BY s ORDER BY id), MAX(id) OVER (PARTITION BY s, n ORDER BY n) FROM t");

    @TempDir
    Path warehouse;

    @Test
    void agreesWithThePlainSort() throws SQLException {
        try (Skiff fast = Skiff.open(warehouse, "batchSize=16");
                Skiff plain = Skiff.open(warehouse, "disable=all")) {
            fast.execute("CREATE TABLE t (id BIGINT, s STRING, c CHAR(3), n BIGINT)");
            fast.execute(
                    "INSERT INTO t SELECT i, NULLIF('é' || CAST(i * 7 % 53 AS STRING), 'é4'), CAST(i % 3 AS STRING),"
                            + " NULLIF(i * 11 % 17, 5) FROM generate_series(1, 900) g(i)");
            for (String query : QUERIES) {
                assertThat(Skiff.query(fast.connection(), query))
                        .as(query)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(Skiff.query(plain.connection(), query));
            }
            for (String query : QUERIES.subList(0, 4)) {
                assertThat(Skiff.query(fast.connection(), "EXPLAIN " + query).toString())
                        .contains("top=");
            }
        }
    }
}
