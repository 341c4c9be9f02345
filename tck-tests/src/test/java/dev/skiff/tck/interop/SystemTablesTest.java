package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Skiff's system tables have the columns and the text of Paimon's, whichever of the two wrote the table. */
class SystemTablesTest extends SharedWarehouse {
    private static final List<String> NAMES = List.of(
            "snapshots",
            "files",
            "options",
            "partitions",
            "manifests",
            "tags",
            "branches",
            "buckets",
            "consumers",
            "audit_log",
            "binlog",
            "file_key_ranges",
            "table_indexes",
            "statistics",
            "ro",
            "aggregation_fields",
            "schemas");

    @Test
    void onATableThatSkiffWrote() throws Exception {
        skiff.execute(
                """
                CREATE TABLE t (d DATE, s STRING, at TIMESTAMP(6), price DECIMAL(20, 2) COMMENT 'net', n INT, tags ARRAY<INT>,
                  PRIMARY KEY (d, s, at) NOT ENFORCED) COMMENT 'all' PARTITIONED BY (d, s) WITH ('bucket' = '2')""",
                """
                INSERT INTO t VALUES (DATE '2024-01-15', 'a/b', TIMESTAMP '2024-01-15 10:20:00', 1.50, NULL, ARRAY[1]),
                  (DATE '1969-12-31', '', TIMESTAMP '1965-01-02 03:04:05.000678', -2, 7, NULL)""",
                "CALL sys.create_tag(`table` => 'default.t', tag => 'kept', time_retained => '1 d')",
                "CALL sys.create_branch('default.t', 'side', 'kept')",
                "CALL sys.compact('default.t')",
                "ALTER TABLE t RENAME n TO m",
                "ALTER TABLE t ADD later DOUBLE",
                "UPDATE t SET later = 0.5 WHERE m = 7",
                "DELETE FROM t WHERE s = 'a/b'",
                "CALL sys.reset_consumer('default.t', 'reader', 2)");
        assertAllAgree("t");
        assertThat(agreedRows("t$branch_side$files")).hasSize(2);
    }

    @Test
    void onATableThatPaimonWrote() throws Exception {
        Table table = paimon.create(
                "t",
                Schema.newBuilder()
                        .column("k", DataTypes.INT())
                        .column("v", DataTypes.STRING())
                        .primaryKey("k")
                        .option("bucket", "1")
                        .option("deletion-vectors.enabled", "true"));
        for (int commit = 0; commit < 3; commit++) {
            List<GenericRow> rows = new ArrayList<>();
            for (int k = 0; k < (commit == 0 ? 500 : 2); k++) {
                rows.add(GenericRow.of(k + commit, BinaryString.fromString("version " + commit)));
            }
            paimon.write(table, rows);
        }
        table.createTag("plain");
        assertAllAgree("t");
    }

    @Test
    void onAnAppendTableWithANullPartitionAndOnAnEmptyOne() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT, p INT) PARTITIONED BY (p)",
                "INSERT INTO t VALUES (1, NULL), (2, 5), (3, 5)",
                "CREATE TABLE unwritten (n INT)");
        assertAllAgree("t");
        assertAllAgree("unwritten");
    }

    @Test
    void onTheWholeWarehouse() throws Exception {
        skiff.execute(
                "CREATE DATABASE other",
                "CREATE TABLE other.t (d DATE, s STRING, n INT) PARTITIONED BY (d, s) WITH ('owner' = 'me')",
                "INSERT INTO other.t VALUES (DATE '2024-01-15', 'a/b', 1), (NULL, 'c', 2), (NULL, 'c', 3)",
                "CREATE TABLE keyed (k INT PRIMARY KEY)");
        for (String name : List.of("tables", "partitions", "all_table_options")) {
            assertThat(skiff.query("SELECT * FROM sys." + name))
                    .as(name)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            Paimon.rows(paimon.catalog().getTable(Identifier.create("sys", name))));
        }
    }

    @Test
    void binlogJoinsTheHalvesOfAnUpdateAcrossBatchesAndSplits() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('bucket' = '1', 'changelog-producer' = 'lookup')",
                "INSERT INTO t SELECT n, n FROM generate_series(1, 5000) s(n)",
                "INSERT INTO t SELECT n, -n FROM generate_series(0, 5000) s(n)");
        Table changes = paimon.table("t$binlog").copy(Map.of("incremental-between", "2,4"));
        String from = " FROM `t$binlog` /*+ OPTIONS('incremental-between' = '2,4') */";

        assertThat(skiff.query("SELECT *" + from).stream().sorted())
                .containsExactlyElementsOf(
                        Paimon.rows(changes).stream().sorted().toList());
        assertThat(skiff.query("SELECT COUNT(*)" + from)).containsExactly("5001");
        assertThat(skiff.query("SELECT v" + from + " WHERE rowkind = '+U' AND k[1] = 2048"))
                .containsExactly("[2048, -2048]");

        // Paimon fails to join the halves of an update under this option.
        skiff.execute("ALTER TABLE t SET ('table-read.sequence-number.enabled' = 'true')");
        agreedRows("t$audit_log");
        agreedRows("t$binlog");
    }

    private void assertAllAgree(String table) throws Exception {
        for (String name : NAMES) {
            String system = table + "$" + name;
            List<String> columns = new ArrayList<>();
            try (Statement statement = skiff.connection().createStatement()) {
                ResultSetMetaData result =
                        statement.executeQuery("SELECT * FROM `" + system + "`").getMetaData();
                for (int i = 1; i <= result.getColumnCount(); i++) {
                    columns.add(result.getColumnLabel(i));
                }
            }
            assertThat(columns)
                    .as(system)
                    .isEqualTo(paimon.table(system).rowType().getFieldNames());
            agreedRows(system);
        }
    }
}
