package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction drops the records that {@code record-level.expire-time} calls old, and says so. */
class RecordExpiryTest {

    private static final String EXPIRY = "'record-level.expire-time' = '7 d', 'record-level.time-field' = 'seen'";
    private static final String COMPACT = "CALL sys.compact('default.t')";
    private static final long OLD = 1_000_000_000L;
    private static final long NEW = 32_000_000_000L;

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
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INT | 1000000000 | 2147483647",
                "BIGINT | 1000000000 | 32000000000000",
                "BIGINT | 1000000000000 | 32000000000",
                "TIMESTAMP(9) | TIMESTAMP '1960-01-01 00:00:00' | TIMESTAMP '2200-01-01 00:00:00'",
                "TIMESTAMP_LTZ(3) | TIMESTAMP '2001-01-01 00:00:00' | TIMESTAMP '2200-01-01 00:00:00'"
            })
    void aLoneRunOnTheTopLevelIsRewrittenOnlyWhileItHasOldRecords(String type, String old, String young) {
        create(type, "'bucket' = '1'");
        skiff.execute("INSERT OVERWRITE t VALUES (1, " + old + "), (2, " + young + "), (3, NULL)");
        assertThat(skiff.query("SELECT k FROM t")).containsExactly("1", "2", "3");
        skiff.execute(COMPACT);
        skiff.execute(COMPACT);
        assertThat(skiff.query("SELECT k FROM t")).containsExactly("2", "3");
        assertThat(skiff.query("SELECT commit_kind FROM t$snapshots")).containsExactly("COMPACT", "OVERWRITE");
        assertThat(skiff.warnings())
                .filteredOn(text -> text.contains("1 expired record of default.t"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'metadata.stats-mode' = 'none'",
                "'deletion-vectors.enabled' = 'true'",
                "'changelog-producer' = 'lookup'",
                "'changelog-producer' = 'full-compaction'",
                "'merge-engine' = 'partial-update'",
                "'merge-engine' = 'first-row'"
            })
    void oldRecordsGoBeforeTheMerge(String options) throws Exception {
        create("BIGINT", "'bucket' = '1', " + options);
        skiff.execute("INSERT INTO t VALUES (1, " + OLD + "), (2, " + NEW + "), (3, " + NEW + ")");
        skiff.execute("INSERT INTO t VALUES (2, " + OLD + "), (4, " + OLD + "), (5, NULL)");
        skiff.execute(COMPACT);
        assertRows("2 | " + NEW, "3 | " + NEW, "5 | NULL");
    }

    @Test
    void aDeletedRowDoesNotComeBackWhenItsDeleteIsOld() throws Exception {
        create("BIGINT", "'bucket' = '1'");
        skiff.execute("INSERT INTO t VALUES (1, " + NEW + "), (2, " + NEW + ")");
        skiff.execute("INSERT INTO t VALUES (1, " + OLD + ")");
        skiff.execute("DELETE FROM t WHERE k = 1");
        skiff.execute(COMPACT);
        assertRows("2 | " + NEW);
    }

    @Test
    void aMergeOfTheNewerRunsUncoversNoStaleVersion() throws Exception {
        create("BIGINT", "'bucket' = '1', 'num-sorted-run.compaction-trigger' = '3', 'compaction.size-ratio' = '50'");
        skiff.execute("INSERT OVERWRITE t SELECT CAST(n AS INT), " + OLD
                + " + n * 7919 % 10007 FROM generate_series(1, 9000) AS g(n)");
        skiff.execute("INSERT INTO t VALUES (1, 5), (-1, 5)");
        skiff.execute("INSERT INTO t VALUES (-2, " + NEW + ")");
        assertThat(skiff.query("SELECT * FROM t WHERE k <= 1")).containsExactly("-2 | " + NEW, "1 | 5");
        skiff.execute(COMPACT);
        assertRows("-2 | " + NEW);
    }

    private void create(String type, String options) {
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, seen " + type + ") WITH (" + EXPIRY + ", " + options + ")");
    }

    private void assertRows(String... rows) throws Exception {
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(paimon.rows("t")).isEqualTo(List.of(rows));
    }
}
