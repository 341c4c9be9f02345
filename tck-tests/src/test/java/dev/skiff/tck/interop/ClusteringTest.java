package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose files are in the order of {@code clustering.columns}: append tables, and those with a key. */
class ClusteringTest {

    private static final String GRID =
            "SELECT CAST(n * 7919 % 16384 / 128 AS INT), CAST(n * 7919 % 128 AS INT) FROM generate_series(0, 16383) AS g(n)";
    private static final String BY_CITY = "CREATE TABLE t (id INT PRIMARY KEY, city STRING) WITH ('bucket' = '1',"
            + " 'pk-clustering-override' = 'true', 'clustering.columns' = 'city', ";
    private static final String VECTORS = "'deletion-vectors.enabled' = 'true'";
    private static final String FULL = "CALL sys.compact(`table` => 'default.t', compact_strategy => 'full')";

    @TempDir
    Path warehouse;

    private DirectSession skiff;
    private Paimon paimon;

    @BeforeEach
    void open() {
        skiff = DirectSession.open(new SimulatedDisk(), warehouse, Map.of());
        paimon = Paimon.open(warehouse);
    }

    @AfterEach
    void close() throws Exception {
        skiff.close();
        paimon.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"order", "zorder", "hilbert"})
    void aWriteIsSortedSoThatAFilterSkipsMostFiles(String strategy) throws Exception {
        skiff.execute("CREATE TABLE t (x INT, y INT) WITH ('clustering.columns' = 'x,y', 'clustering.strategy' = '"
                + strategy + "', 'target-file-size' = '1 b', 'write-only' = 'true')");
        skiff.execute("INSERT INTO t " + GRID);
        assertThat(paimon.rows("t")).isEqualTo(skiff.query(GRID));
        int files = Integer.parseInt(skiff.query("SELECT COUNT(*) FROM t$files").get(0));
        assertThat(filesRead("x = 5")).isLessThan(files / 3);
        assertThat(filesRead("y = 5") < files / 2).isEqualTo(!strategy.equals("order"));
    }

    @Test
    void incrementalClusteringSortsRunsIntoLevelsOnlyWhenItIsCalled() throws Exception {
        skiff.execute(
                "CREATE TABLE t (x INT, y INT) WITH ('clustering.incremental' = 'true', 'clustering.columns' = 'x',"
                        + " 'num-sorted-run.compaction-trigger' = '3', 'compaction.min.file-num' = '2')");
        skiff.execute("INSERT INTO t " + GRID);
        skiff.execute(FULL);
        skiff.execute(FULL);
        assertThat(skiff.query("SELECT COUNT(*) FROM t$snapshots")).containsExactly("2");

        skiff.execute("INSERT INTO t VALUES (-1, 0), (-3, 0)");
        skiff.execute("INSERT INTO t VALUES (-2, 0), (-4, 0)");
        assertThat(skiff.query("SELECT level FROM t$files")).containsExactly("0", "0", "3");
        skiff.execute("CALL sys.compact(`table` => 'default.t', options => 'compaction.size-ratio=10')");
        assertThat(skiff.query("SELECT level, record_count FROM t$files")).containsExactly("2 | 4", "3 | 16384");
        assertThat(storedValues(0).stream().filter(x -> x.startsWith("-"))).containsExactly("-4", "-3", "-2", "-1");

        skiff.execute("ALTER TABLE t SET ('clustering.columns' = 'y')");
        skiff.execute(FULL);
        assertThat(storedValues(1).stream().map(Integer::valueOf).toList())
                .hasSize(16388)
                .isSorted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void skiffAndPaimonTakeTurnsAtKeysThatAreSortedByCity(String format) throws Exception {
        skiff.execute(BY_CITY + VECTORS + ", 'file.format' = '" + format + "')");
        skiff.execute("INSERT INTO t VALUES (1, 'Rome'), (2, 'Lima'), (3, 'Oslo'), (9, NULL)");
        assertThat(storedValues(1)).containsExactly("NULL", "Lima", "Oslo", "Rome");
        assertThat(skiff.query("SELECT level, max_key FROM t$files")).containsExactly("1 | [Rome]");

        paimon.write(paimon.table("t"), List.of(city(2, "Wien"), city(4, "Bern"), city(5, "Kiev")));
        paimon.write(paimon.table("t"), List.of(city(6, "Riga"), city(1, "Baku")));
        assertThat(skiff.query("SELECT city FROM t WHERE id IN (1, 2, 4)")).containsExactly("Baku", "Bern", "Wien");
        assertThat(skiff.query("SELECT city FROM t WHERE id = 5")).containsExactly("Kiev");

        Stream.of("BEGIN", "UPDATE t SET city = 'Apia' WHERE id = 4", "DELETE FROM t WHERE city = 'Oslo'")
                .forEach(skiff::execute);
        List<String> expected = List.of("1 | Baku", "2 | Wien", "4 | Apia", "5 | Kiev", "6 | Riga", "9 | NULL");
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(expected);
        skiff.execute("COMMIT");
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t")).isEqualTo(expected);
        assertThat(skiff.query("SELECT id FROM t VERSION AS OF 8 WHERE _shard >= 0"))
                .hasSize(6);
        assertThat(skiff.query("SELECT * FROM t /*+ OPTIONS('incremental-between' = '6,8',"
                        + " 'incremental-between-scan-mode' = 'diff') */"))
                .containsExactly("4 | Apia");

        skiff.execute(FULL);
        assertThat(storedValues(1)).containsExactly("NULL", "Apia", "Baku", "Kiev", "Riga", "Wien");
    }

    @Test
    void aDeleteThatPaimonLeftOnLevel1IsNoRow() throws Exception {
        skiff.execute(BY_CITY + VECTORS + ")");
        skiff.execute("INSERT INTO t VALUES (1, 'Rome'), (2, 'Lima')");
        paimon.write(paimon.table("t"), List.of(GenericRow.ofKind(RowKind.DELETE, 1, BinaryString.fromString("Rome"))));
        assertThat(skiff.query("SELECT COUNT(*) FROM t")).containsExactly("1");
        skiff.execute("INSERT INTO t VALUES (1, 'Bern')");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | Bern", "2 | Lima");
    }

    @Test
    void manyKeysAreReplacedAtOnceInLittleMemory() throws Exception {
        skiff.execute(BY_CITY + VECTORS + ", 'target-file-size' = '100 kb')");
        try (DirectSession small = DirectSession.open(new SimulatedDisk(), warehouse, Map.of("memory", "8mb"))) {
            small.execute(
                    "INSERT INTO t SELECT CAST(n AS INT), 'a' || (n % 97) FROM generate_series(1, 100000) AS g(n)");
            small.execute(
                    "INSERT INTO t SELECT CAST(3 * n AS INT), 'b' || (n % 89) FROM generate_series(1, 50000) AS g(n)");
        }
        assertThat(skiff.query("SELECT LEFT(city, 1), COUNT(*), COUNT(DISTINCT id) FROM t GROUP BY 1"))
                .containsExactly("a | 66667 | 66667", "b | 50000 | 50000");
        assertThat(paimon.rows("t")).hasSize(116_667);
    }

    @Test
    void whatWouldMakeTheFilesMisreadIsRefused() {
        assertThatThrownBy(() -> skiff.execute(BY_CITY + "'merge-engine' = 'partial-update', " + VECTORS + ")"))
                .hasMessageContaining("pk-clustering-override");
        skiff.execute(BY_CITY + "'merge-engine' = 'first-row')");
        skiff.execute("INSERT INTO t VALUES (1, '7')");
        for (String change :
                List.of("SET ('clustering.columns' = 'id')", "MODIFY city INT", "RESET ('pk-clustering-override')")) {
            assertThatThrownBy(() -> skiff.execute("ALTER TABLE t " + change))
                    .hasMessageContaining("pk-clustering-override");
        }
        skiff.execute("ALTER TABLE t RENAME city TO town");
        skiff.execute("INSERT INTO t VALUES (1, '8'), (2, '6')");
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1 | 7", "2 | 6");
    }

    private static GenericRow city(int id, String name) {
        return GenericRow.of(id, BinaryString.fromString(name));
    }

    private int filesRead(String condition) {
        String plan = String.join(" ", skiff.query("EXPLAIN SELECT * FROM t WHERE " + condition));
        return Integer.parseInt(plan.replaceAll("(?s).*files=(\\d+)/.*", "$1"));
    }

    /** A column in the order in which Paimon reads it. */
    private List<String> storedValues(int column) throws Exception {
        ReadBuilder read = paimon.table("t").newReadBuilder().withProjection(new int[] {column});
        List<String> values = new ArrayList<>();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> values.add(Paimon.text(row, read.readType())));
        return values;
    }
}
