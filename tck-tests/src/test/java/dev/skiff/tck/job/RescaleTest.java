package dev.skiff.tck.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sys.rescale} gives partitions another number of buckets, in which Paimon finds each key. */
class RescaleTest {

    private static final String ROWS =
            "SELECT CAST(n % 2 AS INT), CAST(n AS INT), 0 FROM generate_series(1, 40) AS g(n)";

    @TempDir
    Path folder;

    private DirectSession skiff;
    private Paimon paimon;

    @BeforeEach
    void open() {
        skiff = DirectSession.open(new SimulatedDisk(), folder.resolve("warehouse"), Map.of());
        paimon = Paimon.open(folder.resolve("warehouse"));
    }

    @AfterEach
    void close() throws Exception {
        skiff.close();
        paimon.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'primary-key' = 'p,k'",
                "'primary-key' = 'p,k', 'deletion-vectors.enabled' = 'true'",
                "'bucket-key' = 'k', 'deletion-vectors.enabled' = 'true'"
            })
    void onePartitionGetsTheNewNumberAndTakesWritesOnceTheOptionAgrees(String options) throws Exception {
        create(options + ", 'bucket' = '2'");
        skiff.execute("DELETE FROM t WHERE k IN (3, 4)");
        List<String> rows = skiff.query("SELECT * FROM t");
        skiff.execute("CALL sys.rescale(`table` => 'default.t', bucket_num => 5, `partition` => 'p=1')");

        assertThat(skiff.query("SELECT `partition`, total_buckets FROM t$partitions"))
                .containsExactly("p=0 | 2", "p=1 | 5");
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t")).isEqualTo(rows);
        assertThat(skiff.warnings())
                .anyMatch(warning -> warning.startsWith("sys.rescale: Rescaled 1 partition of default.t to 5"));
        for (int key = 5; key <= 12; key++) {
            assertThat(skiff.query("SELECT k FROM t WHERE k = " + key)).containsExactly("" + key);
            assertThat(keysThatPaimonReadsFor(key)).contains(key);
        }
        skiff.execute("INSERT INTO t VALUES (0, 100, 0)");
        assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (1, 101, 0)"))
                .hasMessageContaining("5 buckets");

        skiff.execute("ALTER TABLE t SET ('bucket' = '5')");
        skiff.execute("CALL sys.rescale(`table` => 'default.t', `where` => 'p < 1')");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(0, 102, 0), GenericRow.of(1, 101, 0)));
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t")).hasSize(41);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "-1 | , 2 | no number of buckets",
                "-2 | | bucket_num must give",
                "2 | , 0 | from 1 to",
                "2 | , 3, 'p=7' | no such partition"
            })
    void whatCannotBeRescaledIsRefused(String bucket, String arguments, String reason) {
        create("'primary-key' = 'p,k', 'bucket' = '" + bucket + "'");
        assertThatThrownBy(() -> skiff.execute("CALL sys.rescale('default.t'" + Objects.toString(arguments, "") + ")"))
                .hasMessageContaining(reason);
    }

    @Test
    void evenAWriteOnlyJobForbidsIt() throws Exception {
        create("'primary-key' = 'p,k', 'bucket' = '2', 'write-only' = 'true'");
        try (StreamWriter job = new StreamWriter((FileStoreTable) paimon.table("t"), "job", folder)) {
            job.send(GenericRow.of(1, 1, 1));
            job.checkpoint();
            assertThatThrownBy(() -> skiff.execute("CALL sys.rescale('default.t', 3)"))
                    .hasMessageContainingAll("'job'", "old number of buckets");
        }
    }

    @Test
    void aTransactionThatWroteTheOldBucketsFails() {
        create("'primary-key' = 'p,k', 'bucket' = '2'");
        skiff.execute("BEGIN");
        skiff.execute("INSERT INTO t VALUES (1, 1, 1)");
        assertThat(skiff.query("SELECT v FROM t WHERE p = 0 AND k = 2")).containsExactly("0");
        try (DirectSession other = DirectSession.open(new SimulatedDisk(), folder.resolve("warehouse"), Map.of())) {
            other.execute("CALL sys.rescale('default.t', 3, 'p=1')");
        }
        assertThatThrownBy(() -> skiff.execute("COMMIT")).hasMessageContaining("number of its buckets");
    }

    private void create(String options) {
        skiff.execute("CREATE TABLE t (p INT, k INT, v INT) PARTITIONED BY (p) WITH (" + options + ")");
        skiff.execute("INSERT INTO t " + ROWS);
    }

    private List<Integer> keysThatPaimonReadsFor(int key) throws Exception {
        ReadBuilder read = paimon.table("t")
                .newReadBuilder()
                .withFilter(new PredicateBuilder(paimon.table("t").rowType()).equal(1, key));
        List<Integer> keys = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> keys.add(row.getInt(1)));
        return keys;
    }
}
