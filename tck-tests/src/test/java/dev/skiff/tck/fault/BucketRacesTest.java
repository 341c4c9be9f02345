package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another writer takes the snapshot for which a rescale, or a change to a table with postponed buckets, was ready. */
class BucketRacesTest {

    private static final String PENDING =
            "INSERT INTO t /*+ OPTIONS('postpone.batch-write-fixed-bucket' = 'false') */ VALUES ";
    private static final String COMPACT = "CALL sys.compact('default.t')";
    private static final String RESCALE = "CALL sys.rescale('default.t', 3, 'p=0')";

    private final Interference disk = new Interference();

    @TempDir
    Path warehouse;

    private DirectSession ours;
    private DirectSession other;

    @BeforeEach
    void open() {
        ours = DirectSession.open(disk, warehouse, Map.of());
        other = DirectSession.open(new LocalFileIo(), warehouse, Map.of());
        ours.execute("CREATE TABLE t (p INT, k INT, v INT, PRIMARY KEY (p, k)) PARTITIONED BY (p)"
                + " WITH ('bucket' = '-2', 'postpone.target-row-num-per-bucket' = '1')");
        ours.execute("INSERT INTO t VALUES (0, 1, 1), (0, 2, 2)");
    }

    @AfterEach
    void close() {
        ours.close();
        other.close();
    }

    @Test
    void aRescaleFailsOnlyIfItsOwnPartitionGainedRows() throws Exception {
        race("INSERT INTO t VALUES (0, 3, 3)");
        assertThatThrownBy(() -> ours.execute(RESCALE)).hasMessageContaining("being rescaled");
        race("INSERT INTO t VALUES (1, 4, 4)", PENDING + "(0, 1, 5)");
        ours.execute(RESCALE);
        ours.execute(COMPACT);
        assertRows("0 | 1 | 5", "0 | 2 | 2", "0 | 3 | 3", "1 | 4 | 4");
        assertThat(ours.query("SELECT total_buckets FROM t$partitions")).containsExactly("1", "3");
    }

    @Test
    void anInsertFollowsARescale() throws Exception {
        race(RESCALE);
        ours.execute("INSERT INTO t VALUES (0, 1, 10), (0, 2, 20)");
        assertRows("0 | 1 | 10", "0 | 2 | 20");
    }

    @Test
    void aCompactionPlacesRowsAgainWithTheNumberThatAnInsertChose() throws Exception {
        ours.execute(PENDING + "(1, 1, 1), (1, 2, 1), (1, 3, 1)");
        race("INSERT INTO t /*+ OPTIONS('postpone.target-row-num-per-bucket' = '9') */ VALUES (1, 1, 0), (1, 2, 0)");
        ours.execute(COMPACT);
        assertRows("0 | 1 | 1", "0 | 2 | 2", "1 | 1 | 1", "1 | 2 | 1", "1 | 3 | 1");
        assertThat(ours.query("SELECT DISTINCT bucket FROM t$files WHERE `partition` = '{1}'"))
                .containsExactly("0");
    }

    @Test
    void rowsThatArriveDuringAnUpdateComeAfterIt() throws Exception {
        race(PENDING + "(0, 1, 7)");
        assertThat(ours.execute("UPDATE t SET v = v + 10")).isEqualTo(2);
        assertRows("0 | 1 | 11", "0 | 2 | 12");
        ours.execute(COMPACT);
        assertRows("0 | 1 | 7", "0 | 2 | 12");
    }

    @Test
    void anUpdateRunsAgainIfSuchRowsArePlacedToo() throws Exception {
        race(PENDING + "(0, 1, 7)", COMPACT);
        ours.execute("UPDATE t SET v = v + 10");
        assertRows("0 | 1 | 17", "0 | 2 | 12");
    }

    private void race(String... statements) {
        long latest = Long.parseLong(
                other.query("SELECT MAX(snapshot_id) FROM t$snapshots").get(0));
        disk.before("snapshot-" + (latest + 1), () -> Stream.of(statements).forEach(other::execute));
    }

    private void assertRows(String... rows) throws Exception {
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(ours.query("SELECT * FROM t"))
                    .isEqualTo(paimon.rows("t"))
                    .isEqualTo(List.of(rows));
        }
    }
}
