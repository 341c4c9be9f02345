package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.calcite.SkiffSchemaFactory;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import okhttp3.mockwebserver.MockResponse;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.predicate.CastTransform;
import org.apache.paimon.predicate.ConcatTransform;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.predicate.FieldTransform;
import org.apache.paimon.predicate.NullTransform;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.predicate.Transform;
import org.apache.paimon.predicate.UpperTransform;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Row filters and column masks on each way that SQL has to a table, under Paimon's REST server. */
class QueryAuthTest {
    private static final Identifier T = Identifier.create("default", "t");
    private static final FieldRef NAME = new FieldRef(1, "name", DataTypes.STRING());
    private static final FieldRef N = new FieldRef(2, "n", DataTypes.INT());
    private static final PredicateBuilder WHERE = new PredicateBuilder(RowType.builder()
            .field("id", DataTypes.INT())
            .field("name", DataTypes.STRING())
            .field("n", DataTypes.INT())
            .field("p", DataTypes.STRING())
            .build());
    private static final List<String> SHOWN = List.of("2 | BOB | 5 | a", "3 | CY | 5 | b");

    /** What shows true rows or files, or changes hidden ones. In this order they all work for a user without rules. */
    private static final List<String> FOR_THOSE_WHO_SEE_ALL = List.of(
            "SELECT * FROM t$files",
            "SELECT * FROM t$manifests",
            "SELECT * FROM t$buckets",
            "SELECT * FROM t$partitions",
            "SELECT * FROM t$snapshots",
            "SELECT * FROM t$tags",
            "SELECT * FROM t$branch_early$files",
            "SHOW PARTITIONS t",
            "SELECT _shard FROM t",
            "SELECT id FROM t VERSION AS OF 1 WHERE _shard < 512",
            "SELECT * FROM t /*+ OPTIONS('scan.partitions' = 'max_pt()') */",
            "SELECT * FROM t /*+ OPTIONS('scan.bucket' = '0') */",
            "UPDATE t SET n = n + 1",
            "DELETE FROM t WHERE name = 'ann'",
            "DELETE FROM t WHERE p = 'b'",
            "DELETE FROM t$branch_early",
            "MERGE INTO t USING (SELECT 2 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE",
            "INSERT OVERWRITE t VALUES (9, 'x', 9, 'a')",
            "ALTER TABLE t DROP PARTITION (p = 'a')",
            "CALL sys.compact('default.t')",
            "CALL sys.create_branch('default.t', 'b', 'first')",
            "CALL sys.rollback_to(`table` => 'default.t', snapshot_id => 2)",
            "DELETE FROM t",
            "TRUNCATE TABLE t",
            "ALTER TABLE t RENAME COLUMN name TO other",
            "CREATE OR REPLACE TABLE t (id INT, other STRING, n INT, p STRING, PRIMARY KEY (id, p)) PARTITIONED BY (p)"
                    + " WITH ('bucket' = '1', 'query-auth.enabled' = 'true')",
            "ALTER TABLE t RESET ('query-auth.enabled')");

    @TempDir
    private Path folder;

    private RestServer server;
    private Skiff skiff;

    /** The first snapshot, its tag and its branch are from before the table was guarded. */
    @BeforeEach
    void createTable() throws Exception {
        server = new RestServer(folder.resolve("lake"));
        skiff = new Skiff(Skiff.driver().connect(server.url() + "&fileAccess=true", null));
        skiff.execute(
                "CREATE TABLE t (id INT, name STRING NOT NULL, n INT, p STRING, PRIMARY KEY (id, p)) PARTITIONED BY (p) WITH ('bucket' = '1')",
                "INSERT INTO t VALUES (1, 'ann', 5, 'a'), (2, 'bob', 0, 'a'), (3, 'cy', 5, 'b'), (4, 'secret', 0, 'c')",
                "CALL sys.create_tag('default.t', 'first')",
                "CALL sys.create_branch('default.t', 'early', 'first')",
                "ALTER TABLE t SET ('query-auth.enabled' = 'true')",
                "INSERT INTO t VALUES (1, 'ann', 0, 'a'), (2, 'bob', 5, 'a')");
        filterAndMask();
    }

    @AfterEach
    void stop() throws Exception {
        skiff.close();
        server.close();
    }

