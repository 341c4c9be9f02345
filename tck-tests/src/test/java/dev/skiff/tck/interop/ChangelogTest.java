package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.StreamTableScan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Paimon's streaming reader gets from one history of Skiff's writes under each changelog producer. */
class ChangelogTest {
    private static final String[] HISTORY = {
        "INSERT INTO t VALUES (1, 10), (2, 20), (3, 30)",
        "INSERT INTO t VALUES (1, 11), (1, 12), (3, 30), (4, 40)",
        "UPDATE t SET v = 41 WHERE k = 4",
        "CALL sys.compact(`table` => 'default.t')",
        "DELETE FROM t WHERE k = 2"
    };

    @TempDir
    Path warehouse;

    @Test
    void withoutAProducerEachCommitGivesItsMergedRecords() throws Exception {
        assertThat(changes("'changelog-producer' = 'none'", HISTORY))
                .isEqualTo("+I 1 10, +I 2 20, +I 3 30, +I 1 12, +I 3 30, +I 4 40, +U 4 41, -D 2 20");
    }

    @Test
    void inputGivesEveryRecordAsItCame() throws Exception {
        assertThat(changes("'changelog-producer' = 'input'", HISTORY))
                .isEqualTo("+I 1 10, +I 2 20, +I 3 30, +I 1 11, +I 1 12, +I 3 30, +I 4 40, -U 4 40, +U 4 41, -D 2 20");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'lookup'", "'lookup', 'deletion-vectors.enabled' = 'true'", "'full-compaction'"})
    void compactionsGiveTheOldRows(String producer) throws Exception {
        assertThat(changes("'changelog-producer' = " + producer, HISTORY))
                .isEqualTo(
                        "+I 1 10, +I 2 20, +I 3 30, -U 1 10, +U 1 12, -U 3 30, +U 3 30, +I 4 40, -U 4 40, +U 4 41, -D 2 20");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'lookup'", "'full-compaction'"})
    void rowDeduplicationLeavesOutEqualRows(String producer) throws Exception {
        assertThat(changes(
                        "'changelog-producer.row-deduplicate' = 'true', 'changelog-producer' = " + producer, HISTORY))
                .isEqualTo("+I 1 10, +I 2 20, +I 3 30, -U 1 10, +U 1 12, +I 4 40, -U 4 40, +U 4 41, -D 2 20");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'lookup'", "'full-compaction'"})
    void sumsAreLoggedWhole(String producer) throws Exception {
        String sums = "'merge-engine' = 'aggregation', 'fields.v.aggregate-function' = 'sum', 'changelog-producer' = ";

        assertThat(changes(sums + producer, HISTORY[0], HISTORY[1], "INSERT INTO t VALUES (1, 100)"))
                .isEqualTo("+I 1 10, +I 2 20, +I 3 30, -U 1 10, +U 1 33, -U 3 30, +U 3 60, +I 4 40, -U 1 33, +U 1 133");
    }

    @Test
    void firstRowLogsOnlyNewKeys() throws Exception {
        assertThat(changes("'merge-engine' = 'first-row', 'changelog-producer' = 'lookup'", HISTORY[0], HISTORY[1]))
                .isEqualTo("+I 1 10, +I 2 20, +I 3 30, +I 4 40");
    }

    @Test
    void aWriteOnlyTableGetsItsChangelogFromTheCompactionJob() throws Exception {
        assertThat(changes("'write-only' = 'true', 'changelog-producer' = 'lookup'", HISTORY))
                .isEqualTo("+I 1 12, +I 2 20, +I 3 30, +I 4 41");
    }

    private String changes(String options, String... statements) throws Exception {
        try (Skiff skiff = Skiff.open(warehouse);
                Paimon paimon = Paimon.open(warehouse)) {
            skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('bucket' = '1', " + options + ")");
            skiff.execute(statements);
            Table table = paimon.table("t").copy(Map.of("scan.mode", "from-snapshot", "scan.snapshot-id", "1"));
            ReadBuilder read = table.newReadBuilder();
            StreamTableScan scan = read.newStreamScan();
            List<String> changes = new ArrayList<>();
            for (long poll = table.latestSnapshot().orElseThrow().id(); poll >= 0; poll--) {
                for (Split split : scan.plan().splits()) {
                    read.newRead()
                            .createReader(split)
                            .forEachRemaining(row -> changes.add(
                                    row.getRowKind().shortString() + " " + row.getInt(0) + " " + row.getInt(1)));
                }
            }
            return String.join(", ", changes);
        }
    }
}
