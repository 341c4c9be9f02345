package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of the two can go on from the other's tags, branches, merged manifests and expiry. */
class SharedHistoryTest extends SharedWarehouse {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'deletion-vectors.enabled' = 'true'",
                "'changelog-producer' = 'input', 'changelog.num-retained.max' = '6'",
                "'changelog.num-retained.max' = '6'"
            })
    void expiryByTurnsKeepsWhatIsNeededAndNothingElse(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED, v INT) WITH ('snapshot.num-retained.min' = '2',"
                        + " 'snapshot.num-retained.max' = '3', 'manifest.merge-min-count' = '3', 'bucket' = '1', "
                        + options + ")",
                "INSERT INTO t VALUES (0, 0), (1, 0), (2, 0)",
                "CALL sys.create_tag('default.t', 'start')");
        for (int i = 1; i <= 24; i++) {
            if (i % 8 == 3) {
                paimon.write(paimon.table("t"), List.of(GenericRow.of(i % 3, i)));
            } else {
                skiff.execute("INSERT INTO t VALUES (" + i % 3 + ", " + i + ")");
            }
        }
        assertThat(agreedRows("t")).containsExactly("0 | 24", "1 | 22", "2 | 23");
        assertThat(agreedRows("t$snapshots")).hasSize(3);
        assertThat(Paimon.rows(paimon.table("t").copy(Map.of("scan.tag-name", "start"))))
                .containsExactly("0 | 0", "1 | 0", "2 | 0");
        skiff.execute("CALL sys.delete_tag('default.t', 'start')");
        Thread.sleep(5);
        FileStoreTable table = (FileStoreTable) paimon.table("t");
        assertThat(new LocalOrphanFilesClean(table, System.currentTimeMillis(), true)
                        .clean()
                        .getDeletedFilesPath())
                .isEmpty();
        table.newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();
        assertThat(agreedRows("t")).hasSize(3);
    }

    @Test
    void aBranchOfOneIsWrittenAndAdoptedByTheOther() throws Exception {
        skiff.execute(
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)",
                "CALL sys.create_tag('default.t', 'fork')",
                "CALL sys.create_branch('default.t', 'ours', 'fork')");
        paimon.table("t").createBranch("theirs", "fork");
        paimon.write(paimon.table("t$branch_ours"), List.of(GenericRow.of(2)));
        skiff.execute(
                "INSERT INTO t /*+ OPTIONS('branch' = 'theirs') */ VALUES (3)",
                "CALL sys.fast_forward('default.t', 'theirs')");
        assertThat(agreedRows("t")).containsExactly("1", "3");
        paimon.table("t").fastForward("ours");
        assertThat(agreedRows("t")).containsExactly("1", "2");
        skiff.execute("CALL sys.rollback_to(`table` => 'default.t', tag => 'fork')");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(4)));
        assertThat(agreedRows("t")).containsExactly("1", "4");
    }
}
