package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A shredded file starts only after its first rows. Whichever operation fails then, the insert is whole or absent. */
class ShreddedFilesFaultTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final String INSERT = "INSERT INTO t VALUES ('{\"a\": 1}'), ('{\"a\": 2, \"b\": 3}')";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VARIANT) WITH ('variant.inferShreddingSchema' = 'true')",
                "MAP<STRING NOT NULL, INT>) WITH ('fields.c.map.storage-layout' = 'shared-shredding',"
                        + " 'variant.shredding.maxInferBufferRow' = '1')"
            })
    void nothingIsLostAtAnyPoint(String column) throws Exception {
        int failures = 0;
        for (int point = 0, operations = 1; point < operations; point++) {
            Path warehouse = folder.resolve("at-" + point);
            SimulatedDisk disk = new SimulatedDisk();
            try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD);
                    Paimon paimon = Paimon.open(warehouse)) {
                sql.execute("CREATE TABLE t (c " + column);
                disk.failAt(point == 0 ? Integer.MAX_VALUE : point, Fault.BEFORE);
                List<Integer> allowed = List.of(4);
                try {
                    sql.execute(INSERT);
                } catch (SkiffException e) {
                    assertThat(e).hasMessageContaining("simulated fault");
                    allowed = e.code() == ErrorCode.COMMIT_UNKNOWN ? List.of(2, 4) : List.of(2);
                    failures++;
                }
                operations = point == 0 ? disk.operations().size() : operations;
                disk.recover();
                sql.execute(INSERT);
                assertThat(paimon.rows("t").size()).as("operation " + point).isIn(allowed);
            }
        }
        assertThat(failures).isGreaterThan(3);
    }
}
