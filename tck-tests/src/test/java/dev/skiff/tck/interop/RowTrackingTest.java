package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows keep their ids through every change, as Paimon reads them. */
class RowTrackingTest extends SharedWarehouse {
    private static final String TRACKED = "t$row_tracking";

    @ParameterizedTest
    @ValueSource(
            strings = {"'file.format' = 'parquet'", "'file.format' = 'orc'", "'deletion-vectors.enabled' = 'true'"})
    void changesAndCompactionKeepIds(String option) throws Exception {
        create(option);
        skiff.execute("INSERT INTO t VALUES (0, 1, 'a'), (0, 2, 'b'), (0, 3, 'c')");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(0, 4, BinaryString.fromString("d"))));
        skiff.execute(
                "UPDATE t SET s = 'B', p = 1 WHERE k = 2",
                "DELETE FROM t WHERE k = 1",
                "MERGE INTO t USING (VALUES (3), (5)) v(k) ON t.k = v.k"
                        + " WHEN MATCHED THEN UPDATE SET s = 'C' WHEN NOT MATCHED THEN INSERT VALUES (0, v.k, 'e')");
        List<String> rows = List.of("0 | 3 | C | 2 | 5", "0 | 4 | d | 3 | 2", "0 | 5 | e | 4 | 5", "1 | 2 | B | 1 | 3");
        assertThat(agreedRows(TRACKED)).isEqualTo(rows);

        skiff.execute("CALL sys.compact('default.t')");
        assertThat(agreedRows(TRACKED)).isEqualTo(rows);
        skiff.execute("CALL sys.compact(`table` => 'default.t', order_strategy => 'zorder', order_by => 's')");
        assertThat(agreedRows(TRACKED)).isEqualTo(rows);
        assertThat(skiff.query("SELECT k FROM `t$row_tracking` WHERE _ROW_ID = 3"))
                .containsExactly("4");
    }

    @Test
    void aTransactionGetsItsIdsAndItsSequenceNumberAtItsCommit() throws Exception {
        create("'write-only' = 'true'");
        skiff.execute("INSERT INTO t VALUES (0, 1, 'a'), (0, 2, 'b'), (0, 3, 'c')");
        skiff.execute(
                "BEGIN",
                "INSERT INTO t VALUES (0, 7, 'x'), (0, 8, 'y')",
                "UPDATE t SET s = upper(s) WHERE p = 0 AND k <> 3",
                "DELETE FROM t WHERE p = 0 AND k IN (1, 7)");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(1, 4, null)));
        skiff.execute("COMMIT");

        assertThat(agreedRows(TRACKED))
                .containsExactly("0 | 2 | B | 1 | 3", "0 | 3 | c | 2 | 1", "0 | 8 | Y | 4 | 3", "1 | 4 | NULL | 3 | 2");
    }

    @Test
    void aConditionOnIdsSkipsFiles() throws Exception {
        create("'write-only' = 'true'");
        skiff.execute("INSERT INTO t VALUES (0, 1, 'a'), (0, 2, 'b')", "INSERT INTO t VALUES (0, 3, 'c'), (0, 4, 'd')");
        String query = "SELECT k FROM `t$row_tracking` WHERE ";

        assertThat(skiff.query(query + "_ROW_ID > 2")).containsExactly("4");
        assertThat(skiff.query(query + "_ROW_ID <> 2 AND _ROW_ID <= 3")).containsExactly("1", "2", "4");
        assertThat(skiff.query(query + "_ROW_ID IN (1, 9) OR s = 'c'")).containsExactly("2", "3");
        assertThat(String.join("\n", skiff.query("EXPLAIN " + query + "_ROW_ID > 2")))
                .contains("files=1/2");
    }

    private void create(String option) throws SQLException {
        skiff.execute(
                "CREATE TABLE t (p INT, k INT, s STRING) PARTITIONED BY (p) WITH ('row-tracking.enabled' = 'true', "
                        + option + ")");
    }
}
