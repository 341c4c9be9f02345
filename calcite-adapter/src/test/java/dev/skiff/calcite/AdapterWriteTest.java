package dev.skiff.calcite;

import static dev.skiff.calcite.Lake.query;
import static dev.skiff.calcite.Lake.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** INSERT, UPDATE and DELETE through Calcite do what they do in the driver. */
class AdapterWriteTest extends OnLake {
    private static final List<String> CHANGES = List.of(
            "INSERT INTO @ VALUES (1, 1, 10, 'a'), (2, 1, 20, 'bb'), (3, 2, 30, NULL), (4, 2, 40, 'd')",
            "INSERT INTO @ (id, p) VALUES (1, 1), (5, 2)",
            "INSERT INTO @ VALUES (4, 2, 40, 'd')",
            "UPDATE @ SET n = n + 1, v = 'x' WHERE id = 4",
            "UPDATE @ SET id = id + 1 WHERE id > 2",
            "UPDATE @ SET p = 3 WHERE v = 'bb'",
            "UPDATE @ AS o SET n = (SELECT max(n) FROM @ AS i WHERE i.id <= o.id) WHERE id IN (SELECT id + 1 FROM @)",
            "INSERT INTO @ SELECT id + 10, p, n, v FROM @ UNION ALL SELECT 100, 1, CAST(count(*) AS INT), 'count' FROM @",
            "DELETE FROM @ AS o WHERE EXISTS (SELECT 1 FROM @ AS i WHERE i.id = o.id + 12)",
            "DELETE FROM @ WHERE id NOT IN (SELECT id FROM @ WHERE n > 7)",
            "DELETE FROM @ WHERE 1 = 0",
            "DELETE FROM @ WHERE p = 1",
            "DELETE FROM @");

    @ParameterizedTest
    @ValueSource(
            strings = {
                ") PARTITIONED BY (p)",
                ") WITH ('deletion-vectors.enabled' = 'true')",
                ", PRIMARY KEY (id, p) NOT ENFORCED) PARTITIONED BY (p) WITH ('bucket' = '2')",
                ", PRIMARY KEY (id) NOT ENFORCED) WITH ('merge-engine' = 'partial-update', 'partial-update.remove-record-on-delete' = 'true')",
                ", PRIMARY KEY (id) NOT ENFORCED) WITH ('merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum')"
            })
    void changesAgreeWithTheDrivers(String definition) throws SQLException {
        String columns = " (id INT, p INT, n INT NOT NULL DEFAULT 7, v STRING" + definition;
        lake.driver("CREATE TABLE ours" + columns, "CREATE TABLE theirs" + columns);
        Connection smallBatches = lake.connect("", Map.of("batchSize", 2));
        for (String change : CHANGES) {
            try {
                lake.driver(change.replace("@", "ours"));
            } catch (SkiffException refusal) {
                assertThatThrownBy(() -> update(smallBatches, change.replace("@", "theirs")), change)
                        .hasMessageContaining(refusal.getMessage().replace("ours", "theirs"));
                continue;
            }
            update(smallBatches, change.replace("@", "theirs"));
            assertThat(lake.driver("SELECT * FROM theirs"))
                    .as(change)
                    .containsExactlyInAnyOrderElementsOf(lake.driver("SELECT * FROM ours"))
                    .containsExactlyInAnyOrderElementsOf(query(calcite, "SELECT * FROM theirs"));
        }
    }

