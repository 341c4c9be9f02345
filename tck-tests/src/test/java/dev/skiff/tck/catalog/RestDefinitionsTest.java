package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.partition.Partition;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.view.View;
import org.apache.paimon.view.ViewImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one engine defines through the catalog, the other finds there. */
class RestDefinitionsTest extends WithRestServer {
    @Test
    void theDefaultDatabaseIsListedAndMadeWhenItIsNeeded() throws Exception {
        assertThat(skiff.query("SHOW DATABASES")).containsExactly("default");
        assertThat(skiff.query("SHOW TABLES")).isEmpty();
        assertThat(paimon.catalog().listDatabases()).isEmpty();
        skiff.execute("CREATE TABLE t (k INT)");
        assertThat(paimon.catalog().listTables("default")).containsExactly("t");
    }

    @Test
    void namesThatNeedEncodingAndPropertiesArrive() throws Exception {
        skiff.execute(
                "CREATE DATABASE `a b+é` COMMENT 'sales' WITH ('team' = 'x')",
                "CREATE TABLE `a b+é`.`c&d 表` (k INT)",
                "INSERT INTO `a b+é`.`c&d 表` VALUES (1)");
        assertThat(paimon.catalog().getDatabase("a b+é").options())
                .containsEntry("team", "x")
                .containsEntry("comment", "sales");
        assertThat(Paimon.rows(paimon.catalog().getTable(Identifier.create("a b+é", "c&d 表"))))
                .containsExactly("1");
        assertFails("42S02", "SELECT * FROM `a b+é`.`..`");
        skiff.execute("DROP DATABASE `a b+é` CASCADE");
        assertThat(paimon.catalog().listDatabases()).isEmpty();
    }

    @Test
    void eachKindOfAlterationIsAsOnAFolder(@TempDir Path other) throws Exception {
        String[] script = {
            "CREATE TABLE t (k INT, s INT NOT NULL, v INT, r ROW<a INT, b STRING>, l ARRAY<INT>, gone STRING, PRIMARY KEY (k) NOT ENFORCED)"
                    + " WITH ('bucket' = '1', 'sequence.field' = 's', 'write-only' = 'false')",
            "INSERT INTO t VALUES (1, 1, 10, ROW(1, 'x'), ARRAY[1], 'old')",
            "ALTER TABLE t DROP gone",
            "ALTER TABLE t ADD gone STRING COMMENT 'again' FIRST",
            "ALTER TABLE t ADD w INT DEFAULT 7 AFTER v",
            "ALTER TABLE t RENAME COLUMN w TO x, RENAME COLUMN s TO w",
            "ALTER TABLE t RENAME COLUMN w TO seq, RENAME COLUMN x TO w",
            "ALTER TABLE t MODIFY v BIGINT COMMENT 'wider' AFTER k",
            "ALTER TABLE t MODIFY r ROW<a BIGINT, c DOUBLE>",
            "ALTER TABLE t MODIFY l ARRAY<BIGINT>",
            "ALTER TABLE t ALTER COLUMN seq DROP NOT NULL",
            "ALTER TABLE t SET ('snapshot.num-retained.max' = '50')",
            "ALTER TABLE t RESET ('write-only')",
            "COMMENT ON TABLE t IS 'altered'",
            "INSERT INTO t (k, seq, gone) VALUES (2, 1, 'new')",
            "ALTER TABLE t ALTER COLUMN w DROP DEFAULT"
        };
        skiff.execute(script);
        try (Skiff plain = Skiff.open(other);
                Paimon judge = Paimon.open(other)) {
            plain.execute(script);
            assertRows("t", judge.rows("t").toArray(String[]::new));
            assertThat(table("t").rowType()).isEqualTo(judge.table("t").rowType());
            assertThat(table("t").comment()).contains("altered");
            assertThat(skiff.query("SELECT * FROM t$options"))
                    .containsExactlyInAnyOrderElementsOf(plain.query("SELECT * FROM t$options"));
        }
    }

    @Test
    void paimonsTablesAndChangesShowAtOnce() throws Exception {
        paimon.write(paimon.create("t", Schema.newBuilder().column("k", DataTypes.INT())), List.of(GenericRow.of(1)));
        assertRows("t", "1");
        paimon.catalog().alterTable(id("t"), SchemaChange.addColumn("v", DataTypes.INT()), false);
        skiff.execute("INSERT INTO t VALUES (2, 20)", "ALTER TABLE t RENAME TO u");
        assertRows("u", "1 | NULL", "2 | 20");
        paimon.catalog().dropTable(id("u"), false);
        assertFails("42S02", "SELECT * FROM u");
    }

    @Test
    void whatTheServerRefusesIsToldInItsWords() throws Exception {
        skiff.execute("CREATE TABLE t (k INT)");
        server.paimonServer().addNoPermissionTable(id("t"));
        assertFails("42501", "SELECT * FROM t").hasMessageContainingAll("403", "no permission");
    }

