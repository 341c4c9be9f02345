package dev.skiff.tck.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a job is recognised, what is said of it, and where the rules end. {@link JobModelTest} has the rows. */
class BesideAJobTest {
    private static final String KEYED = "'primary-key' = 'p,k', 'bucket' = '1'";
    private static final String UPDATE = "UPDATE t SET v = 0 WHERE p = 0 AND k = 1";

    @TempDir
    Path folder;

    private Skiff skiff;
    private Paimon paimon;
    private StreamWriter job;

    @AfterEach
    void close() throws Exception {
        job.close();
        paimon.close();
        skiff.close();
    }

    @Test
    void aRefusalNamesTheJobAndTheSettingThatHoldsUntilItCommitsAgain() throws Exception {
        start("", KEYED);
        assertRefused(UPDATE).hasMessageContainingAll("'job'", "snapshot 1 at 20", "SET stoppedJobs = 'job@1'");
        skiff.execute("SET stoppedJobs = 'job@1'", UPDATE);
        job.restart();
        commit(0, 1, 7);
        assertRefused(UPDATE).hasMessageContaining("snapshot 3");
        try (Skiff told = Skiff.open(warehouse(), "stoppedJobs=other,job")) {
            assertThat(told.execute(UPDATE)).isEqualTo(1);
        }
        assertRefused(UPDATE);
    }

    @Test
    void aJobThatStartsDuringATransactionIsSeenByItsCommit() throws Exception {
        create("", KEYED);
        skiff.execute("BEGIN", "INSERT INTO t VALUES (0, 9, 9)");
        commit(0, 1, 1);
        assertRefused("COMMIT");
        assertThat(paimon.rows("t")).containsExactly("0 | 1 | 1");
    }

