package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryTablesTest {
    @TempDir
    Path warehouse;

    @TempDir
    Path scratch;

    @Test
    void aReadOnlyConnectionHasThemAloneAndLeavesNothing() throws Exception {
        try (Skiff writer = Skiff.open(warehouse)) {
            writer.execute("CREATE TABLE t AS SELECT 1 n");
            List<Path> before = files(warehouse);
            try (Skiff reader = Skiff.open(warehouse, "readOnly=true", "tempDir=" + scratch, "memory=8mb")) {
                reader.execute(
                        "CREATE TEMP TABLE big (k BIGINT PRIMARY KEY, s STRING)",
                        "BEGIN",
                        "INSERT INTO big SELECT i, md5(CAST(i AS STRING)) FROM t, generate_series(1, 200000) s(i)",
                        "DELETE FROM big WHERE k % 1000 = 0",
                        "COMMIT",
                        "CREATE TEMP VIEW v AS SELECT count(DISTINCT s) FROM big");
                assertThat(reader.query("TABLE v")).containsExactly("199800");
                assertThatThrownBy(() -> writer.query("TABLE big")).hasMessageContaining("not found");
                for (String refused : List.of(
                        "CREATE TABLE big (n INT)",
                        "DROP TABLE big, t",
                        "INSERT INTO t SELECT k FROM big",
                        "CREATE VIEW v AS SELECT 1")) {
                    assertThatThrownBy(() -> reader.execute(refused))
                            .as(refused)
                            .hasMessageContaining("read-only");
                }
                Statement batch = reader.connection().createStatement();
                batch.addBatch("DELETE FROM big WHERE k = 1");
                batch.addBatch("DELETE FROM t");
                assertThatThrownBy(batch::executeBatch).hasMessageContaining("read-only");
            }
            assertThat(files(warehouse)).isEqualTo(before);
            assertThat(scratch).isEmptyDirectory();
        }
    }

    @Test
    void anOpenResultOutlastsTheShortHistory() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "threads=1", "batchSize=1")) {
            skiff.execute("CREATE TEMP TABLE t (p INT, n INT) PARTITIONED BY (p)");
            skiff.execute("INSERT INTO t SELECT i, 0 FROM generate_series(1, 15) s(i)");
            ResultSet rows = skiff.connection().createStatement().executeQuery("TABLE t");
            for (int round = 0; round < 15; round++) {
                skiff.execute("UPDATE t SET n = n + 1");
            }
            assertThat(Skiff.rows(rows)).hasSize(15).allMatch(row -> row.endsWith("| 0"));
            assertThat(skiff.query("SELECT min(n), (SELECT count(*) FROM t$snapshots) FROM t"))
                    .containsExactly("15 | 10");
        }
    }

    @Test
    void theMetadataListsThemInASchemaOfTheirOwn() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            DatabaseMetaData metadata = skiff.connection().getMetaData();
            skiff.execute("CREATE TABLE t (n INT)", "CREATE TEMP TABLE t (k INT PRIMARY KEY)");
            skiff.execute("CREATE TEMP VIEW v AS SELECT k AS j FROM t");
            assertThat(Skiff.rows(metadata.getTables(null, null, "%", null)))
                    .map(row -> row.substring("NULL | ".length(), row.indexOf(" | NULL")))
                    .containsExactly("$temp | t | LOCAL TEMPORARY", "default | t | TABLE", "$temp | v | VIEW");
            assertThat(Skiff.rows(metadata.getTables(null, null, "t", new String[] {"TABLE"})))
                    .hasSize(1);
            assertThat(Skiff.rows(metadata.getColumns(null, "$temp", "%", "%")))
                    .map(row -> row.split(" \\| ", -1)[3])
                    .containsExactly("k", "j");
            assertThat(Skiff.rows(metadata.getPrimaryKeys(null, "$temp", "t"))).hasSize(1);
            assertThat(skiff.query("SELECT count(temp.t.k) FROM \"$temp\".t")).containsExactly("0");
            skiff.execute("DROP VIEW v", "DROP TABLE t");
            assertThat(Skiff.rows(metadata.getSchemas())).containsExactly("default | NULL");
        }
    }

    @Test
    void aPreparedStatementFollowsTheNames() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute("CREATE TABLE t AS SELECT 1 n");
            PreparedStatement query = skiff.connection().prepareStatement("SELECT n, getvariable('x') FROM t");
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("1 | NULL");
            skiff.execute("CREATE TEMP TABLE t AS SELECT 2 n");
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("2 | NULL");
            PreparedStatement set = skiff.connection().prepareStatement("SET VARIABLE x = ?");
            set.setInt(1, 5);
            set.execute();
            skiff.execute("DROP TABLE t", "CREATE TEMP TABLE t AS SELECT 3 n");
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("3 | 5");
            skiff.execute("DROP TABLE t");
            assertThat(Skiff.rows(query.executeQuery())).containsExactly("1 | 5");
        }
    }

    @Test
    void aTransactionThatLosesItsCommitLosesItsTemporaryRowsToo() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                Skiff other = Skiff.open(warehouse)) {
            skiff.execute("CREATE TABLE t AS SELECT 1 n", "CREATE TEMP TABLE mine (n INT)");
            skiff.execute("BEGIN", "INSERT INTO mine VALUES (1)", "UPDATE t SET n = 2");
            other.execute("UPDATE t SET n = 3");
            assertThatThrownBy(() -> skiff.execute("COMMIT")).hasMessageContaining("try again");
            assertThat(skiff.query("TABLE mine")).isEmpty();
        }
    }

    @Test
    void everyMethodOfACatalogIsHandedOn() {
        assertThat(TemporaryDatabase.class.getMethods())
                .extracting(Method::getDeclaringClass)
                .doesNotContain(Catalog.class);
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }
}