    @Test
    void commitsKeepThePartitionsInStep() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, p STRING) PARTITIONED BY (p) WITH ('metastore.partitioned-table' = 'true')",
                "INSERT INTO t VALUES (1, 'a/b'), (2, 'a/b'), (3, NULL), (4, 'c')",
                "DELETE FROM t WHERE p = 'c'");
        assertThat(paimon.catalog().listPartitions(id("t")).stream()
                        .collect(Collectors.toMap(Partition::spec, Partition::recordCount)))
                .isEqualTo(Map.of(Map.of("p", "a/b"), 2L, Map.of("p", "__DEFAULT_PARTITION__"), 1L));
    }

    @Test
    void tablesAreMadeAndReplacedFromQueries() throws Exception {
        skiff.execute(
                "CREATE TABLE t WITH ('primary-key' = 'k', 'deletion-vectors.enabled' = 'true') AS SELECT 1 AS k, 'a' AS v");
        assertRows("t", "1 | a");
        skiff.execute("CREATE OR REPLACE TABLE t AS SELECT v, k + 1 AS n FROM t");
        assertRows("t", "a | 2");
        skiff.execute("CREATE OR REPLACE TABLE t AS SELECT v, n + 1 AS n FROM t");
        assertRows("t", "a | 3");
        assertThat(skiff.query("SELECT * FROM t VERSION AS OF 1")).containsExactly("1 | a");
        assertThat(table("t").tagManager().allTagNames()).isEmpty();
        assertFails("22012", "CREATE OR REPLACE TABLE t AS SELECT 1 / (n - 3) AS x FROM t");
        assertFails("22012", "CREATE TABLE u AS SELECT 1 / (n - 3) AS x FROM t");
        assertRows("t", "a | 3");
        assertThat(skiff.query("SHOW TABLES")).containsExactly("t");
    }

    @Test
    void viewsRunOnlyInTheirOwnDialect() throws Exception {
        skiff.execute("CREATE VIEW ours AS SELECT 7 / 2 AS n", "CREATE OR REPLACE VIEW ours (a, b) AS SELECT 1, 'x'");
        assertThat(skiff.query("SELECT b FROM ours")).containsExactly("x");
        View seen = paimon.catalog().getView(id("ours"));
        assertThat(seen.rowType().getFieldNames()).containsExactly("a", "b");
        assertThat(seen.query("skiff")).isEqualTo("SELECT 1, 'x'");
        assertThat(seen.query("flink")).doesNotContain("SELECT");

        createTheirView("by_spark", Map.of("spark", "SELECT 7 / 2", "flink", "SELECT 0"));
        createTheirView("by_flink", Map.of("flink", "SELECT 7 / 2", "athena", "SELECT 7 / 2"));
        createTheirView("by_trino", Map.of("trino", "SELECT 7 / 2"));
        assertThat(skiff.query("SELECT s.n, f.n FROM by_spark s, by_flink f")).containsExactly("3.5 | 3");
        assertFails("0A000", "SELECT * FROM by_trino").hasMessageContaining("trino");
        skiff.execute("DROP VIEW by_spark, by_flink, by_trino");
        assertThat(paimon.catalog().listViews("default")).containsExactly("ours");

        skiff.execute("SET dialect = spark", "CREATE OR REPLACE VIEW ours AS SELECT 7 / 2 AS n", "RESET dialect");
        assertThat(skiff.query("SELECT n FROM ours")).containsExactly("3.5");
        assertThat(paimon.catalog().getView(id("ours")).options().get("skiff.view"))
                .contains("\"version\":2");
    }

    private void createTheirView(String name, Map<String, String> texts) throws Exception {
        List<DataField> fields = List.of(new DataField(0, "n", DataTypes.DOUBLE()));
        paimon.catalog()
                .createView(id(name), new ViewImpl(id(name), fields, "SELECT 7 / 2", texts, null, Map.of()), false);
    }

    @Test
    void anExternalTableCommitsByFileAndOutlivesItsName(@TempDir Path other) throws Exception {
        try (Skiff plain = Skiff.open(other);
                Skiff trusted = server.skiff("fileAccess=true")) {
            plain.execute("CREATE TABLE t (gone INT, k INT)", "INSERT INTO t VALUES (9, 1)", "ALTER TABLE t DROP gone");
            String path = " WITH ('path' = 'file:" + other.resolve("default.db/t") + "')";
            assertFails("42501", "CREATE TABLE e (k INT)" + path).hasMessageContaining("fileAccess");
            assertState("42P16", () -> trusted.execute("CREATE TABLE e (k STRING)" + path));
            trusted.execute("CREATE TABLE e (k INT)" + path);
            server.takeRequests();
            skiff.execute("INSERT INTO e VALUES (2)");
            assertThat(server.takeRequests()).allMatch(request -> request.startsWith("GET"));
            assertThat(skiff.query("SELECT * FROM e ORDER BY k")).containsExactly("1", "2");
            skiff.execute("CALL sys.rollback_to('default.e', snapshot_id => 1)", "DROP TABLE e");
            assertThat(plain.query("SELECT * FROM t")).containsExactly("1");
        }
    }
}
