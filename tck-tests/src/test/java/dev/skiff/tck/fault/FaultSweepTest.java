package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Access;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fails each file operation of a statement in turn, in each way. The statement must be whole or absent, whole if it was
 * acknowledged, and absent after any error that does not say otherwise; and the table must take the next write.
 */
class FaultSweepTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final long SEED = Effort.sampleSeed();
    private static final String NEXT_ROW = "1 | 99 | 0";

    private final TaskContext context =
            TaskContext.standalone(TaskContext.Settings.defaults().withThreads(1));

    @TempDir
    Path folder;

    private List<String> before;
    private List<String> after;

    static Stream<Arguments> statements() {
        return Stream.of(
                        "'bucket' = '-1', 'file-index.bloom-filter.columns' = 'n', 'file-index.bloom-filter.n.items' = '1000'",
                        "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true', 'deletion-vectors.enabled' = 'true'",
                        "'primary-key' = 'p,k', 'changelog-producer' = 'input'",
                        "'primary-key' = 'p,k', 'bucket' = '1', 'deletion-vectors.enabled' = 'true'")
                .flatMap(options -> Stream.of(
                                "INSERT INTO t VALUES (0, 1, 50), (1, 7, 50)",
                                "UPDATE t SET n = n + 10 WHERE k = 1",
                                "BEGIN; UPDATE t SET n = n + 10 WHERE k = 1; SAVEPOINT s; DELETE FROM t WHERE p = 1; ROLLBACK TO s;"
                                        + " INSERT INTO t VALUES (1, 8, 1) ON CONFLICT DO FAIL; INSERT INTO log VALUES (1); COMMIT",
                                "CALL sys.compact('default.t')",
                                "CALL sys.compact_manifest('default.t')",
                                "ANALYZE t",
                                "CALL sys.rollback_to_as_latest('default.t', 'first')",
                                "CALL sys.replace_tag('default.t', 'first')",
                                "CALL sys.rename_tag('default.t', 'first', 'second')",
                                "CALL sys.expire_partitions('default.t', '0 s', '', '', 'update-time', 1)",
                                "ALTER TABLE t SET ('snapshot.num-retained.max' = '2', 'compaction.min.file-num' = '2',"
                                        + " 'tag.automatic-creation' = 'process-time'); CALL sys.maintain('default.t')",
                                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)")
                        .map(statement -> Arguments.of(options, statement)));
    }

    static Stream<Arguments> textFiles() {
        return Stream.of(
                Arguments.of("'file.format' = 'csv'", "UPDATE t SET n = n + 10 WHERE k = 1"),
                Arguments.of(
                        "'file.format' = 'json', 'file.compression' = 'gzip', 'primary-key' = 'p,k', 'bucket' = '1'",
                        "INSERT INTO t VALUES (0, 1, 50), (1, 7, 50)"));
    }

    @ParameterizedTest
    @MethodSource({"statements", "dev.skiff.tck.fault.BucketStatements#all", "textFiles"})
    void nothingIsLostAtAnyPoint(String options, String statement) throws Exception {
        prepare(options);
        List<Access> operations = rehearse(statement);
        Random random = new Random(SEED + options.hashCode() + statement.hashCode());
        try (Paimon paimon = Paimon.open(warehouse())) {
            for (int point = 0; point < operations.size(); point++) {
                for (Fault fault : Fault.values()) {
                    // A read changes nothing, so the other faults there are those of its neighbours.
                    boolean distinct = fault == Fault.BEFORE || operations.get(point) != Access.READ;
                    if (distinct && random.nextInt(Effort.of(25, 1)) == 0) {
                        tryFault(statement, point, fault, paimon);
                    }
                }
            }
        }
    }

    private void prepare(String options) {
        try (DirectSession sql = DirectSession.open(new SimulatedDisk(), folder.resolve("template"), ONE_THREAD)) {
            sql.execute(
                    "CREATE TABLE t (p INT, k INT, n INT) PARTITIONED BY (p) WITH (" + options
                            + ", 'snapshot.num-retained.min' = '2', 'snapshot.num-retained.max' = '4', 'manifest.merge-min-count' = '4')");
            sql.execute("INSERT INTO t VALUES (0, 1, 1), (0, 2, 1), (0, 3, 1), (1, 1, 1), (1, 2, 1)");
            sql.execute("CALL sys.create_tag('default.t', 'first')");
            sql.execute("INSERT INTO t VALUES (0, 4, 2)");
            sql.execute("DELETE FROM t WHERE p = 0 AND k IN (2, 4)");
            sql.execute("INSERT INTO t VALUES (0, 5, 3), (1, 2, 3)");
            if (options.contains("data-evolution")) {
                // Only adjacent row ids are compacted, such as those of a file and its changed column.
                sql.execute("UPDATE t SET n = 4 WHERE k = 3");
            }
            sql.execute("CREATE TABLE log (n INT)");
            before = sql.query("SELECT * FROM t");
        }
    }

    private List<Access> rehearse(String statement) throws IOException {
        SimulatedDisk disk = freshCopy();
        try (DirectSession sql = DirectSession.open(disk, warehouse(), ONE_THREAD)) {
            disk.failAt(Integer.MAX_VALUE, Fault.BEFORE);
            Stream.of(statement.split("; ")).forEach(sql::execute);
            List<Access> operations = disk.operations();
            assertThat(operations).containsAnyOf(Access.WRITE, Access.DELETE);
            after = sql.query("SELECT * FROM t");
            return operations;
        }
    }

    private void tryFault(String statement, int point, Fault fault, Paimon paimon) throws Exception {
        SimulatedDisk disk = freshCopy();
        String where = fault + " at operation " + point + ", with -Dseed=" + SEED;
        List<List<String>> allowed = List.of(after);
        DirectSession sql = DirectSession.open(disk, warehouse(), ONE_THREAD);
        try {
            disk.failAt(point, fault);
            try {
                Stream.of(statement.split("; ")).forEach(sql::execute);
            } catch (SkiffException e) {
                assertThat(e).as(where).hasMessageContaining("simulated fault");
                allowed = e.code() == ErrorCode.COMMIT_UNKNOWN ? List.of(before, after) : List.of(before);
                where += " (" + e.getMessage() + ")";
            }
            disk.recover();
            sql.session().rollback();
            // After any lesser fault the same connection must go on.
            if (fault == Fault.POWER_CUT) {
                sql.close();
                sql = DirectSession.open(disk, warehouse(), ONE_THREAD);
            }
            checkEverySnapshotHasItsFiles(disk, where);
            List<String> seen = sql.query("SELECT * FROM t");
            assertThat(seen).as(where).isIn(allowed);
            if (statement.startsWith("BEGIN")) {
                assertThat(sql.query("SELECT * FROM log")).as(where).hasSize(seen.equals(after) ? 1 : 0);
                allowed = List.of(seen);
                forgetAnnouncements(disk);
            }
            sql.execute("INSERT INTO t VALUES (1, 99, 0)");
            // What waited on level 0 may show with the next write, but nothing that showed may go.
            assertThat(paimon.rows("t"))
                    .as(where)
                    .isIn(allowed.stream()
                            .filter(rows -> rows.equals(seen) || rows.equals(after))
                            .map(rows -> Stream.concat(rows.stream(), Stream.of(NEXT_ROW))
                                    .sorted()
                                    .toList())
                            .toList());
        } finally {
            sql.close();
        }
    }

    /** The next writer would wait some seconds for a process that has died, and then do this. */
    private void forgetAnnouncements(SimulatedDisk disk) {
        disk.list(Location.of(warehouse().resolve(".transactions"))).stream()
                .map(FileStatus::location)
                .filter(file -> file.name().startsWith("announced-"))
                .forEach(disk::delete);
    }

    private void checkEverySnapshotHasItsFiles(SimulatedDisk disk, String where) {
        Table table = Table.open(FileHistory.tableAt(
                new TableName("default", "t"), disk, Location.of(warehouse().resolve("default.db/t"))));
        TableHandle store = table.store();
        DataPaths paths = store.paths().data(table.schema());
        List<Snapshot> held = store.snapshots().all();
        assertThat(store.tags().names()).as(where).containsAnyOf("first", "second");
        store.tags().all().forEach(tag -> held.add(tag.snapshot()));
        for (Snapshot snapshot : held) {
            TableState state = new TableState(store, table.schema(), snapshot);
            assertThat(state.liveFiles(context))
                    .as(where)
                    .allMatch(entry ->
                            size(disk, entry.location(paths)) == entry.file().fileSize());
            assertThat(state.indexEntries())
                    .as(where)
                    .allMatch(entry -> size(disk, entry.location(paths)) == entry.fileSize());
        }
    }

    private static long size(SimulatedDisk disk, Location file) {
        return disk.status(file).map(status -> status.size()).orElse(-1L);
    }

    private SimulatedDisk freshCopy() throws IOException {
        return SimulatedDisk.withCopy(folder.resolve("template"), warehouse());
    }

    private Path warehouse() {
        return folder.resolve("warehouse");
    }
}