    @Test
    void mergedRowsAreFilteredAndThenMaskedBeforeTheQuerySeesThem() throws SQLException {
        assertThat(rows("SELECT * FROM t")).isEqualTo(SHOWN);
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("2");
        assertThat(rows("SELECT MIN(id), MAX(name), MAX(p) FROM t")).containsExactly("2 | CY | b");
        assertThat(rows("SELECT id FROM t LIMIT 2")).containsExactly("2", "3");
        assertThat(rows("SELECT id FROM t ORDER BY name DESC LIMIT 1")).containsExactly("3");
        assertThat(rows("SELECT id FROM t WHERE id = 1 AND p = 'a'")).isEmpty();
        assertThat(rows("SELECT name FROM t WHERE id = 2 AND p = 'a'")).containsExactly("BOB");
        assertThat(rows("SELECT id FROM t WHERE name = 'CY'")).containsExactly("3");
        assertThat(rows("SELECT id FROM t WHERE name = 'cy'")).isEmpty();
        assertThat(rows("SELECT id FROM t JOIN (VALUES ('CY'), ('bob')) AS v (name) USING (name)"))
                .containsExactly("3");
        assertThat(rows("SELECT id FROM t WHERE 10 / n > 0")).containsExactly("2", "3");
        assertThat(rows("SELECT id FROM t /*+ OPTIONS('scan.partitions' = 'p=a;p=c') */"))
                .containsExactly("2");
    }

    @Test
    void everyVersionOfTheTableIsUnderTodaysRules() throws SQLException {
        for (String early : List.of(
                "t VERSION AS OF 1",
                "t VERSION AS OF 'first'",
                "t$branch_early",
                "t /*+ OPTIONS('branch' = 'early') */",
                "t$branch_early$audit_log",
                "t$audit_log /*+ OPTIONS('incremental-between' = '0,1') */")) {
            assertThat(rows("SELECT id, name FROM " + early)).as(early).containsExactly("1 | ANN", "3 | CY");
        }
        assertThat(
                        rows(
                                "SELECT name FROM t /*+ OPTIONS('incremental-between' = '1,2', 'incremental-between-scan-mode' = 'diff') */"))
                .containsExactly("BOB");
        assertThatThrownBy(() -> rows("SELECT * FROM t /*+ OPTIONS('query-auth.enabled' = 'false') */"))
                .hasMessageContaining("query-auth.enabled");
        rules(List.of(), Map.of());
        skiff.execute("CALL sys.compact('default.t')");
        filterAndMask();
        assertThat(rows("SELECT * FROM t$ro")).isEqualTo(SHOWN);
    }

    @Test
    void copiesHoldOnlyWhatIsShown() throws Exception {
        Path file = folder.resolve("out.csv");
        skiff.execute(
                "CREATE VIEW v AS SELECT * FROM t",
                "CREATE TABLE made AS SELECT * FROM t",
                "CREATE TABLE alike LIKE t",
                "INSERT INTO alike SELECT * FROM t",
                "COPY t TO '" + file + "'");
        for (String copy : List.of("v", "made", "alike", "read_csv('" + file + "')")) {
            assertThat(rows("SELECT * FROM " + copy)).as(copy).isEqualTo(SHOWN);
        }
    }

    @Test
    void aMaskedKeyIsNeitherUniqueNorFreeOfNulls() throws SQLException {
        rules(List.of(), Map.of("id", new FieldTransform(N), "name", NullTransform.INSTANCE));
        assertThat(rows("SELECT k FROM (VALUES (7, 'a')) AS v (k, q) LEFT JOIN t ON t.id = k AND t.p = q"))
                .hasSize(1);
        assertThat(rows("SELECT id FROM t WHERE id = 5 AND name IS NULL")).hasSize(2);
        assertThat(rows("SELECT COUNT(name) FROM t")).containsExactly("0");
        rules(List.of(), Map.of("id", new FieldTransform(N), "p", text("*")));
        assertThat(rows("SELECT k FROM (VALUES (5, '*')) AS v (k, q) LEFT JOIN t ON t.id = k AND t.p = q"))
                .hasSize(2);
    }

