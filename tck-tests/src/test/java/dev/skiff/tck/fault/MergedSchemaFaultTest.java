package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails file operations of a write that adds a column. Its rows must never be there without the column, nor unannounced. */
class MergedSchemaFaultTest {
    private static final String WRITE =
            "INSERT INTO t /*+ OPTIONS('write.merge-schema' = 'true') */ BY NAME SELECT 2 AS k, 'new' AS c";
    private static final List<String> AFTER = List.of("1 | NULL", "2 | new");

    @TempDir
    Path folder;

    @Test
    void theRowsComeWithTheirColumnOrNotAtAll() throws Exception {
        SimulatedDisk rehearsal = new SimulatedDisk();
        try (DirectSession sql = prepared(rehearsal, folder.resolve("rehearsal"))) {
            rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            sql.execute(WRITE);
        }
        int operations = rehearsal.operations().size();
        long seed = Effort.sampleSeed();
        Random random = new Random(seed);
        for (int point = 0; point < operations; point++) {
            for (Fault fault : Fault.values()) {
                if (random.nextInt(Effort.of(20, 1)) == 0) {
                    tryFault(point, fault, fault + " at operation " + point + ", with -Dseed=" + seed);
                }
            }
        }
    }

    private void tryFault(int point, Fault fault, String where) throws Exception {
        SimulatedDisk disk = new SimulatedDisk();
        Path warehouse = folder.resolve(fault + "-" + point);
        List<List<String>> allowed = new ArrayList<>(List.of(AFTER));
        try (DirectSession sql = prepared(disk, warehouse)) {
            disk.failAt(point, fault);
            try {
                sql.execute(WRITE);
            } catch (SkiffException e) {
                allowed.removeIf(rows -> e.code() != ErrorCode.COMMIT_UNKNOWN);
                allowed.addAll(List.of(List.of("1"), List.of("1 | NULL")));
            }
            disk.recover();
        }
        try (DirectSession sql = DirectSession.open(disk, warehouse, Map.of());
                Paimon paimon = Paimon.open(warehouse)) {
            assertThat(sql.query("SELECT * FROM t")).as(where).isIn(allowed);
            sql.execute(WRITE);
            assertThat(paimon.rows("t")).as(where).isEqualTo(AFTER);
        }
    }

    private static DirectSession prepared(SimulatedDisk disk, Path warehouse) {
        DirectSession sql = DirectSession.open(disk, warehouse, Map.of("threads", "1"));
        sql.execute("CREATE TABLE t (k INT PRIMARY KEY) WITH ('bucket' = '1')");
        sql.execute("INSERT INTO t VALUES (1)");
        return sql;
    }
}
