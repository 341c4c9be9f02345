package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.table.Table;
import java.util.List;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Procedures, system tables and transactions under the REST catalog, with Paimon as the other party. */
class RestHistoryTest extends WithRestServer {
    @BeforeEach
    void threeSnapshots() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '1')",
                "INSERT INTO t VALUES (1)",
                "INSERT INTO t VALUES (2)",
                "INSERT INTO t VALUES (3)");
    }

    @Test
    void tagsAreShared() throws Exception {
        skiff.execute("CALL sys.create_tag('default.t', 'ours', 1)");
        paimon.catalog().createTag(id("t"), "theirs", 2L, null, false);
        assertThat(paimon.catalog().getTag(id("t"), "ours").snapshot().id()).isEqualTo(1);
        assertThat(skiff.query("SELECT COUNT(*) FROM t VERSION AS OF 'theirs'")).containsExactly("2");
        skiff.execute("CALL sys.delete_tag('default.t', 'theirs')");
        assertThat(table("t").tagManager().allTagNames()).containsExactly("ours");
    }

    @Test
    void aConsumersPositionIsCommittedAndRolledBackByTheServer() throws Exception {
        String changes = "SELECT k FROM changes('t', consumer => 'c')";
        String feed = "INSERT INTO u " + changes;
        skiff.execute("CREATE TABLE u AS " + changes, feed, "INSERT INTO t VALUES (4)", feed, feed);
        assertRows("u", "1", "2", "3", "4");
        skiff.execute("CALL sys.rollback_to('default.u', snapshot_id => 1)", feed, feed);
        assertRows("u", "1", "2", "3", "4");
        skiff.execute("CREATE OR REPLACE TABLE u AS SELECT 0 AS k, 0 AS n", "ALTER TABLE u DROP COLUMN n", feed);
        assertRows("u", "0", "1", "2", "3", "4");
    }

    @Test
    void aRollbackGoesThroughTheServerAndFreesIds() throws Exception {
        skiff.execute(
                "CALL sys.reset_consumer('default.t', 'reader', 3)",
                "CALL sys.rollback_to('default.t', snapshot_id => 1)");
        assertThat(server.takeRequests()).contains("POST /databases/default/tables/t/rollback");
        assertRows("t", "1");
        assertThat(skiff.query("SELECT * FROM t$consumers")).containsExactly("reader | 2");
        skiff.execute("INSERT INTO t VALUES (4)");
        assertRows("t", "1", "4");
        table("t").rollbackTo(1);
        paimon.write(table("t"), List.of(GenericRow.of(5)));
        assertRows("t", "1", "5");
    }

    @Test
    void expiryAndOrphanRemovalSpareATagToRollBackTo() throws Exception {
        skiff.execute(
                "CALL sys.create_tag('default.t', 'first', 1)",
                "CALL sys.compact('default.t')",
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)",
                "CALL sys.remove_orphan_files('default.t')");
        assertThat(skiff.query("SELECT snapshot_id FROM t$snapshots")).containsExactly("4");
        assertRows("t", "1", "2", "3");
        skiff.execute("CALL sys.rollback_to('default.t', 'first')");
        assertRows("t", "1");
    }

    @Test
    void branchesAreSharedAndFastForwarded() throws Exception {
        skiff.execute(
                "CALL sys.create_tag('default.t', 'second', 2)",
                "CALL sys.create_branch('default.t', 'ours', 'second')",
                "ALTER TABLE t$branch_ours ADD v INT",
                "INSERT INTO t$branch_ours VALUES (7, 70)");
        paimon.catalog().createBranch(id("t"), "theirs", null);
        paimon.write(table("t$branch_theirs"), List.of(GenericRow.of(8)));
        assertRows("t$branch_ours", "1 | NULL", "2 | NULL", "7 | 70");
        assertRows("t$branch_theirs", "8");
        assertRows("t", "1", "2", "3");
        assertThat(skiff.query("SHOW TABLES")).containsExactly("t");
        assertThat(skiff.query("SELECT column_name FROM information_schema.columns"))
                .containsExactly("k");
        assertThat(skiff.query("SELECT branch_name FROM t$branches")).containsExactly("ours", "theirs");

        skiff.execute("CALL sys.fast_forward('default.t', 'ours')", "CALL sys.delete_branch('default.t', 'theirs')");
        assertRows("t", "1 | NULL", "2 | NULL", "7 | 70");
        assertThat(paimon.catalog().listBranches(id("t"))).containsExactly("ours");
    }

    @Test
    void aFastForwardOverTheTablesOwnChangesRemovesNothing() throws Exception {
        skiff.execute(
                "CALL sys.create_tag('default.t', 'second', 2)",
                "CALL sys.create_branch('default.t', 'b', 'second')",
                "INSERT INTO t$branch_b VALUES (7)",
                "CALL sys.expire_snapshots(`table` => 'default.t$branch_b', retain_max => 1, retain_min => 1)",
                "CALL sys.compact('default.t')",
                "CALL sys.create_tag('default.t', 'own')",
                "CALL sys.fast_forward('default.t', 'b')",
                "CALL sys.delete_branch('default.t', 'b')",
                "CALL sys.delete_tag('default.t', 'second')");
        table("t")
                .newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMax(1)
                        .snapshotRetainMin(1)
                        .build())
                .expire();
        assertRows("t", "1", "2", "7");
        assertThat(skiff.query("SELECT * FROM t VERSION AS OF 'own' ORDER BY k"))
                .containsExactly("1", "2", "3");
    }

    @Test
    void whatWouldCostATagOrABranchIsRefused() throws Exception {
        skiff.execute(
                "CALL sys.create_tag('default.t', 'second', 2)",
                "CALL sys.create_branch('default.t', 'b', 'second')",
                "ALTER TABLE t$branch_b ADD v INT",
                "CALL sys.create_tag('default.t', 'third', 3)");
        assertFails("2BP01", "CALL sys.fast_forward('default.t', 'b')").hasMessageContaining("[third]");
        assertFails("2BP01", "CALL sys.rollback_to('default.t', snapshot_id => 1)")
                .hasMessageContaining("'b'");
        assertRows("t", "1", "2", "3");
    }

    @Test
    void everySystemTableIsRead() throws Exception {
        skiff.execute("CALL sys.compact('default.t')");
        for (String name : Table.SYSTEM_TABLES) {
            if (name.equals("row_tracking")) {
                assertState("0A000", () -> skiff.query("SELECT * FROM t$row_tracking"))
                        .hasMessageContaining("row-tracking.enabled");
                continue;
            }
            boolean empty = List.of(
                            "branches", "consumers", "load_errors", "loads", "statistics", "table_indexes", "tags")
                    .contains(name);
            assertThat(skiff.query("SELECT * FROM t$" + name).isEmpty())
                    .as(name)
                    .isEqualTo(empty);
        }
    }

    @Test
    void aTransactionWritesOneTableAndReadsOthers() throws Exception {
        skiff.execute("CREATE TABLE u (k INT)");
        skiff.connection().setAutoCommit(false);
        skiff.execute("INSERT INTO u SELECT * FROM t WHERE k < 3", "DELETE FROM u WHERE k = 1");
        skiff.connection().commit();
        assertThat(paimon.rows("u")).containsExactly("2");

        skiff.execute("INSERT INTO u VALUES (8)");
        assertState("0A000", () -> {
                    skiff.execute("INSERT INTO t VALUES (9)");
                    skiff.connection().commit();
                })
                .hasMessageContaining("several tables");
        skiff.connection().rollback();
        assertRows("u", "2");
        assertRows("t", "1", "2", "3");
    }

    @Test
    void aTransactionLosesIfAnotherTableThatItReadHasChanged() throws Exception {
        skiff.execute("CREATE TABLE u (k INT)");

        skiff.connection().setAutoCommit(false);
        skiff.execute("INSERT INTO u SELECT * FROM t");
        paimon.write(table("t"), List.of(GenericRow.of(4)));
        assertState("40001", () -> skiff.connection().commit());
        assertRows("u");
    }

    @Test
    void theRulesBesideAJobHold() throws Exception {
        StreamWriteBuilder job = table("t").newStreamWriteBuilder().withCommitUser("job");
        try (StreamTableWrite write = job.newWrite();
                StreamTableCommit commit = job.newCommit()) {
            write.write(GenericRow.of(4));
            commit.commit(5, write.prepareCommit(true, 5));
        }
        assertFails("55006", "CALL sys.rollback_to('default.t', snapshot_id => 1)");
        assertFails("55006", "TRUNCATE TABLE t");
        assertFails("55006", "CREATE OR REPLACE TABLE t (x INT)");
        assertRows("t", "1", "2", "3", "4");
    }
}
