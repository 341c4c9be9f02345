package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose updates write only some columns, changed by Skiff and judged by Paimon. */
class DataEvolutionTest extends SharedWarehouse {
    private static final String IDS = "SELECT k, _ROW_ID FROM `t$row_tracking` ORDER BY k";

    @BeforeEach
    void createTable() throws SQLException {
        skiff.execute(
                "CREATE TABLE t (k INT, n INT, s STRING) WITH ('row-tracking.enabled' = 'true',"
                        + " 'data-evolution.enabled' = 'true', 'deletion-vectors.enabled' = 'true', 'write-only' = 'true')",
                "INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c')",
                "INSERT INTO t VALUES (4, 40, 'd'), (5, 50, 'e')");
    }

    @Test
    void anUpdateWritesOnlyItsColumnsAndNoShortcutSeesTheOldOnes() throws Exception {
        skiff.execute("UPDATE t SET n = NULLIF(n * 100, 3000) WHERE k IN (2, 3)", "ALTER TABLE t RENAME COLUMN n TO m");

        assertThat(agreedRows("t"))
                .containsExactly("1 | 10 | a", "2 | 2000 | b", "3 | NULL | c", "4 | 40 | d", "5 | 50 | e");
        assertThat(skiff.query("SELECT write_cols, record_count FROM `t$files` WHERE write_cols IS NOT NULL"))
                .containsExactly("[n] | 3");
        assertThat(skiff.query("SELECT count(*), min(m), max(m) FROM t")).containsExactly("5 | 10 | 2000");
        assertThat(skiff.query("SELECT s FROM t WHERE m > 100 OR m IS NULL")).containsExactly("b", "c");
        assertThat(skiff.query("SELECT s FROM t WHERE m = 20 OR k = 5")).containsExactly("e");
        assertThat(skiff.query("SELECT k FROM t LIMIT 4")).hasSize(4);
        assertThat(skiff.query("SELECT count(DISTINCT _shard), sum(m) FROM t"))
                .singleElement()
                .asString()
                .endsWith("| 2100");
        skiff.execute(
                "ALTER TABLE t SET ('alter-column-null-to-not-null.disabled' = 'false')",
                "ALTER TABLE t ALTER COLUMN s SET NOT NULL");
    }

    @Test
    void deletedRowsStayDeletedThroughUpdatesAndCompaction() throws Exception {
        skiff.execute("UPDATE t SET s = 'B' WHERE k = 2", "DELETE FROM t WHERE k IN (1, 4)", "UPDATE t SET n = n + 1");
        List<String> rows = List.of("2 | 21 | B", "3 | 31 | c", "5 | 51 | e");
        assertThat(agreedRows("t")).isEqualTo(rows);

        skiff.execute("CALL sys.compact('default.t')");

        assertThat(agreedRows("t")).isEqualTo(rows);
        assertThat(skiff.query("SELECT first_row_id, record_count FROM `t$files`"))
                .containsExactly("0 | 5");
        assertThat(skiff.query(IDS)).containsExactly("2 | 1", "3 | 2", "5 | 4");
        agreedRows("t$row_tracking");
    }

    @Test
    void withoutDeletionVectorsOnlyWholeFilesCanGo() throws Exception {
        skiff.execute(
                "CREATE TABLE u WITH ('row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true') AS SELECT * FROM t",
                "UPDATE u SET n = 0");

        assertThatThrownBy(() -> skiff.execute("DELETE FROM u WHERE k = 1"))
                .hasMessageContaining("deletion-vectors.enabled");
        skiff.execute("DELETE FROM u WHERE n = 0");
        assertThat(agreedRows("u$files")).isEmpty();
    }

