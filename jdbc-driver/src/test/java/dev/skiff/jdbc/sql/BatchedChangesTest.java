package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch of UPDATEs or DELETEs shares its writes where it can, and still does what its statements do in turn. */
class BatchedChangesTest {
    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", ""})
    void givesTheCountsAndRowsOfItsStatementsInTurn(String key) throws SQLException {
        Random random = new Random(1);
        try (Skiff skiff = Skiff.open(warehouse)) {
            for (String table : List.of("batched", "single")) {
                skiff.execute("CREATE TABLE " + table + " (id INT " + key + ", g INT, v INT)");
                skiff.execute("INSERT INTO " + table + " SELECT range, range % 7, range % 3 FROM range(20)");
            }
            skiff.connection().setAutoCommit(key.isEmpty());
            for (String sql : List.of(
                    "UPDATE %s SET v = 2 * v + ? WHERE id = ?",
                    "UPDATE %s SET v = v + ? WHERE g = ?",
                    "UPDATE %s SET g = ? WHERE g = ?",
                    "UPDATE %1$s SET v = (SELECT max(v) FROM %1$s) + ? WHERE id = ?",
                    "UPDATE %s SET id = id + 100 WHERE v >= 0 AND g IN (?, ?)",
                    "DELETE FROM %s WHERE mod(id, 100) IN (?, ?)")) {
                try (PreparedStatement batched = skiff.connection().prepareStatement(sql.formatted("batched"));
                        PreparedStatement single = skiff.connection().prepareStatement(sql.formatted("single"))) {
                    int[] counts = new int[6];
                    for (int i = 0; i < counts.length; i++) {
                        for (int parameter = 1; parameter <= 2; parameter++) {
                            int value = random.nextInt(5);
                            batched.setInt(parameter, value);
                            single.setInt(parameter, value);
                        }
                        batched.addBatch();
                        counts[i] = single.executeUpdate();
                    }
                    assertThat(batched.executeBatch()).as(sql).isEqualTo(counts);
                }
                assertThat(skiff.query("SELECT * FROM batched ORDER BY id"))
                        .as(sql)
                        .isEqualTo(skiff.query("SELECT * FROM single ORDER BY id"));
            }
        }
    }

    @Test
    void inATransactionTheStatementsBeforeAFailureStay() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
            skiff.execute("INSERT INTO t VALUES (1, 1), (2, 2), (3, 0), (4, 4)");
            skiff.connection().setAutoCommit(false);
            try (PreparedStatement update =
                    skiff.connection().prepareStatement("UPDATE t SET v = 12 / v WHERE id = ?")) {
                for (int id = 1; id <= 4; id++) {
                    update.setInt(1, id);
                    update.addBatch();
                }
                assertThat(catchThrowableOfType(BatchUpdateException.class, update::executeBatch)
                                .getUpdateCounts())
                        .containsExactly(1, 1);
            }
            assertThat(skiff.query("SELECT v FROM t ORDER BY id")).containsExactly("12", "6", "0", "4");
        }
    }
}