    @Test
    void whatCannotApplyTheRulesIsOnlyForThoseWhoHaveNone() throws SQLException {
        for (String sql : FOR_THOSE_WHO_SEE_ALL) {
            assertDenied(sql);
        }
        assertDenied("ALTER TABLE t DROP PARTITION (p = 'none')");
        skiff.execute("INSERT INTO t VALUES (5, 'di', 5, 'b'), (6, 'ed', 0, 'b')");
        assertThat(rows("SELECT name FROM t")).containsExactly("BOB", "CY", "DI");
        rules(List.of(), Map.of());
        assertThat(rows("SELECT * FROM t")).hasSize(6);
        skiff.execute(FOR_THOSE_WHO_SEE_ALL.toArray(String[]::new));
    }

    @Test
    void explainAndErrorsTellNothingOfHiddenRows() throws SQLException {
        for (String explain : List.of("EXPLAIN ", "EXPLAIN ANALYZE ")) {
            assertThat(String.join("\n", skiff.query(explain + "SELECT name FROM t WHERE id > 0")))
                    .contains("read=guarded")
                    .doesNotContainPattern("files=|(opened|read)=[1-9]|rows=[^2]");
        }
        rules(List.of(), Map.of("name", NullTransform.INSTANCE, "n", new CastTransform(NAME, DataTypes.INT())));
        assertThatThrownBy(() -> rows("SELECT n FROM t WHERE id = 4"))
                .hasMessageContaining("hidden value")
                .satisfies(e -> assertThat(org.assertj.core.util.Throwables.getStackTrace(e))
                        .doesNotContain("secret"));
    }

    @Test
    void eachRunOfAScanAsksForTheColumnsThatItReads() throws SQLException {
        List<String> asked = new CopyOnWriteArrayList<>();
        server.intercept((request, paimon) -> {
            if (request.getPath().endsWith("/auth")) {
                asked.add(request.getBody().clone().readUtf8());
            }
            return paimon.call();
        });
        try (PreparedStatement query = skiff.connection().prepareStatement("SELECT name FROM t WHERE id = 3")) {
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("CY");
            assertThat(asked).containsExactly("{\"select\":[\"id\",\"name\"]}");
            rules(List.of(), Map.of());
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("cy");
            skiff.execute("ALTER TABLE t RESET ('query-auth.enabled')");
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("cy");
            skiff.execute("ALTER TABLE t SET ('query-auth.enabled' = 'true')");
            rules(List.of(), Map.of("name", NullTransform.INSTANCE));
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("NULL");
        }
        rules(List.of(), Map.of());
        server.paimonServer().addTableColumnAuth(T, List.of("id"));
        assertThat(rows("SELECT id FROM t")).hasSize(4);
        for (String sql :
                List.of("SELECT id FROM t WHERE n = 0", "SELECT * FROM t", "SELECT * FROM t$files", "DELETE FROM t")) {
            assertDenied(sql);
        }
    }

    @Test
    void anAnswerThatIsNoneShowsNothing() {
        for (MockResponse answer : List.of(
                new MockResponse(),
                new MockResponse().setBody("<html>"),
                new MockResponse().setBody("{\"filter\": \"{}\"}"),
                new MockResponse().setBody("{\"columnMasking\": {\"name\": {\"name\": \"NULL\"}}}"),
                new MockResponse().setResponseCode(404),
                new MockResponse().setResponseCode(500),
                new MockResponse().setResponseCode(501))) {
            server.intercept((request, paimon) -> request.getPath().endsWith("/auth") ? answer : paimon.call());
            assertThatThrownBy(() -> rows("SELECT * FROM t"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isNotIn("40003", "XX000"));
        }
    }

    @Test
    void aQueryTimesOutWhileItWaitsForItsRules() throws SQLException {
        CountDownLatch over = new CountDownLatch(1);
        server.intercept((request, paimon) -> {
            if (request.getPath().endsWith("/auth")) {
                over.await();
            }
            return paimon.call();
        });
        try (Statement statement = skiff.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> Skiff.rows(statement.executeQuery("SELECT * FROM t")))
                    .isInstanceOf(SQLTimeoutException.class);
        } finally {
            over.countDown();
        }
    }

