package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.predicate.PredicateBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Skiff's fast-forward leaves, as Paimon reads it and goes on from it. */
class FastForwardTest extends SharedWarehouse {
    private static final String FAST_FORWARD = "CALL sys.fast_forward('default.t', 'b')";

    @Test
    void aTableThatHasNotChangedTakesTheBranchsHistory() throws Exception {
        fork("CREATE TABLE t (k INT, v INT)");
        skiff.execute(
                "INSERT INTO `t$branch_b` VALUES (3, 0)",
                "CALL sys.create_tag('default.t$branch_b', 'half')",
                "ALTER TABLE `t$branch_b` ADD w INT",
                "INSERT INTO `t$branch_b` VALUES (4, 0, 1)");
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(FAST_FORWARD);
            assertThat((Throwable) statement.getWarnings()).hasMessageStartingWith("sys.fast_forward");
        }
        assertThat(agreedRows("t$snapshots")).hasSize(3).isEqualTo(agreedRows("t$branch_b$snapshots"));
        assertThat(agreedRows("t")).hasSize(4).contains("4 | 0 | 1");
        assertThat(atTag("half")).containsExactly("1 | 0", "2 | 0", "3 | 0");
    }

    @Test
    void whatTheTableHadStaysInReach() throws Exception {
        fork("CREATE TABLE t (k INT, v INT)");
        skiff.execute(
                "INSERT INTO t VALUES (3, 1)",
                "CALL sys.create_tag('default.t', 'ours')",
                "INSERT INTO `t$branch_b` VALUES (4, 2)");
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(FAST_FORWARD);
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("VERSION AS OF 2");
        }
        assertThat(agreedRows("t")).containsExactly("1 | 0", "2 | 0", "4 | 2");
        assertThat(skiff.query("SELECT k FROM t VERSION AS OF 2")).containsExactly("1", "2", "3");
        assertThat(atTag("ours")).containsExactly("1 | 0", "2 | 0", "3 | 1");
        skiff.execute("CALL sys.rollback_to('default.t', 'ours')");
        assertThat(agreedRows("t")).containsExactly("1 | 0", "2 | 0", "3 | 1");
    }

    @Test
    void aTagKeepsAColumnThatTheBranchDroppedAfterIt() throws Exception {
        fork("CREATE TABLE t (k INT, v INT)");
        skiff.execute(
                "INSERT INTO t VALUES (3, 1)",
                "INSERT INTO `t$branch_b` VALUES (4, 2)",
                "CALL sys.create_tag('default.t$branch_b', 'wide')",
                "ALTER TABLE `t$branch_b` DROP v",
                FAST_FORWARD);
        assertThat(agreedRows("t")).containsExactly("1", "2", "4");
        assertThat(atTag("wide")).containsExactly("1 | 0", "2 | 0", "4 | 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void columnsOfOneIdOnTheTwoLinesStayApart(String format) throws Exception {
        fork("CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('bucket' = '1', 'file.format' = '" + format
                + "')");
        skiff.execute(
                "ALTER TABLE t ADD note STRING",
                "INSERT INTO t VALUES (3, 1, 'main')",
                "CALL sys.create_tag('default.t', 'ours')",
                "ALTER TABLE `t$branch_b` ADD place ROW<x INT, y INT>",
                "INSERT INTO `t$branch_b` VALUES (4, 2, ROW(7, 8))",
                "CALL sys.create_tag('default.t$branch_b', 'theirs')",
                "ALTER TABLE `t$branch_b` RENAME v TO w",
                "INSERT INTO `t$branch_b` VALUES (5, 3, ROW(9, 9))",
                FAST_FORWARD);
        assertThat(agreedRows("t")).hasSize(4).isEqualTo(agreedRows("t$branch_b"));
        assertThat(skiff.query("SELECT w FROM t WHERE place.x = 7")).containsExactly("2");
        assertThat(atTag("ours")).containsExactly("1 | 0 | NULL", "2 | 0 | NULL", "3 | 1 | main");
        assertThat(atTag("theirs")).isEqualTo(agreedRows("t").subList(0, 3));
        assertThatThrownBy(() -> skiff.execute("CALL sys.rollback_to('default.t', 'ours')"))
                .hasMessageContaining("VERSION AS OF 2");

        List<String> schemas = skiff.query("SELECT schema_id FROM t$schemas");
        skiff.execute("INSERT INTO `t$branch_b` VALUES (6, 4, ROW(1, 1))", FAST_FORWARD);
        assertThat(skiff.query("SELECT schema_id FROM t$schemas")).isEqualTo(schemas);
        skiff.execute("ALTER TABLE t ADD later INT", "CALL sys.compact('default.t')");
        assertThat(agreedRows("t"))
                .isEqualTo(agreedRows("t$branch_b").stream()
                        .map(row -> row + " | NULL")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'file-index.bloom-filter.columns' = 'k', 'file-index.in-manifest-threshold' = '1 b'",
                "'deletion-vectors.enabled' = 'true'",
                "'primary-key' = 'k', 'bucket' = '1', 'deletion-vectors.enabled' = 'true'"
            })
    void paimonsUpkeepTakesNoLiveFileAfterwards(String options) throws Exception {
        fork("CREATE TABLE t (k INT, v INT) WITH (" + options + ")");
        skiff.execute("INSERT OVERWRITE t VALUES (3, 1)");
        for (int k = 4; k <= 6; k++) {
            skiff.execute(
                    "INSERT INTO `t$branch_b` VALUES (" + k + ", 2)",
                    "CALL sys.create_tag('default.t$branch_b', 'k" + k + "')");
        }
        if (options.contains("deletion-vectors")) {
            skiff.execute("DELETE FROM `t$branch_b` WHERE k = 1");
        }
        List<String> rows = agreedRows("t$branch_b");
        skiff.execute(FAST_FORWARD, "CALL sys.delete_branch('default.t', 'b')");

        paimon.table("t").deleteTags("fork,k6");
        paimon.table("t")
                .newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();
        paimon.table("t").deleteTag("k5");
        assertThat(agreedRows("t")).isEqualTo(rows);
        assertThat(atTag("k4")).containsExactly("1 | 0", "2 | 0", "4 | 2");
        var read = paimon.table("t")
                .newReadBuilder()
                .withFilter(new PredicateBuilder(paimon.table("t").rowType()).equal(0, 2));
        List<Integer> found = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> found.add(row.getInt(0)));
        assertThat(found).contains(2);
    }

    /** Paimon writes the first rows, since it writes file indexes. */
    private void fork(String create) throws Exception {
        skiff.execute(create);
        paimon.write(paimon.table("t"), List.of(GenericRow.of(1, 0), GenericRow.of(2, 0)));
        skiff.execute("CALL sys.create_tag('default.t', 'fork')", "CALL sys.create_branch('default.t', 'b', 'fork')");
    }

    private List<String> atTag(String tag) throws Exception {
        List<String> rows = Paimon.rows(paimon.table("t").copy(Map.of("scan.tag-name", tag)));
        assertThat(skiff.query("SELECT * FROM t VERSION AS OF '" + tag + "'"))
                .containsExactlyInAnyOrderElementsOf(rows);
        return rows;
    }
}
