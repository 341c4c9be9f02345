package dev.skiff.calcite;

import static dev.skiff.calcite.Lake.explain;
import static dev.skiff.calcite.Lake.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.skiff.storage.task.Engine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelRunner;
import org.junit.jupiter.api.Test;

/** A schema's operands, and its life in a connection that never closes it. */
class AdapterMountTest extends OnLake {
    private static final String MANY_ROWS = "CREATE TABLE t AS SELECT * FROM generate_series(1, 20000) AS s (id)";

    @Test
    void tablesAndColumnsMadeLaterAppear() throws SQLException {
        assertThat(tableNames()).isEmpty();
        lake.driver("CREATE TABLE t (id INT, v INT)", "INSERT INTO t VALUES (1, 2)");
        assertThat(tableNames()).containsExactly("t");
        try (PreparedStatement prepared = calcite.prepareStatement("SELECT v FROM t")) {
            assertThat(Lake.lines(prepared.executeQuery())).containsExactly("2");
            lake.driver("ALTER TABLE t ADD COLUMN w INT", "INSERT INTO t VALUES (3, 4, 5)");
            assertThat(Lake.lines(prepared.executeQuery())).containsExactlyInAnyOrder("2", "4");
            lake.driver("ALTER TABLE t DROP COLUMN v");
            assertThatThrownBy(prepared::executeQuery).hasMessageContaining("prepare it again");
        }
        assertThat(query(calcite, "SELECT * FROM t")).containsExactlyInAnyOrder("1|null", "3|5");
        lake.driver("DROP TABLE t");
        assertThat(tableNames()).isEmpty();
    }

    @Test
    void aQuerySeesOneSnapshotOfATable() throws SQLException {
        lake.driver("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (7)");
        Lake.addSource(calcite, "meanwhile", () -> lake.driver("INSERT INTO t VALUES (8)"));
        assertThat(
                        query(
                                calcite,
                                "SELECT id FROM t UNION ALL SELECT x FROM other.meanwhile UNION ALL SELECT id FROM t WHERE id > 0"))
                .containsExactly("7", "1", "7");
        assertThat(query(calcite, "SELECT id FROM t")).contains("8");
    }

    @Test
    void nothingOutlivesAResultThatEndsEarly() throws Exception {
        Set<Thread> before = skiffThreads();
        lake.driver(MANY_ROWS);
        for (String sql : List.of(
                "SELECT id FROM t",
                "SELECT id FROM t WHERE mod(id, 2) = 0 LIMIT 1",
                "SELECT id FROM t UNION ALL SELECT id FROM t",
                "SELECT a.id FROM t AS a JOIN t AS b ON a.id = b.id + 1",
                "SELECT a.id FROM t AS a LEFT JOIN (SELECT * FROM t LIMIT 3) AS b ON a.id < b.id")) {
            try (Statement statement = calcite.createStatement()) {
                assertThat(statement.executeQuery(sql).next()).isTrue();
            }
            assertEnded(before, sql);
        }
        for (String sql : List.of(
                "SELECT 1 / (id - 1) FROM t",
                "SELECT sum(1 / (id - 9)) FROM t",
                "SELECT 1 / (id - 9) AS q FROM t ORDER BY q")) {
            assertThatThrownBy(() -> query(calcite, sql)).hasStackTraceContaining("by zero");
            assertEnded(before, sql);
        }
    }

    @Test
    void aScanThatCalciteDropsIsClosedWhenCollected() throws Exception {
        lake.driver(MANY_ROWS);
        assertThatThrownBy(() -> {
                    try (Statement statement = calcite.createStatement()) {
                        statement.executeQuery("SELECT id FROM t WHERE 1 / (id - 1) = 5");
                    }
                })
                .hasStackTraceContaining("by zero");
        boolean unused = false;
        for (int attempt = 0; attempt < 200 && !unused; attempt++) {
            System.gc();
            Thread.sleep(50);
            unused = isEngineUnused();
        }
        assertThat(unused).isTrue();
    }

    @Test
    void aCancelledStatementStopsAndCommitsNothing() throws SQLException {
        lake.driver(MANY_ROWS);
        for (String sql : List.of(
                "SELECT count(*) FROM (SELECT x FROM other.cancel UNION ALL SELECT id FROM t)",
                "INSERT INTO t SELECT x FROM other.cancel")) {
            try (Statement statement = calcite.createStatement()) {
                Lake.addSource(calcite, "cancel", statement::cancel);
                assertThatThrownBy(() -> statement.execute(sql)).hasMessageContaining("cancelled");
            }
        }
        assertThat(lake.snapshots("t")).isEqualTo(1);
    }

    @Test
    void operandsAreFollowedOrRefusedAndSecretsAreNotShown() throws SQLException {
        lake.driver("CREATE DATABASE shop", "CREATE TABLE shop.t (id INT)");
        Connection shop = lake.connect("", Map.of("database", "SHOP", "s3.secret-key", "hush", "threads", 1));
        assertThat(explain(shop, "SELECT * FROM t")).contains("SkiffScan").doesNotContain("hush");
        Map<Map<String, Object>, String> refused = Map.of(
                Map.of("database", "shap"), "did you mean 'shop'",
                Map.of("warehouse", ""), "needs the operand 'warehouse'",
                Map.of("warehouse", "s3://key:hush@bucket/lake"), "s3.secret-key",
                Map.of("thread", "hush"), "did you mean 'threads'",
                Map.of("s3", Map.of("secret-key", "hush")), "must be a string",
                Map.of("token", "hush"), "token is not supported");
        refused.forEach((operands, reason) -> assertThatThrownBy(() -> lake.connect("", operands))
                .hasStackTraceContaining(reason)
                .satisfies(error ->
                        assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("hush")));
    }

    @Test
    void aPlanMadeWithFrameworksRuns() throws Exception {
        lake.driver("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1), (2), (3)");
        SchemaPlus schema = calcite.unwrap(CalciteConnection.class)
                .getRootSchema()
                .subSchemas()
                .get("lake");
        FrameworkConfig config =
                Frameworks.newConfigBuilder().defaultSchema(schema).build();
        RelBuilder builder = RelBuilder.create(config).scan("t");
        RelNode plan = builder.filter(builder.greaterThan(builder.field("id"), builder.literal(1)))
                .build();
        try (PreparedStatement statement = calcite.unwrap(RelRunner.class).prepareStatement(plan)) {
            assertThat(Lake.lines(statement.executeQuery())).containsExactly("2", "3");
        }
    }

    private List<String> tableNames() throws SQLException {
        return Lake.lines(calcite.getMetaData().getTables(null, "lake", "%", null)).stream()
                .map(row -> row.split("\\|")[2])
                .toList();
    }

    private static void assertEnded(Set<Thread> before, String sql) throws InterruptedException {
        assertThat(isEngineUnused()).as(sql).isTrue();
        for (Thread thread : skiffThreads()) {
            if (!before.contains(thread)) {
                thread.join(10_000);
                assertThat(thread.isAlive()).as(sql).isFalse();
            }
        }
    }

    private static boolean isEngineUnused() {
        Engine.acquire();
        return Engine.release();
    }

    private static Set<Thread> skiffThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("skiff"))
                .collect(Collectors.toSet());
    }
}