    @Test
    void aStreamEndsWhenItsRulesChange() throws Exception {
        try (Skiff reader = new Skiff(Skiff.driver().connect(server.url(), null));
                Statement statement = reader.connection().createStatement()) {
            statement.setQueryTimeout(30);
            String sql = "SELECT STREAM name FROM t /*+ OPTIONS('continuous.discovery-interval' = '10 ms') */";
            ResultSet stream = statement.executeQuery(sql);
            assertThat(List.of(next(stream), next(stream))).containsExactlyInAnyOrder("BOB", "CY");
            skiff.execute("INSERT INTO t VALUES (5, 'di', 0, 'b'), (6, 'ed', 5, 'b')");
            assertThat(next(stream)).isEqualTo("ED");
            rules(List.of(), Map.of());
            Thread.sleep(1100);
            skiff.execute("INSERT INTO t VALUES (7, 'flo', 5, 'b')");
            assertThatThrownBy(stream::next).hasMessageContaining("changed the row filter");

            skiff.execute("ALTER TABLE t RESET ('query-auth.enabled')");
            ResultSet unguarded = statement.executeQuery(sql + " WHERE id >= 7");
            assertThat(next(unguarded)).isEqualTo("flo");
            skiff.execute(
                    "ALTER TABLE t SET ('query-auth.enabled' = 'true')", "INSERT INTO t VALUES (8, 'gus', 0, 'b')");
            assertThatThrownBy(unguarded::next).hasMessageContaining("query-auth.enabled");
        }
    }

    @Test
    void anExternalTableIsGuardedToo() throws Exception {
        try (Paimon paimon = new Paimon(server.paimon(), folder)) {
            paimon.create(
                    "e",
                    Schema.newBuilder()
                            .column("id", DataTypes.INT())
                            .column("name", DataTypes.STRING())
                            .options(Map.of("query-auth.enabled", "true", "path", "file:" + folder.resolve("e"))));
        }
        skiff.execute("INSERT INTO e VALUES (1, 'ann')");
        server.paimonServer().setColumnMaskingAuth(Identifier.create("default", "e"), Map.of("name", text("*")));
        assertThat(rows("SELECT * FROM e")).containsExactly("1 | *");
    }

    @Test
    void theFolderByItselfShowsNoRows() throws SQLException {
        try (Skiff direct = Skiff.open(folder.resolve("lake"))) {
            assertThatThrownBy(() -> direct.query("SELECT * FROM t")).hasMessageContaining("metastore=rest");
        }
    }

    @Test
    void theShellDrawsNoFiles() throws Exception {
        JavaProcess shell = Skiff.shell(".layout t", server.url());
        assertThat(shell.out()).isEmpty();
        assertThat(shell.err()).contains("$files", "query-auth.enabled").doesNotContain(RestServer.TOKEN);
    }

    @Test
    void calciteSeesTheSameRows() throws SQLException {
        Map<String, Object> operands = new HashMap<>(server.properties());
        operands.put("warehouse", RestServer.WAREHOUSE);
        try (Connection calcite = DriverManager.getConnection("jdbc:calcite:unquotedCasing=UNCHANGED")) {
            SchemaPlus root = calcite.unwrap(CalciteConnection.class).getRootSchema();
            root.add("lake", new SkiffSchemaFactory().create(root, "lake", operands));
            assertThat(Skiff.query(calcite, "SELECT * FROM lake.t ORDER BY id")).isEqualTo(SHOWN);
            rules(List.of(), Map.of("id", NullTransform.INSTANCE, "p", text("*")));
            assertThat(Skiff.query(calcite, "SELECT DISTINCT id, p FROM lake.t WHERE id IS NULL"))
                    .containsExactly("NULL | *");
            assertThatThrownBy(() -> new Skiff(calcite).execute("DELETE FROM lake.t WHERE n = 0"))
                    .hasStackTraceContaining("query-auth.enabled");
        }
    }

    private void filterAndMask() {
        rules(List.of(WHERE.greaterThan(2, 0)), Map.of("name", new UpperTransform(List.of(NAME))));
    }

    private void rules(List<Predicate> filters, Map<String, Transform> masks) {
        server.paimonServer().setRowFilterAuth(T, filters);
        server.paimonServer().setColumnMaskingAuth(T, masks);
    }

    private static Transform text(String constant) {
        return new ConcatTransform(List.of(BinaryString.fromString(constant)));
    }

    private static String next(ResultSet stream) throws SQLException {
        assertThat(stream.next()).isTrue();
        return stream.getString("name");
    }

    private List<String> rows(String sql) throws SQLException {
        return skiff.query(sql).stream().sorted().toList();
    }

    private void assertDenied(String sql) {
        assertThatThrownBy(() -> skiff.execute(sql), "%s", sql)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(sql + ": " + e).isEqualTo("42501"));
    }
}
