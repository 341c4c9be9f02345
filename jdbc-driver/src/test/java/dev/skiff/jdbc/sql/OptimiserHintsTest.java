package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hints for other engines' optimisers leave a statement working, and say that they do nothing. */
class OptimiserHintsTest {
    @Test
    void eachGetsOneWarning(@TempDir Path warehouse) throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                Statement statement = skiff.connection().createStatement()) {
            skiff.execute("CREATE TABLE t AS SELECT 1 AS a");

            assertThat(Skiff.rows(statement.executeQuery("SELECT /*+ BROADCAST(t), broadcast(u) REPARTITION(3) */ a"
                            + " FROM t /*+ OPTIONS('scan.snapshot-id' = '1') */")))
                    .containsExactly("1");
            assertThat((Iterable<Throwable>) statement.getWarnings())
                    .extracting(Throwable::getMessage)
                    .containsExactly(
                            "The hint BROADCAST has no effect: Skiff follows only OPTIONS",
                            "The hint REPARTITION has no effect: Skiff follows only OPTIONS");
        }
    }
}
