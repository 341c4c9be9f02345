package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.fault.SimulatedDisk.Access;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import dev.skiff.tck.interop.Iceberg;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whichever write or deletion fails, Iceberg's readers see a state that the table has had, and after the next write its latest. */
class IcebergFaultsTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final long SEED = Effort.sampleSeed();

    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE t VALUES (9)",
                "CALL sys.create_tag('default.t', 'late', 2)",
                "CALL sys.rollback_to(`table` => 'default.t', snapshot_id => 2)"
            })
    void theNextWriteMendsAnyFault(String statement) {
        List<List<String>> states = new ArrayList<>();
        List<Access> operations;
        SimulatedDisk rehearsal = prepare();
        try (DirectSession sql = DirectSession.open(rehearsal, warehouse, ONE_THREAD)) {
            states.add(iceberg().rows());
            rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            sql.execute(statement);
            operations = rehearsal.operations();
            states.add(sql.query("SELECT * FROM t"));
        }
        Random random = new Random(SEED + statement.hashCode());
        for (int point = 0; point < operations.size(); point++) {
            for (Fault fault : Fault.values()) {
                if (operations.get(point) != Access.READ && random.nextInt(Effort.of(6, 1)) == 0) {
                    tryFault(statement, point, fault, states);
                }
            }
        }
    }

    private void tryFault(String statement, int point, Fault fault, List<List<String>> states) {
        String where = fault + " at operation " + point + ", with -Dseed=" + SEED;
        SimulatedDisk disk = prepare();
        try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD)) {
            disk.failAt(point, fault);
            sql.execute(statement);
        } catch (SkiffException e) {
            assertThat(e).as(where).hasMessageContaining("simulated fault");
        }
        disk.recover();
        // A power cut can empty a file that is being replaced.
        if (fault != Fault.POWER_CUT) {
            assertThat(iceberg().rows()).as(where).isIn(states);
        }
        try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD)) {
            sql.execute("INSERT INTO t VALUES (99)");
            Iceberg iceberg = iceberg();
            assertThat(iceberg.rows()).as(where).isEqualTo(sql.query("SELECT * FROM t"));
            for (long id : iceberg.snapshotIds()) {
                assertThat(iceberg.rowsAt(id)).as(where).isEqualTo(sql.query("SELECT * FROM t VERSION AS OF " + id));
            }
        }
    }

    private SimulatedDisk prepare() {
        SimulatedDisk disk = new SimulatedDisk();
        disk.deleteTree(Location.of(warehouse));
        try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD)) {
            sql.execute("CREATE TABLE t (k INT) WITH ('metadata.iceberg.storage' = 'table-location',"
                    + " 'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '3')");
            for (int k = 1; k <= 3; k++) {
                sql.execute("INSERT INTO t VALUES (" + k + ")");
            }
        }
        return disk;
    }

    private Iceberg iceberg() {
        return Iceberg.open(warehouse.resolve("default.db/t"));
    }
}