    @Test
    void oneTransactionMayChangeAColumnTwiceAndItsOwnRowsToo() throws Exception {
        skiff.execute(
                "BEGIN",
                "INSERT INTO t VALUES (6, 60, 'f')",
                "UPDATE t SET n = n + 1 WHERE k IN (1, 6)",
                "MERGE INTO t USING (VALUES (1), (2), (3)) v(k) ON t.k = v.k WHEN MATCHED AND t.k = 1 THEN UPDATE SET s = 'A'"
                        + " WHEN MATCHED AND t.k = 2 THEN UPDATE SET n = 0 WHEN MATCHED THEN DELETE",
                "COMMIT");

        assertThat(agreedRows("t"))
                .containsExactly("1 | 11 | A", "2 | 0 | b", "4 | 40 | d", "5 | 50 | e", "6 | 61 | f");
        assertThat(skiff.query(IDS)).containsExactly("1 | 0", "2 | 1", "4 | 3", "5 | 4", "6 | 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE t SET n = 0 WHERE k = 2", "CALL sys.compact('default.t')"})
    void anUpdateFailsIfAnotherChangedItsColumnOrItsBoundaries(String rival) throws Exception {
        skiff.execute("BEGIN", "UPDATE t SET n = 11 WHERE k = 1");
        try (Skiff other = Skiff.open(paimon.warehouse())) {
            other.execute(rival);
        }

        assertThatThrownBy(() -> skiff.execute("COMMIT")).extracting("SQLState").isEqualTo("40001");
        assertThat(agreedRows("t")).contains("1 | 10 | a").hasSize(5);
    }

    @Test
    void racingUpdatesInsertsAndCompactionsLoseNothing() throws Exception {
        skiff.execute("ALTER TABLE t SET ('write-only' = 'false', 'compaction.min.file-num' = '3')");
        List<Callable<Long>> writers = new ArrayList<>();
        for (String change : List.of(
                "UPDATE t SET n = n + 1 WHERE k = 1",
                "UPDATE t SET n = n + 1 WHERE k IN (1, 2)",
                "INSERT INTO t VALUES (9, 0, 'z')")) {
            writers.add(() -> {
                try (Skiff own = Skiff.open(paimon.warehouse())) {
                    return own.execute(Collections.nCopies(8, change).toArray(String[]::new));
                }
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        try {
            for (Future<Long> done : threads.invokeAll(writers)) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }

        assertThat(agreedRows("t")).hasSize(13).contains("1 | 26 | a", "2 | 28 | b");
        assertThat(skiff.query("SELECT count(DISTINCT _ROW_ID) FROM `t$row_tracking`"))
                .containsExactly("13");
    }

    @Test
    void aStreamShowsAnUpdateAsAnOverwrite() throws Exception {
        skiff.execute("UPDATE t SET n = 0 WHERE k = 1", "INSERT INTO t VALUES (6, 60, 'f')");
        String stream = "SELECT STREAM * FROM t /*+ OPTIONS('scan.snapshot-id' = '3'%s) */ LIMIT %d";

        assertThat(skiff.query(stream.formatted("", 1))).containsExactly("+I | 6 | 60 | f");
        assertThat(skiff.query(stream.formatted(", 'streaming-read-overwrite' = 'true'", 2)))
                .containsExactly("-D | 1 | 10 | a", "+I | 1 | 0 | a");
    }

    @Test
    void readersOfChangesDoNotTakeAnUpdateForAnInsert() throws Exception {
        skiff.execute("MERGE INTO t USING (VALUES (1), (6)) v(k) ON t.k = v.k"
                + " WHEN MATCHED THEN UPDATE SET n = 0 WHEN NOT MATCHED THEN INSERT VALUES (6, 60, 'f')");
        String between = "SELECT * FROM t /*+ OPTIONS('incremental-between' = '2,3'%s) */ ORDER BY k";

        assertThat(skiff.query(between.formatted(""))).containsExactly("6 | 60 | f");
        assertThat(skiff.query(between.formatted(", 'incremental-between-scan-mode' = 'diff'")))
                .containsExactly("1 | 0 | a", "6 | 60 | f");
    }
}
