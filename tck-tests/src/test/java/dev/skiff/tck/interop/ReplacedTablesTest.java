package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CREATE OR REPLACE TABLE goes on with the table's history, as Paimon's own replacement does. */
class ReplacedTablesTest {
    private static final String TWO_ROWS = " AS VALUES (1, 'a'), (2, 'b')";

    @TempDir
    Path warehouse;

    private Skiff skiff;
    private Paimon paimon;

    @BeforeEach
    void open() throws SQLException {
        skiff = Skiff.open(warehouse);
        paimon = Paimon.open(warehouse);
    }

    @AfterEach
    void close() throws Exception {
        skiff.close();
        paimon.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (k INT, v STRING) | (v STRING, k INT)
            (k INT, v STRING) | (v STRING PRIMARY KEY, k INT) WITH ('bucket' = '2', 'bucket-key' = 'v')
            (k INT PRIMARY KEY, v STRING) | (v STRING, k INT)
            (k INT PRIMARY KEY, v STRING) WITH ('bucket' = '3') | (v STRING PRIMARY KEY, k INT) WITH ('bucket' = '1')
            (k INT PRIMARY KEY, v STRING) WITH ('deletion-vectors.enabled' = 'true') | (v STRING, k INT)
            (k INT, v STRING) PARTITIONED BY (v) | (v STRING, k INT) PARTITIONED BY (v) WITH ('file.format' = 'orc')
            """)
    void bothEnginesReadAndWriteTheResultAndReadItsHistory(String old, String next) throws Exception {
        skiff.execute("CREATE TABLE t " + old + TWO_ROWS, "CALL sys.create_tag('default.t', 'old')");
        assertThat(skiff.execute("CREATE OR REPLACE TABLE t " + next + " AS SELECT v || '!', k * 10 FROM t"))
                .isEqualTo(2);
        checkRows("a! | 10", "b! | 20");
        assertThat(skiff.query("SELECT k FROM t WHERE v = 'b!'")).containsExactly("20");

        paimon.write(paimon.table("t"), List.of(GenericRow.of(BinaryString.fromString("c"), 30)));
        skiff.execute("ALTER TABLE t MODIFY k BIGINT", "DELETE FROM t WHERE k = 10");
        checkRows("b! | 20", "c | 30");

        skiff.execute("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");
        checkRows("b! | 20", "c | 30");
        assertThat(skiff.query("SELECT * FROM t VERSION AS OF 'old' ORDER BY k"))
                .containsExactly("1 | a", "2 | b")
                .isEqualTo(Paimon.rows(paimon.table("t").copy(Map.of("scan.tag-name", "old"))));
    }

    @Test
    void aTableThatPaimonReplacedIsReadAndAltered() throws Exception {
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, v STRING)" + TWO_ROWS);
        Schema next = Schema.newBuilder()
                .column("name", DataTypes.STRING())
                .column("day", DataTypes.DATE())
                .primaryKey("name")
                .option("bucket", "1")
                .build();
        paimon.catalog().replaceTable(Identifier.create("default", "t"), next, false);
        skiff.execute("INSERT INTO t VALUES ('x', NULL)", "ALTER TABLE t ADD COLUMN n INT");
        assertThat(skiff.query("SELECT * FROM t WHERE name = 'x'"))
                .isEqualTo(paimon.rows("t"))
                .hasSize(1);
    }

    @Test
    void theSameDefinitionNeedsNoNewSchema() throws Exception {
        skiff.execute("CREATE TABLE t AS SELECT 1 AS a", "CREATE OR REPLACE TABLE t AS SELECT a + 1 AS a FROM t");
        checkRows("2");
        assertThat(skiff.query("SELECT schema_id FROM `t$schemas`")).containsExactly("0");
        skiff.execute("CREATE OR REPLACE TABLE t (b STRING)");
        checkRows();
    }

    @Test
    void otherPartitionsEndTheHistoryUnlessATagHoldsIt() throws Exception {
        String replace = "CREATE OR REPLACE TABLE t PARTITIONED BY (v) AS SELECT * FROM t";
        skiff.execute("CREATE TABLE t (k INT, v STRING)" + TWO_ROWS, "CALL sys.create_tag('default.t', 'old')");
        assertThatThrownBy(() -> skiff.execute(replace)).hasMessageContaining("tags");
        skiff.execute("CALL sys.delete_tag('default.t', 'old')");
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(replace);
            assertThat(statement.getWarnings().getMessage()).contains("history is gone");
        }
        assertThat(skiff.query("SELECT snapshot_id FROM `t$snapshots`")).containsExactly("2");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(3, BinaryString.fromString("c"))));
        checkRows("1 | a", "2 | b", "3 | c");
    }

    @Test
    void aTransactionOnTheOldTableCannotCommitToTheNew() throws Exception {
        skiff.execute("CREATE TABLE t (k INT, v STRING)" + TWO_ROWS);
        try (Skiff other = Skiff.open(warehouse)) {
            other.execute("BEGIN", "INSERT INTO t VALUES (3, 'c')");
            skiff.execute("CREATE OR REPLACE TABLE t AS SELECT 7 AS n");
            assertThatThrownBy(() -> other.execute("COMMIT")).hasMessageContaining("replaced");
        }
        checkRows("7");
    }

    @Test
    void aTableThatAJobWritesIsNeitherReplacedNorRenamed() throws Exception {
        skiff.execute("CREATE TABLE t (k INT)");
        StreamWriteBuilder job = paimon.table("t").newStreamWriteBuilder();
        try (StreamTableWrite write = job.newWrite();
                StreamTableCommit commit = job.newCommit()) {
            write.write(GenericRow.of(1));
            commit.commit(1, write.prepareCommit(true, 1));
        }
        for (String sql : List.of("CREATE OR REPLACE TABLE t AS SELECT 2 AS k", "ALTER TABLE t RENAME TO u")) {
            assertThatThrownBy(() -> skiff.execute(sql)).hasMessageContaining(job.commitUser());
        }
        checkRows("1");
    }

    @Test
    void readersSeeTheOldTableOrTheNew() throws Exception {
        skiff.execute("CREATE TABLE t AS SELECT 1 AS a");
        FutureTask<Void> replacing = new FutureTask<>(() -> {
            for (int i = 0; i < 25; i++) {
                skiff.execute(
                        "CREATE OR REPLACE TABLE t AS SELECT 'x' AS b, 2 AS c",
                        "CREATE OR REPLACE TABLE t AS SELECT 1 AS a");
            }
            return null;
        });
        new Thread(replacing).start();
        Set<List<String>> seen = new HashSet<>();
        try (Skiff reader = Skiff.open(warehouse)) {
            for (int i = 0; !replacing.isDone(); i++) {
                reader.connection().setAutoCommit(i % 2 == 0);
                seen.add(reader.query("SELECT * FROM t"));
            }
        } finally {
            replacing.get();
        }
        assertThat(seen).isSubsetOf(List.of("1"), List.of("x | 2"));
    }

    private void checkRows(String... rows) throws Exception {
        assertThat(skiff.query("SELECT * FROM t")).containsExactlyInAnyOrder(rows);
        assertThat(paimon.rows("t")).containsExactly(rows);
    }
}
