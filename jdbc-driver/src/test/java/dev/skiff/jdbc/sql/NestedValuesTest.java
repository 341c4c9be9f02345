package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the scripts cannot show of arrays, maps and rows: parameters, and keys that spill. */
class NestedValuesTest {
    @TempDir
    Path warehouse;

    @Test
    void stringParametersAreReadAsJson() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute(
                    "CREATE TABLE t (a ARRAY<INT>, m MAP<STRING, INT>)",
                    "INSERT INTO t VALUES ([1], MAP['a', 1, 'b', 2])");
            try (PreparedStatement update = skiff.connection().prepareStatement("UPDATE t SET a = ? WHERE m = ?")) {
                update.setString(1, "[2, 3]");
                update.setString(2, "{\"b\": 2, \"a\": 1}");
                assertThat(update.executeUpdate()).isOne();

                update.setString(1, "[2, \"three\"]");
                assertThatThrownBy(update::executeUpdate).hasMessageContaining("three");
            }
            assertThat(skiff.query("SELECT to_json(a) FROM t")).containsExactly("[2,3]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory=256kb&batchSize=100", "disable=all"})
    void equalMapsAreOneKey(String settings) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, settings)) {
            skiff.execute("CREATE TABLE t AS SELECT n, CASE WHEN n < 5000 THEN MAP['a', n, 'b', 0]"
                    + " ELSE MAP['b', 0, 'a', n - 5000] END AS m FROM range(10000) r (n)");

            assertThat(skiff.query("""
    SELECT (SELECT count(*) FROM (SELECT m FROM t GROUP BY m HAVING count(*) = 2)),
      (SELECT count(DISTINCT ARRAY[m]) FROM t),
      (SELECT count(*) FROM t a JOIN t b ON a.m = b.m AND a.n < b.n),
      (SELECT count(*) FROM (SELECT m FROM t QUALIFY row_number() OVER (PARTITION BY m) = 2))
    """)).containsExactly("5000 | 5000 | 5000 | 5000");
        }
    }
}
