package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files of BLOBs and indexes must be on the disk before the snapshot that needs them, whenever the power fails. */
class SideFilesFaultTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final String EVOLVING = "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true'";
    private static final String QUERY = "SELECT k, hex(CAST(pic AS BYTES)) FROM t WHERE k <> 0 ORDER BY k";

    @TempDir
    Path folder;

    static Stream<Arguments> statements() {
        return Stream.of(
                Arguments.of(EVOLVING, "UPDATE t SET pic = x'ff' WHERE k = 1"),
                Arguments.of(EVOLVING, "CALL sys.rewrite_file_index('default.t')"),
                Arguments.of(EVOLVING, "CALL sys.create_global_index('default.t', 'k', 'btree')"),
                Arguments.of("'primary-key' = 'k', 'bucket' = '1'", "INSERT INTO t VALUES (1, x'ff'), (3, x'03')"));
    }

    @ParameterizedTest
    @MethodSource("statements")
    void theStatementIsWholeOrAbsent(String options, String statement) throws Exception {
        SimulatedDisk rehearsal = new SimulatedDisk();
        List<String> before;
        List<String> after;
        try (DirectSession sql = prepared(rehearsal, folder.resolve("rehearsal"), options)) {
            before = sql.query(QUERY);
            rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            sql.execute(statement);
            after = sql.query(QUERY);
        }
        for (int point = rehearsal.operations().size() - 1; point >= 0; point -= Effort.of(7, 1)) {
            Path warehouse = folder.resolve("at-" + point);
            SimulatedDisk disk = new SimulatedDisk();
            List<List<String>> allowed = List.of(before, after);
            try (DirectSession sql = prepared(disk, warehouse, options)) {
                disk.failAt(point, Fault.POWER_CUT);
                sql.execute(statement);
                allowed = List.of(after);
                sql.query(QUERY);
            } catch (SkiffException e) {
                assertThat(e).hasMessageContaining("simulated fault");
            }
            disk.recover();
            try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD);
                    Paimon paimon = Paimon.open(warehouse)) {
                assertThat(sql.query(QUERY)).as("operation " + point).isIn(allowed);
                ReadBuilder read = paimon.table("t").newReadBuilder();
                read = read.withFilter(new PredicateBuilder(paimon.table("t").rowType()).equal(0, 2));
                List<Byte> found = new ArrayList<>();
                read.newRead()
                        .executeFilter()
                        .createReader(read.newScan().plan())
                        .forEachRemaining(row -> found.add(row.getBlob(1).toData()[0]));
                assertThat(found).as("operation " + point).contains((byte) 2);
            }
        }
    }

    private static DirectSession prepared(SimulatedDisk disk, Path warehouse, String options) {
        DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD);
        sql.execute("CREATE TABLE t (k INT, pic BYTES COMMENT '__BLOB_FIELD') WITH (" + options + ")");
        sql.execute("INSERT INTO t VALUES (1, x'01'), (2, x'02')");
        sql.execute(
                "ALTER TABLE t SET ('file-index.bitmap.columns' = 'k', 'file-index.in-manifest-threshold' = '1 b')");
        return sql;
    }
}
