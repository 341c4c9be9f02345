package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.partition.file.SuccessFile;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;

/** The procedures whose work is on files, with Paimon as the judge. {@code procedures.slt} has arguments and results. */
class ProceduresTest extends SharedWarehouse {
    @Test
    void restoredRowsOutliveTheirTagAndPaimonsExpiry() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (1, 1), (2, 2)",
                "DELETE FROM t WHERE k = 2",
                "CALL sys.create_tag('t', 'good')",
                "INSERT OVERWRITE t VALUES (3, 3)",
                "INSERT INTO t VALUES (4, 4)",
                "CALL sys.expire_snapshots('t', 1)",
                "CALL sys.rollback_to_as_latest('t', 'good')");
        paimon.table("t").deleteTag("good");
        paimon.table("t")
                .newExpireSnapshots()
                .config(ExpireConfig.builder().snapshotRetainMax(1).build())
                .expire();
        skiff.execute("INSERT INTO t VALUES (1, 5), (3, 6)");
        assertThat(agreedRows("t")).containsExactly("1 | 5", "3 | 6");
    }

    @Test
    void aPurgeLeavesOneSnapshotAndNoData() throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY) WITH ('bucket' = '1', 'changelog-producer' = 'input', 'changelog.time-retained' = '9 d')",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('t', 'one')",
                "CALL sys.create_branch('t', 'b', 'one')",
                "INSERT INTO `t$branch_b` VALUES (2)",
                "INSERT INTO t VALUES (3)",
                "CALL sys.rollback_to('t', 'one')",
                "CALL sys.reset_consumer('t', 'reader', 1)");
        assertThatThrownBy(() -> skiff.execute("CALL sys.purge_files('t$branch_b')"))
                .hasMessageContaining("shares");
        assertThat(told("CALL sys.purge_files('t')"))
                .singleElement()
                .asString()
                .matches("sys.purge_files: .*deleted [1-9]\\d* files.*");
        assertThat(files("bucket-0", "")).isEmpty();
        assertThat(agreedRows("t$snapshots")).hasSize(1);
        for (String part : List.of("", "$tags", "$branches", "$consumers")) {
            assertThat(agreedRows("t" + part)).isEmpty();
        }
    }

    @Test
    void aReportCountsTheFilesThatReallyWent() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "INSERT OVERWRITE t VALUES (2)",
                "CALL sys.create_tag('t', 'two')",
                "INSERT OVERWRITE t VALUES (3)");
        for (String call : List.of("CALL sys.expire_snapshots('t', 1)", "CALL sys.delete_tag('t', 'two')")) {
            int before = files("bucket-0", "").size() + files("manifest", "").size();
            String report = told(call).get(0);
            int after = files("bucket-0", "").size() + files("manifest", "").size();
            assertThat(report).contains("with " + (before - after) + " files (");
        }
    }

    @Test
    void manifestsAreJoinedOnce() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "INSERT OVERWRITE t VALUES (2)",
                "INSERT INTO t VALUES (3)");
        assertThat(skiff.query("CALL sys.compact_manifest('t', dry_run => TRUE)")
                        .get(0))
                .contains("would replace", "3 files");
        skiff.execute("CALL sys.compact_manifest('t')", "CALL sys.compact_manifest('t')");
        assertThat(agreedRows("t$manifests")).hasSize(1);
        assertThat(agreedRows("t$snapshots")).hasSize(4);
        assertThat(agreedRows("t")).containsExactly("2", "3");
    }

    @Test
    void aLostDataFileIsGivenUpWithItsDeletionVector() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT) WITH ('deletion-vectors.enabled' = 'true')",
                "INSERT INTO t VALUES (1), (2)",
                "DELETE FROM t WHERE n = 1");
        Path lost = files("bucket-0", "data-").get(0);
        skiff.execute("INSERT INTO t VALUES (3)");
        Files.delete(lost);
        assertThat(skiff.query("CALL sys.remove_unexisting_files('t', TRUE)")).containsExactly(lost.toString());
        assertThat(skiff.query("CALL sys.remove_unexisting_files('t')")).containsExactly(lost.toString());
        assertThat(skiff.query("CALL sys.remove_unexisting_files('t')")).isEmpty();
        assertThat(agreedRows("t")).containsExactly("3");
        assertThat(agreedRows("t$table_indexes")).isEmpty();
    }

    @Test
    void aLostManifestIsGivenUp() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1), (2)");
        String lost = skiff.query("SELECT file_name FROM t$manifests").get(0);
        skiff.execute("INSERT INTO t VALUES (3)");
        skiff.close();
        Files.delete(files("manifest", lost).get(0));
        skiff = Skiff.open(folder.resolve("warehouse"));
        skiff.execute("CALL sys.remove_unexisting_manifests(tableId => 't')", "CALL sys.expire_snapshots('t', 1)");
        assertThat(agreedRows("t")).containsExactly("3");
        assertThat(skiff.query("SELECT total_record_count FROM t$snapshots")).containsExactly("1");
    }

    @Test
    void theHistoryCanStartAfterAGap() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)");
        for (int n = 1; n <= 4; n++) {
            skiff.execute("INSERT INTO t VALUES (" + n + ")");
        }
        Files.delete(files("snapshot", "snapshot-2").get(0));
        for (int wrong : new int[] {1, 2, 4, 5}) {
            assertThatThrownBy(() -> skiff.execute("CALL sys.repair_earliest_snapshot('t', " + wrong + ")"))
                    .hasMessageMatching("Cannot (start|read).*|Snapshot 5 does not exist.*");
        }
        assertThat(skiff.query("CALL sys.repair_earliest_snapshot('t', 3)")).containsExactly("1 | 3");
        assertThat(((FileStoreTable) paimon.table("t")).snapshotManager().earliestSnapshotId())
                .isEqualTo(3);
    }

    @Test
    void changelogsExpireByTheArgumentsAlone() throws Exception {
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY) WITH ('bucket' = '1', 'changelog-producer' = 'input', "
                + "'changelog.time-retained' = '9 d', 'write-only' = 'true')");
        for (int k = 1; k <= 5; k++) {
            skiff.execute("INSERT INTO t VALUES (" + k + ")");
        }
        skiff.execute("CALL sys.expire_snapshots('t', 1)");
        assertThat(skiff.query("CALL sys.expire_changelogs('t')")).containsExactly("0");
        assertThat(skiff.query("CALL sys.expire_changelogs('t', 4)")).containsExactly("1");
        assertThat(skiff.query("CALL sys.expire_changelogs('t', 1)")).containsExactly("2");
        skiff.execute("CALL sys.expire_changelogs('t', delete_all => TRUE)");
        assertThat(files("bucket-0", "changelog-")).hasSize(1);
        assertThat(agreedRows("t")).hasSize(5);
    }

    @Test
    void aMarkKeepsItsTimeOfCreation() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT, a STRING, b INT) PARTITIONED BY (a, b)", "INSERT INTO t VALUES (1, 'x/y', 2)");
        Path mark = folder.resolve("warehouse/default.db/t/a=x%2Fy/b=2/_SUCCESS");
        Files.writeString(mark, new SuccessFile(5, 6).toJson());
        skiff.execute("CALL sys.mark_partition_done('t', 'b=2,a=x/y;a=z,b=3')");
        SuccessFile renewed = SuccessFile.fromJson(Files.readString(mark));
        assertThat(renewed.creationTime()).isEqualTo(5);
        assertThat(renewed.modificationTime()).isGreaterThan(6);
        assertThat(files("a=z/b=3", "_SUCCESS")).hasSize(1);
        assertThatThrownBy(() -> skiff.execute("CALL sys.mark_partition_done('t', 'a=z')"))
                .hasMessageContaining("[a, b]");
        skiff.execute("ALTER TABLE t SET ('partition.mark-done-action' = 'success-file,done-partition')");
        assertThatThrownBy(() -> skiff.execute("CALL sys.mark_partition_done('t', 'a=z,b=3')"))
                .hasMessageContaining("done-partition");
    }

    private List<Path> files(String below, String prefix) throws Exception {
        try (Stream<Path> files = Files.list(folder.resolve("warehouse/default.db/t/" + below))) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .toList();
        }
    }
}
