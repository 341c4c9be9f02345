package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.table.sink.StreamWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.tag.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What upkeep must leave because of what Paimon has done or is yet to do, and what it must not leave for ever. */
class SparedFilesTest extends SharedWarehouse {
    private static final String KEEP_ONE = "'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1'";
    private static final String EXPIRE = "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => %d)";

    @Test
    void paimonsFastForwardJoinsTwoLines() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('default.t', 'fork')",
                "CALL sys.create_branch('default.t', 'b', 'fork')",
                "INSERT INTO t VALUES (2)",
                "INSERT INTO `t$branch_b` VALUES (12)",
                "INSERT INTO `t$branch_b` VALUES (13)");
        paimon.table("t$branch_b")
                .newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();
        paimon.table("t").fastForward("b");
        paimon.table("t").deleteBranch("b");
        skiff.execute(removeOrphans());
        assertThat(agreedRows("t")).containsExactly("1", "12", "13");
    }

    @Test
    void aFileThatCameBackIsSparedForEachSnapshotThatHasIt() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (0)",
                "INSERT OVERWRITE t VALUES (1)",
                "INSERT OVERWRITE t VALUES (2)",
                EXPIRE.formatted(2));
        FileStoreTable table = (FileStoreTable) paimon.table("t");
        try (TableCommitImpl commit = table.newCommit("undo")) {
            commit.rollbackToAsLatest(Tag.fromSnapshotAndTagTtl(table.snapshot(2), Duration.ZERO, LocalDateTime.MIN));
        }
        skiff.execute("INSERT OVERWRITE t VALUES (3)", EXPIRE.formatted(3));
        assertThat(skiff.query("SELECT n FROM t VERSION AS OF 4")).containsExactly("1");
        skiff.execute(EXPIRE.formatted(1));
        assertThat(dataFiles()).hasSize(1);
    }

    @Test
    void aJobKeepsItsSnapshotAndItsUncommittedFiles() throws Exception {
        skiff.execute("CREATE TABLE t (n INT) WITH (" + KEEP_ONE + ")");
        StreamWriteBuilder job = paimon.table("t").newStreamWriteBuilder().withCommitUser("orders");
        List<CommitMessage> first;
        List<CommitMessage> second;
        try (StreamTableWrite write = job.newWrite();
                StreamTableCommit commit = job.newCommit()) {
            write.write(GenericRow.of(1));
            first = write.prepareCommit(true, 1);
            write.write(GenericRow.of(2));
            second = write.prepareCommit(true, 2);
            commit.commit(1, first);
        }
        assertThat(warnings("INSERT INTO t VALUES (3)"))
                .singleElement()
                .asString()
                .contains("'orders'", "stoppedJobs");
        assertThat(warnings("INSERT INTO t VALUES (4)")).isEmpty();
        assertThat(warnings(EXPIRE.formatted(1))).first().asString().contains("'orders'");
        assertThat(warnings(removeOrphans())).first().asString().contains("'orders'");
        skiff.execute("CALL sys.create_tag('default.t', 'fork')", "CALL sys.create_branch('default.t', 'b', 'fork')");
        for (String call : List.of("rollback_to('default.t', 2)", "fast_forward('default.t', 'b')")) {
            assertThatThrownBy(() -> skiff.execute("CALL sys." + call)).hasMessageContaining("'orders'");
        }

        try (StreamTableCommit restored = job.newCommit()) {
            restored.filterAndCommit(Map.of(1L, first, 2L, second));
        }
        skiff.execute("INSERT INTO t VALUES (5)");
        assertThat(agreedRows("t")).containsExactly("1", "2", "3", "4", "5");
        assertThat(agreedRows("t$snapshots")).hasSize(2);
        try (Skiff told = Skiff.open(paimon.warehouse(), "stoppedJobs=orders")) {
            told.execute(EXPIRE.formatted(1));
        }
        assertThat(agreedRows("t$snapshots")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "'tag.creation-period' = 'daily'; 2024-01-05; 2024-01-06 night",
                "'tag.creation-period' = 'hourly', 'tag.period-formatter' = 'without_dashes_and_spaces'; 2024010513; 2024010514",
                "'tag.creation-period' = 'two-hours'; 2024-01-05 12; 2024-01-05 14",
                "'tag.creation-period-duration' = '12 h'; 202401051200; 202401060000"
            })
    void expiryWaitsForTheAutomaticTag(String options, String period, String nextPeriod) throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT) WITH ('tag.automatic-creation' = 'process-time', 'write-only' = 'true', "
                        + options + ")",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('default.t', '" + period + "')",
                "CALL sys.create_tag('default.t', 'no period')");
        assertThatThrownBy(() -> skiff.execute("CALL sys.create_tag('default.t', '" + nextPeriod + "')"))
                .hasMessageContaining(period);
        assertThatThrownBy(() -> paimon.table("t").createTag(nextPeriod)).hasMessageContaining("auto-tagged");

        skiff.execute("INSERT INTO t VALUES (2)", "INSERT INTO t VALUES (3)");
        assertThat(warnings(EXPIRE.formatted(1)))
                .anyMatch(warning -> warning.matches("Expiry.*snapshot 2.*tag.automatic-creation.*"));
        skiff.execute("ALTER TABLE t SET ('write-only' = 'false', " + KEEP_ONE + ")");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(4)));
        assertThat(skiff.query("SELECT snapshot_id FROM t$tags")).contains("2");
        skiff.execute("INSERT INTO t VALUES (5)");
        assertThat(agreedRows("t$snapshots")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"expire_snapshots", "remove_orphan_files"})
    void theFilesOfARollbackAndOfADeletedBranchGoInTime(String procedure) throws Exception {
        Path foreign =
                Files.createDirectories(folder.resolve("external/bucket-0")).resolve("of-another-table.orc");
        Files.writeString(foreign, "rows");
        skiff.execute(
                "CREATE TABLE t (n INT) WITH ('data-file.external-paths' = 'file:" + folder.resolve("external")
                        + "', 'data-file.external-paths.strategy' = 'round-robin')",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('default.t', 'fork')",
                "CALL sys.create_branch('default.t', 'b', 'fork')",
                "INSERT INTO t VALUES (2)",
                "INSERT INTO `t$branch_b` VALUES (3)",
                "CALL sys.rollback_to('default.t', 'fork')",
                "CALL sys.delete_branch('default.t', 'b')",
                "CALL sys." + procedure + "('default.t')");
        Path table = paimon.warehouse().resolve("default.db/t");
        Files.createDirectories(table.resolve("branch/.dropped-1/schema"));
        assertThat(dataFiles()).as("while a query may be reading them").hasSize(3);

        skiff.execute("CALL sys." + procedure + "(`table` => 'default.t', older_than => " + now() + ")");
        assertThat(dataFiles()).hasSize(1);
        assertThat(agreedRows("t")).containsExactly("1");
        assertThat(foreign).exists();
        assertThat(table.resolve("branch")).isEmptyDirectory();
        assertThat(table.resolve(".dropped")).isEmptyDirectory();
        assertThat(skiff.query(removeOrphans())).containsExactly("0 | 0");
    }

    private List<String> warnings(String sql) throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.execute(sql);
            List<String> messages = new ArrayList<>();
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                messages.add(warning.getMessage());
            }
            return messages;
        }
    }

    private List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    private static String removeOrphans() throws InterruptedException {
        return "CALL sys.remove_orphan_files('default.t', " + now() + ")";
    }

    /** A time after that of every file. */
    private static String now() throws InterruptedException {
        Thread.sleep(5);
        return "'" + LocalDateTime.now(ZoneId.systemDefault()).toString().replace('T', ' ') + "'";
    }
}
