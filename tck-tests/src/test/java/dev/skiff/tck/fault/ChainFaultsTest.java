package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whichever file operation of a chain table's upkeep fails, its newest day keeps its rows, and the statement can run again. */
class ChainFaultsTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final String LINKS =
            " SET ('scan.fallback-snapshot-branch' = 'full', 'scan.fallback-delta-branch' = 'delta')";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CALL sys.compact_chain_table('t', 'dt=20240104')",
                "CALL sys.expire_partitions('t', '1 d')",
                "INSERT OVERWRITE t$branch_delta VALUES ('20240103', 3, 1)",
                "ANALYZE t"
            })
    void theNewestDayKeepsItsRows(String statement) {
        SimulatedDisk rehearsal = new SimulatedDisk();
        int operations;
        try (DirectSession sql = prepare(rehearsal, "rehearsal")) {
            rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            sql.execute(statement);
            operations = rehearsal.operations().size();
        }
        long seed = Effort.sampleSeed();
        Random random = new Random(seed + statement.hashCode());
        for (int run = 0; run < Effort.of(4, 3 * operations); run++) {
            int point = random.nextInt(operations);
            Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
            String where = fault + " at operation " + point + ", with -Dseed=" + seed;
            SimulatedDisk disk = new SimulatedDisk();
            try (DirectSession sql = prepare(disk, "run" + run)) {
                disk.failAt(point, fault);
                try {
                    sql.execute(statement);
                } catch (SkiffException e) {
                    assertThat(e).as(where).hasMessageContaining("simulated fault");
                }
                disk.recover();
            }
            try (DirectSession sql = DirectSession.open(disk, folder.resolve("run" + run), ONE_THREAD)) {
                assertWhole(sql, where);
                sql.execute(statement);
                assertWhole(sql, where);
            }
        }
    }

    private static void assertWhole(DirectSession sql, String where) {
        assertThat(sql.query("SELECT k FROM t WHERE dt = '20240104'")).as(where).containsExactly("1", "2", "3", "4");
        assertThat(sql.query("SELECT mergedRecordCount FROM t$statistics"))
                .as(where)
                .isSubsetOf("10");
    }

    private DirectSession prepare(SimulatedDisk disk, String name) {
        DirectSession sql = DirectSession.open(disk, folder.resolve(name), ONE_THREAD);
        List.of(
                        """
                        CREATE TABLE t (dt STRING, k INT, version INT, PRIMARY KEY (dt, k)) PARTITIONED BY (dt)
                        WITH ('chain-table.enabled' = 'true', 'bucket' = '1', 'sequence.field' = 'version',
                          'partition.timestamp-pattern' = '$dt', 'partition.timestamp-formatter' = 'yyyyMMdd')""",
                        "CALL sys.create_branch('t', 'full')",
                        "CALL sys.create_branch('t', 'delta')",
                        "ALTER TABLE t" + LINKS,
                        "ALTER TABLE t$branch_full" + LINKS,
                        "ALTER TABLE t$branch_delta" + LINKS,
                        "INSERT INTO t VALUES ('20240101', 1, 1)",
                        "INSERT INTO t$branch_full VALUES ('20240101', 1, 1)",
                        "INSERT INTO t$branch_delta VALUES ('20240102', 2, 1), ('20240103', 3, 1), ('20240104', 4, 1)",
                        "CALL sys.compact_chain_table('t', 'dt=20240103')")
                .forEach(sql::execute);
        return sql;
    }
}
