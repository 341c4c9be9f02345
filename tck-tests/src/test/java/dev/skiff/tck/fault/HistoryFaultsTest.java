package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk.Access;
import dev.skiff.tck.fault.SimulatedDisk.Fault;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fast-forward and rollback with a reader, a writer or a power cut at each of their changes to the disk. */
class HistoryFaultsTest {
    private static final Map<String, String> ONE_THREAD = Map.of("threads", "1");
    private static final Set<String> CHANGES = Set.of("createIfAbsent", "replace", "delete");
    private static final String FAST_FORWARD = "CALL sys.fast_forward('default.t', 'b')";
    private static final String ROWS = "SELECT * FROM t";
    private static final List<String> FORK = List.of(
            "CREATE TABLE t (n INT)",
            "INSERT INTO t VALUES (1)",
            "CALL sys.create_tag('default.t', 'fork')",
            "CALL sys.create_branch('default.t', 'b', 'fork')",
            "INSERT INTO `t$branch_b` VALUES (12)");

    @TempDir
    Path folder;

    private int warehouses;

    /** A rollback shows each earlier state on its way, and a fast-forward none. */
    private record Case(String statement, List<String> setUp) {
        boolean isRollback() {
            return !statement.equals(FAST_FORWARD);
        }
    }

    static Stream<Case> cases() {
        String tag = "CALL sys.create_tag('default.t$branch_b', 'half')";
        String more = "INSERT INTO `t$branch_b` VALUES (13)";
        String rollback = "CALL sys.rollback_to('default.t', 'fork')";
        return Stream.of(
                new Case(FAST_FORWARD, List.of(tag, more, more)),
                new Case(FAST_FORWARD, List.of("INSERT OVERWRITE t VALUES (2)")),
                new Case(FAST_FORWARD, List.of("INSERT OVERWRITE t VALUES (2)", tag, more)),
                new Case(
                        FAST_FORWARD,
                        List.of(
                                "ALTER TABLE t ADD x STRING",
                                "INSERT INTO t VALUES (2, 'main')",
                                "ALTER TABLE `t$branch_b` ADD y INT",
                                tag,
                                "INSERT INTO `t$branch_b` VALUES (13, 5)",
                                "ALTER TABLE `t$branch_b` ADD z INT")),
                new Case(
                        rollback,
                        List.of("INSERT INTO t VALUES (2)", "INSERT INTO t VALUES (3)", "INSERT INTO t VALUES (4)")),
                new Case(
                        rollback,
                        List.of(
                                "INSERT INTO t VALUES (2)",
                                "INSERT INTO t VALUES (3)",
                                "INSERT INTO t VALUES (4)",
                                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 2)")));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aReaderSeesNoStateBetween(Case test) throws Exception {
        SimulatedDisk disk = new SimulatedDisk();
        Path warehouse = prepare(disk, test);
        try (DirectSession reader = DirectSession.open(disk, warehouse, ONE_THREAD)) {
            List<List<String>> allowed = allowed(reader, test);
            List<List<String>> seen = new ArrayList<>();
            run(test, disk, warehouse, () -> seen.add(reader.query(ROWS)));
            seen.add(reader.query(ROWS));
            assertThat(seen.stream().map(allowed::indexOf).toList())
                    .as("%s of %s", seen, allowed)
                    .isSorted()
                    .startsWith(0)
                    .endsWith(allowed.size() - 1);
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aCommitAtAnyPointComesBeforeOrAfter(Case test) throws Exception {
        for (int point = 0, changes = 1; point < changes; point++) {
            SimulatedDisk disk = new SimulatedDisk();
            Path warehouse = prepare(disk, test);
            try (DirectSession writer = DirectSession.open(disk, warehouse, ONE_THREAD)) {
                List<List<String>> allowed = allowed(writer, test);
                int[] count = {0};
                int chosen = point;
                boolean[] cameAfter = {false};
                List<String> warnings = run(test, disk, warehouse, () -> {
                    if (count[0]++ == chosen) {
                        cameAfter[0] = writer.query(ROWS).equals(allowed.get(allowed.size() - 1));
                        writer.execute("INSERT INTO t (n) VALUES (99)");
                    }
                });
                changes = count[0];
                List<String> rows = new ArrayList<>(writer.query(ROWS));
                if (!rows.removeIf(row -> row.startsWith("99"))) {
                    assertThat(cameAfter[0] && !test.isRollback())
                            .as("at %d", point)
                            .isFalse();
                    assertThat(warnings.isEmpty() && !test.isRollback())
                            .as("at %d", point)
                            .isFalse();
                }
                assertThat(rows).as("at %d", point).isEqualTo(allowed.get(allowed.size() - 1));
                checkGoesOn(writer, warehouse, true);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aPowerCutLeavesWhatRunningItAgainFinishes(Case test) throws Exception {
        SimulatedDisk rehearsal = new SimulatedDisk();
        Path rehearsed = prepare(rehearsal, test);
        rehearsal.failAt(Integer.MAX_VALUE, Fault.BEFORE);
        run(test, rehearsal, rehearsed, () -> {});
        List<Access> operations = rehearsal.operations();
        for (int point = 0, changes = 0; point < operations.size(); point++) {
            if (operations.get(point) == Access.READ || changes++ % Effort.of(3, 1) != 0) {
                continue;
            }
            SimulatedDisk disk = new SimulatedDisk();
            Path warehouse = prepare(disk, test);
            try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD)) {
                List<List<String>> allowed = allowed(sql, test);
                disk.failAt(point, Fault.POWER_CUT);
                try {
                    run(test, disk, warehouse, () -> {});
                } catch (SkiffException e) {
                    assertThat(e).hasMessageContaining("simulated fault");
                }
                disk.recover();
                assertThat(allowed).as("at %d", point).contains(sql.query(ROWS));
                sql.execute(test.statement);
                assertThat(sql.query(ROWS)).as("at %d", point).isEqualTo(allowed.get(allowed.size() - 1));
                if (!test.isRollback()) {
                    assertThat(sql.query("SELECT tag_name FROM t$tags"))
                            .isEqualTo(sql.query("SELECT tag_name FROM `t$branch_b$tags`"));
                }
                checkGoesOn(sql, warehouse, test.isRollback());
            }
        }
    }

    /** No snapshot dangles, which later commits would run into. */
    private static void checkGoesOn(DirectSession sql, Path warehouse, boolean withoutGaps) throws Exception {
        int rows = sql.query(ROWS).size();
        for (int i = 0; i < 3; i++) {
            sql.execute("INSERT INTO t (n) VALUES (100)");
        }
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("t")).hasSize(rows + 3).isEqualTo(sql.query(ROWS));
        }
        if (withoutGaps) {
            assertThat(sql.query("SELECT MAX(snapshot_id) - MIN(snapshot_id) + 1 - COUNT(*) FROM t$snapshots"))
                    .containsExactly("0");
        }
    }

    /** The states that may show, in their order. */
    private static List<List<String>> allowed(DirectSession sql, Case test) {
        if (!test.isRollback()) {
            return List.of(sql.query(ROWS), sql.query("SELECT * FROM `t$branch_b`"));
        }
        return LongStream.of(4, 3, 2, 1)
                .mapToObj(last ->
                        LongStream.rangeClosed(1, last).mapToObj(Long::toString).toList())
                .toList();
    }

    private Path prepare(FileIo disk, Case test) {
        Path warehouse = folder.resolve("w" + warehouses++);
        try (DirectSession sql = DirectSession.open(disk, warehouse, ONE_THREAD)) {
            Stream.concat(FORK.stream(), test.setUp.stream()).forEach(sql::execute);
        }
        return warehouse;
    }

    /** Runs the statement, and the other work before each of its changes. Returns its warnings. */
    private static List<String> run(Case test, FileIo disk, Path warehouse, Runnable other) {
        FileIo watched = (FileIo) Proxy.newProxyInstance(
                FileIo.class.getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    if (CHANGES.contains(method.getName())) {
                        other.run();
                    }
                    try {
                        return method.invoke(disk, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        try (DirectSession sql = DirectSession.open(watched, warehouse, ONE_THREAD)) {
            sql.execute(test.statement);
            return sql.warnings().stream()
                    .filter(warning -> !warning.startsWith("sys."))
                    .toList();
        }
    }
}
