package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Access;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline that is killed and run again, or run twice at once, applies each file and each change once. */
class PipelineFaultsTest {
    private static final String RECOUNT = "SELECT region, count(*), sum(total) FROM orders GROUP BY region";

    @TempDir
    Path folder;

    private List<String> pipeline;

    /** Leaves a warehouse that has had one run, and the files for a second. */
    @BeforeEach
    void runOnce() throws IOException {
        pipeline = List.of(
                "COPY INTO raw FROM '" + folder.resolve("inbox") + "' FILE_FORMAT = (TYPE = CSV) ON_ERROR = CONTINUE",
                "INSERT INTO orders SELECT id, region, total FROM changes('raw', consumer => 'orders')",
                "COPY INTO orders FROM '" + folder.resolve("feed") + "' FILE_FORMAT = (TYPE = DEBEZIUM_JSON)",
                """
                MERGE INTO revenue r USING (
                  SELECT region, sum(sign) AS n, sum(sign * total) AS total
                  FROM (SELECT *, CASE WHEN rowkind LIKE '+%' THEN 1 ELSE -1 END AS sign FROM changes('orders', consumer => 'revenue'))
                  GROUP BY region) d ON r.region = d.region
                WHEN MATCHED AND r.n + d.n = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET n = r.n + d.n, total = r.total + d.total
                WHEN NOT MATCHED THEN INSERT VALUES (d.region, d.n, d.total)""");
        write("inbox/1.csv", "1,north,1\n2,south,20\n3,west,300\n");
        write(
                "feed/1.json",
                "{\"op\": \"c\", \"after\": {\"id\": 9, \"region\": \"north\", \"total\": 9}, \"ts_ms\": 1}\n");
        try (DirectSession sql = open(new SimulatedDisk(), folder.resolve("template"))) {
            sql.execute("CREATE TABLE raw (id INT, region STRING, total INT)");
            sql.execute("CREATE TABLE orders (id INT PRIMARY KEY, region STRING, total INT) WITH ('bucket' = '1')");
            // Its rows show only with a second snapshot, and a kill may come between the two.
            sql.execute("CREATE TABLE revenue (region STRING PRIMARY KEY, n BIGINT, total BIGINT)"
                    + " WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')");
            pipeline.forEach(sql::execute);
        }
        write("inbox/2.csv", "2,north,21\nbad,north,0\n3,west,301\n4,east,4000\n");
        write("feed/2.json", "{\"op\": \"d\", \"before\": {\"id\": 3}, \"ts_ms\": 2}\n");
    }

    @Test
    void killedAtEveryFileOperation() throws Exception {
        SimulatedDisk rehearsal = SimulatedDisk.withCopy(folder.resolve("template"), warehouse());
        try (DirectSession sql = open(rehearsal, warehouse())) {
            rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            pipeline.forEach(sql::execute);
        }
        List<Access> operations = rehearsal.operations();
        assertThat(operations).contains(Access.WRITE);
        for (int point = 0; point < operations.size(); point++) {
            // A kill after a read leaves what one after the operation before it does.
            if (operations.get(point) != Access.READ) {
                killAndRunAgain(point, Fault.POWER_CUT);
            }
            if (Effort.of(0, 1) == 1) {
                killAndRunAgain(point, Fault.BEFORE);
                killAndRunAgain(point, Fault.AFTER);
            }
        }
    }

    private void killAndRunAgain(int point, Fault fault) throws IOException {
        SimulatedDisk disk = SimulatedDisk.withCopy(folder.resolve("template"), warehouse());
        String where = fault + " at operation " + point;
        try (DirectSession sql = open(disk, warehouse())) {
            disk.failAt(point, fault);
            pipeline.forEach(sql::execute);
        } catch (SkiffException e) {
            assertThat(e).as(where).hasMessageContaining("simulated fault");
        }
        disk.recover();
        try (DirectSession sql = open(disk, warehouse())) {
            pipeline.forEach(sql::execute);
            checkAppliedOnce(sql, where);
        }
    }

    @Test
    void overtakenByAnotherRunJustBeforeEachCommit() throws Exception {
        for (String snapshot : List.of(
                "raw/snapshot/snapshot-2",
                "orders/snapshot/snapshot-3",
                "orders/snapshot/snapshot-4",
                "revenue/snapshot/snapshot-3")) {
            SimulatedDisk disk = SimulatedDisk.withCopy(folder.resolve("template"), warehouse());
            Interference racing = new Interference();
            boolean[] raced = {false};
            try (DirectSession sql = open(racing, warehouse());
                    DirectSession rival = open(disk, warehouse())) {
                racing.before(snapshot, () -> {
                    pipeline.forEach(rival::execute);
                    raced[0] = true;
                });
                pipeline.forEach(sql::execute);
                assertThat(raced[0]).as(snapshot).isTrue();
                checkAppliedOnce(sql, snapshot);
            }
        }
        try (Paimon paimon = Paimon.open(warehouse())) {
            assertThat(paimon.rows("revenue")).containsExactly("east | 1 | 4000", "north | 3 | 31");
        }
    }

    private static void checkAppliedOnce(DirectSession sql, String where) {
        assertThat(sql.query("SELECT * FROM revenue"))
                .as(where)
                .isEqualTo(sql.query(RECOUNT))
                .containsExactly("east | 1 | 4000", "north | 3 | 31");
        assertThat(sql.query("SELECT count(*), (SELECT count(*) FROM raw$load_errors) FROM raw"))
                .as(where)
                .containsExactly("6 | 1");
    }

    private static DirectSession open(FileIo io, Path warehouse) {
        return DirectSession.open(io, warehouse, Map.of("threads", "1", "fileAccess", "true"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private Path warehouse() {
        return folder.resolve("warehouse");
    }
}