    @Test
    void upkeepLeavesTheJobItsPartitionsAndItsCompaction() throws Exception {
        start("PARTITIONED BY (p)", KEYED);
        skiff.execute(
                "INSERT INTO t VALUES (1, 1, 1)",
                "CALL sys.create_tag('t', 'now')",
                "ALTER TABLE t SET ('partition.expiration-time' = '0 s', 'partition.expiration-strategy' = 'update-time')");
        assertThat(skiff.query("CALL sys.maintain('t')"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("expire_partitions | done | 1 partition (p=1)"),
                        row -> assertThat(row).contains("compact | skipped", "'job'"));
        assertRefused("CALL sys.purge_files('t')");
        assertRefused("CALL sys.rollback_to_as_latest('t', 'now')");
        commit(0, 4, 4);
        skiff.execute("CALL sys.compact_manifest('t')");
        job.restart();
        commit(0, 1, 5);
        assertThat(paimon.rows("t")).containsExactly("0 | 1 | 5", "0 | 2 | 2", "0 | 3 | 3", "0 | 4 | 4");
    }

    @Test
    void aJobWhoseInputHasEndedIsNoJob() throws Exception {
        start("", KEYED);
        job.finish();
        assertThat(skiff.execute(UPDATE)).isEqualTo(1);
    }

    @Test
    void aJobThatHasLongBeenSilentIsTakenForStoppedWithAWarning() throws Exception {
        start("", KEYED);
        Path snapshot = warehouse().resolve("default.db/t/snapshot/snapshot-1");
        Files.writeString(
                snapshot,
                Files.readString(snapshot)
                        .replaceAll(
                                "(\"timeMillis\" : )\\d+",
                                "$1"
                                        + (System.currentTimeMillis()
                                                - Duration.ofHours(2).toMillis())));
        assertThat(warnings(UPDATE)).anyMatch(warning -> warning.contains("'job'") && warning.contains("only idle"));
        assertThat(paimon.rows("t")).contains("0 | 1 | 0");
    }

    @Test
    void aBranchOfALiveTableIsFree() throws Exception {
        start("", KEYED);
        skiff.execute("CALL sys.create_tag('default.t', 'now')", "CALL sys.create_branch('default.t', 'b', 'now')");
        assertThat(skiff.execute("UPDATE `t$branch_b` SET v = 0")).isEqualTo(3);
        assertRefused(UPDATE);
    }

    @Test
    void theLastRowOfABucketIsDeletedOnceTheJobHasWrittenOn() throws Exception {
        start("", KEYED);
        assertRefused("DELETE FROM t WHERE k = 3").hasMessageContaining("the last that was written");
        CompletableFuture<Long> deleted = CompletableFuture.supplyAsync(() -> {
            try {
                return skiff.execute("DELETE FROM t WHERE v = 3");
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        Thread.sleep(200);
        commit(0, 4, 4);
        assertThat(deleted.get()).isEqualTo(1);
        assertThat(paimon.rows("t")).containsExactly("0 | 1 | 1", "0 | 2 | 2", "0 | 4 | 4");
        commit(0, 3, 30);
        assertThat(paimon.rows("t")).contains("0 | 3 | 30");
    }

    @Test
    void aPartitionIsFreeOnceTheJobHasLeftItUnlessItKeepsComingBack() throws Exception {
        start("PARTITIONED BY (p)", KEYED + ", 'deletion-vectors.enabled' = 'true'");
        commit(1, 1, 1);
        commit(1, 2, 2);
        assertRefused(UPDATE);
        commit(1, 3, 3);
        assertThat(skiff.execute(UPDATE)).isEqualTo(1);
        assertThat(warnings("CALL sys.compact('default.t')"))
                .anyMatch(warning -> warning.contains("left to the streaming job"));
        commit(0, 2, 20);
        for (int key = 4; key < 8; key++) {
            commit(1, key, key);
        }
        assertRefused(UPDATE);
        assertThat(paimon.rows("t"))
                .startsWith("0 | 1 | 0", "0 | 2 | 20", "0 | 3 | 3")
                .hasSize(10);
    }

    @Test
    void aJobKeepsTheOptionsThatItStartedWith() throws Exception {
        start("", KEYED);
        skiff.execute("ALTER TABLE t SET ('write-only' = 'true')");
        commit(0, 4, 4);
        assertRefused(UPDATE);
        job.close();
        job = new StreamWriter((FileStoreTable) paimon.table("t"), "job", folder);
        commit(0, 5, 5);
        assertThat(skiff.execute(UPDATE)).isEqualTo(1);
    }

    @Test
    void compactionIsLeftToTheJob() throws Exception {
        start("", "'bucket' = '-1'");
        for (int key = 4; key < 12; key++) {
            skiff.execute("INSERT INTO t VALUES (0, " + key + ", 0)");
        }
        assertRefused("CALL sys.compact('default.t')");
        assertThat(skiff.query("SELECT DISTINCT commit_kind FROM `t$snapshots`"))
                .containsExactly("APPEND");
    }

    @Test
    void aKeyThatMovesBetweenPartitionsCanOnlyBeDeleted() throws Exception {
        create("PARTITIONED BY (p)", "'primary-key' = 'k', 'write-only' = 'true'");
        skiff.execute("INSERT INTO t VALUES (0, 1, 1), (0, 2, 2), (0, 3, 3), (1, 4, 4)");
        FileStoreTable table = (FileStoreTable) paimon.table("t");
        try (var write = table.newWrite("job");
                var commit = table.newCommit("job")) {
            write.write(GenericRow.of(1, 5, 5), 0);
            commit.commit(1, write.prepareCommit(true, 1));
        }
        assertRefused("INSERT INTO t VALUES (0, 9, 9)").hasMessageContaining("index in its memory");
        assertThat(skiff.execute("DELETE FROM t WHERE k = 1")).isEqualTo(1);
        assertThat(paimon.rows("t")).containsExactly("0 | 2 | 2", "0 | 3 | 3", "1 | 4 | 4", "1 | 5 | 5");
    }

    @Test
    void underSnapshotOrderingTheLaterCommitWinsAndATransactionKeepsItsOwnOrder() throws Exception {
        start("", KEYED + ", 'write-only' = 'true', 'sequence.snapshot-ordering' = 'true'");
        job.send(GenericRow.of(0, 3, 300));
        skiff.execute(
                "BEGIN", "UPDATE t SET v = v + 10", "DELETE FROM t WHERE k = 1", "UPDATE t SET v = v + 10", "COMMIT");
        assertThat(paimon.rows("t")).containsExactly("0 | 2 | 22", "0 | 3 | 23");
        skiff.execute("CALL sys.compact('default.t')");
        job.checkpoint();
        assertThat(skiff.query("SELECT * FROM t"))
                .isEqualTo(paimon.rows("t"))
                .containsExactly("0 | 2 | 22", "0 | 3 | 300");
    }

    @Test
    void aDeleteOfRowsThatWaitForTheCompactionJobIsRefusedRatherThanMissingThem() throws Exception {
        start("", KEYED + ", 'write-only' = 'true', 'deletion-vectors.enabled' = 'true'");
        FileStoreTable table = ((FileStoreTable) paimon.table("t")).copy(Map.of("write-only", "false"));
        try (StreamWriter compactor = new StreamWriter(table, "compactor", folder)) {
            compactor.compact(List.of(BinaryRow.EMPTY_ROW));
            compactor.checkpoint();
            commit(0, 4, 4);
            assertRefused("DELETE FROM t WHERE k = 4").hasMessageContaining("hidden");
            assertThat(skiff.execute("DELETE FROM t WHERE k = 5")).isZero();
        }
    }

    private void start(String partitioning, String options) throws Exception {
        create(partitioning, options);
        job.send(GenericRow.of(0, 1, 1));
        job.send(GenericRow.of(0, 2, 2));
        commit(0, 3, 3);
    }

    private void create(String partitioning, String options) throws Exception {
        skiff = Skiff.open(warehouse());
        paimon = Paimon.open(warehouse());
        skiff.execute("CREATE TABLE t (p INT, k INT, v INT) " + partitioning + " WITH (" + options + ")");
        job = new StreamWriter((FileStoreTable) paimon.table("t"), "job", folder);
    }

    private void commit(int partition, int key, int value) throws Exception {
        job.send(GenericRow.of(partition, key, value));
        job.checkpoint();
    }

    private AbstractThrowableAssert<?, ?> assertRefused(String sql) {
        return assertThatThrownBy(() -> skiff.execute(sql))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("55006"));
    }

    private List<String> warnings(String sql) throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(sql);
            return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(SQLWarning::getMessage)
                    .toList();
        }
    }

    private Path warehouse() {
        return folder.resolve("warehouse");
    }
}