    @Test
    void aStatementIsOneCommitOrNone() throws SQLException {
        lake.driver("CREATE TABLE t (id INT NOT NULL, v INT)");
        Connection smallBatches = lake.connect("", Map.of("batchSize", 1));
        assertThat(update(smallBatches, "INSERT INTO t VALUES (1, 1), (1, 1), (2, NULL)"))
                .isEqualTo(3);
        assertThatThrownBy(() -> update(smallBatches, "INSERT INTO t SELECT v, id FROM t"))
                .hasMessageContaining("NOT NULL");
        assertThatThrownBy(() -> update(smallBatches, "UPDATE t SET v = 1 / (2 - id)"))
                .hasStackTraceContaining("by zero");
        assertThat(lake.snapshots("t")).isEqualTo(1);
        assertThat(update(smallBatches, "UPDATE t SET v = ? WHERE id = ?", 5, 1))
                .isEqualTo(2);
        assertThat(lake.snapshots("t")).isEqualTo(2);
        assertThat(lake.driver("SELECT * FROM t")).containsExactlyInAnyOrder("1|5", "1|5", "2|null");
    }

    @Test
    void aChangeThatAnotherWriterOvertakesRunsAgain() throws SQLException {
        lake.driver(
                "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, n INT) WITH ('bucket' = '1')",
                "INSERT INTO t VALUES (1, 0)");
        AtomicInteger runs = new AtomicInteger();
        Lake.addSource(calcite, "meanwhile", () -> {
            if (runs.incrementAndGet() == 1) {
                lake.driver("UPDATE t SET n = 100");
            }
        });
        update(
                calcite,
                "UPDATE t SET n = n + (SELECT max(x) FROM (SELECT id AS x FROM t UNION ALL SELECT x FROM other.meanwhile))");
        assertThat(lake.driver("SELECT n FROM t")).containsExactly("101");
        assertThat(runs).hasValue(2);
    }

    @Test
    void theRulesBesideAStreamingJobHold() throws Exception {
        lake.driver(
                "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, n INT) WITH ('bucket' = '1')",
                "INSERT INTO t VALUES (1, 0)");
        // A job numbers its commits by its checkpoints, and notes nothing of Skiff's in them.
        File snapshot = folder.resolve("default.db/t/snapshot/snapshot-1").toFile();
        ObjectMapper json = new ObjectMapper();
        json.writeValue(
                snapshot,
                ((ObjectNode) json.readTree(snapshot))
                        .put("commitUser", "job")
                        .put("commitIdentifier", 5)
                        .putNull("properties"));
        for (String sql : List.of("INSERT INTO t VALUES (2, 0)", "UPDATE t SET n = 1")) {
            assertThatThrownBy(() -> update(calcite, sql))
                    .rootCause()
                    .isInstanceOfSatisfying(
                            SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.IN_USE));
        }
        assertThat(update(lake.connect("", Map.of("stoppedJobs", "job")), "UPDATE t SET n = 1"))
                .isEqualTo(1);
    }

    @Test
    void rowsMoveBetweenMountedDatabases() throws SQLException {
        lake.driver("CREATE DATABASE shop", "CREATE TABLE shop.u AS SELECT 7 AS id", "CREATE TABLE t (id INT)");
        SchemaPlus root = calcite.unwrap(CalciteConnection.class).getRootSchema();
        root.add(
                "shop",
                new SkiffSchemaFactory()
                        .create(root, "shop", Map.of("warehouse", folder.toString(), "database", "shop")));
        assertThat(update(calcite, "INSERT INTO t SELECT id FROM shop.u")).isEqualTo(1);
        assertThat(update(calcite, "UPDATE shop.u SET id = id + 1 WHERE id IN (SELECT id FROM t)"))
                .isEqualTo(1);
        assertThat(lake.driver("SELECT * FROM t, shop.u")).containsExactly("7|8");
    }

    @Test
    void whatCannotBeDoneIsRefusedByName() throws SQLException {
        lake.driver("CREATE TABLE t (id INT)");
        assertThatThrownBy(() -> update(lake.connect("", Map.of("readOnly", true)), "INSERT INTO t VALUES (1)"))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> update(
                        calcite,
                        "MERGE INTO t USING (VALUES (1)) AS s (x) ON id = x WHEN NOT MATCHED THEN INSERT VALUES (x)"))
                .hasMessageContaining("MERGE is not supported");
        assertThat(lake.snapshots("t")).isZero();
    }
}
