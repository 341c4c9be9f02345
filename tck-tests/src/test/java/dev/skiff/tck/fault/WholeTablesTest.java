package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stops CREATE, REPLACE, RENAME and DROP before each change that they make to the storage, for a crash or for another
 * connection's statement. It does so on a disk, and on a store that cannot move folders.
 */
@ParameterizedClass
@ValueSource(booleans = {true, false})
@Timeout(120)
class WholeTablesTest {
    private static final Set<String> CHANGES =
            Set.of("create", "createIfAbsent", "replace", "delete", "deleteTree", "rename");
    private static final List<String> ABSENT = List.of("no table");
    private static final List<String> OLD = List.of("1", "2");
    private static final List<String> NEW = List.of("1 | x", "2 | x");
    private static final String CREATE_OLD = "CREATE TABLE t AS SELECT i AS a FROM range(1, 3) r(i)";
    private static final String NEW_ROWS = "AS SELECT i AS b, 'x' AS c FROM range(1, 3) r(i)";

    @Parameter
    boolean movesAtOnce;

    @TempDir
    Path folder;

    private Path warehouse;

    private interface Step {
        void run(DirectSession other) throws Exception;
    }

    private interface Check {
        /** The flag tells whether the statement succeeded. */
        void run(DirectSession other, boolean succeeded) throws Exception;
    }

    @Test
    void aCreatedTableIsWholeOrAbsentAfterACrash() throws Exception {
        for (String again : List.of("CREATE TABLE t " + NEW_ROWS, "CREATE TABLE t (b BIGINT, c STRING)")) {
            crashAtEachChange(List.of(), CREATE_OLD, (other, succeeded) -> {
                List<String> found = rows(other, "t");
                assertThat(found).isIn(OLD, succeeded ? OLD : ABSENT);
                if (found.equals(ABSENT)) {
                    other.execute(again);
                    other.execute("INSERT INTO t VALUES (3, 'y')");
                    assertThat(rows(other, "t"))
                            .isEqualTo(
                                    again.contains("SELECT") ? List.of("1 | x", "2 | x", "3 | y") : List.of("3 | y"));
                }
                checkPaimonAgrees(other, "t");
                other.execute("DROP TABLE t");
                checkNothingIsLeft(other);
            });
        }
    }

    @Test
    void ofRacingCreatorsOneWinsWithItsOwnRows() throws Exception {
        Map<String, List<String>> rivals =
                Map.of("CREATE TABLE t " + NEW_ROWS, NEW, "CREATE TABLE t (b INT)", List.of());
        for (String first : List.of(CREATE_OLD, "CREATE TABLE t (a INT)")) {
            List<String> own = first.equals(CREATE_OLD) ? OLD : List.of();
            for (String rival : rivals.keySet()) {
                boolean[] rivalWon = {false};
                interleave(
                        List.of(),
                        first,
                        other -> {
                            assertThat(rows(other, "t")).isIn(ABSENT, own);
                            rivalWon[0] = succeeds(other, rival);
                        },
                        (other, succeeded) -> {
                            assertThat(succeeded).isNotEqualTo(rivalWon[0]);
                            assertThat(rows(other, "t")).isEqualTo(succeeded ? own : rivals.get(rival));
                            assertThat(other.query("SHOW TABLES")).hasSize(1);
                            checkPaimonAgrees(other, "t");
                        });
            }
        }
    }

    @Test
    void aReplacedTableIsTheOldOrTheNewAfterACrash() throws Exception {
        for (String layout : List.of("", "PARTITIONED BY (c) ")) {
            crashAtEachChange(
                    List.of(CREATE_OLD), "CREATE OR REPLACE TABLE t " + layout + NEW_ROWS, (other, succeeded) -> {
                        assertThat(rows(other, "t")).isIn(NEW, succeeded ? NEW : OLD);
                        checkPaimonAgrees(other, "t");
                        other.execute("ALTER TABLE t ADD COLUMN d INT");
                        other.execute("INSERT INTO t SELECT * FROM t");
                        assertThat(rows(other, "t")).hasSize(4);
                        checkPaimonAgrees(other, "t");
                    });
        }
    }

    @Test
    void aReplacementMixesWithNoOtherChange() throws Exception {
        for (String rival : List.of(
                "ALTER TABLE t ADD COLUMN z INT",
                "CREATE OR REPLACE TABLE t AS SELECT 1.5 AS z",
                "INSERT INTO t (a) VALUES (9)")) {
            interleave(
                    List.of(CREATE_OLD),
                    "CREATE OR REPLACE TABLE t " + NEW_ROWS,
                    other -> succeeds(other, rival),
                    (other, succeeded) -> {
                        assertThat(succeeded).isTrue();
                        assertThat(rows(other, "t")).isIn(NEW, List.of("1 | x | NULL", "2 | x | NULL"), List.of("1.5"));
                        checkPaimonAgrees(other, "t");
                    });
        }
    }

    @Test
    void aTableThatIsMadeFromItselfLosesNoRowOfAnotherWriter() throws Exception {
        interleave(
                List.of(CREATE_OLD),
                "CREATE OR REPLACE TABLE t AS SELECT a, 'x' AS c FROM t",
                other -> other.execute("INSERT INTO t (a) VALUES (9)"),
                (other, succeeded) -> assertThat(other.query("SELECT a FROM t")).containsExactly("1", "2", "9"));
    }

    @Test
    void anInterruptedRenameIsFinishedByRunningItAgain() throws Exception {
        String rename = "ALTER TABLE IF EXISTS t RENAME TO u";
        crashAtEachChange(List.of(CREATE_OLD, "CALL sys.create_tag('default.t', 'v')"), rename, (other, succeeded) -> {
            assertThat(List.of(rows(other, "t"), rows(other, "u")))
                    .isSubsetOf(OLD, ABSENT)
                    .contains(OLD);
            other.execute(rename);
            assertThat(rows(other, "t")).isEqualTo(ABSENT);
            assertThat(rows(other, "u VERSION AS OF 'v'")).isEqualTo(OLD);
            other.execute("INSERT INTO u VALUES (3)");
            checkPaimonAgrees(other, "u");
            other.execute("DROP TABLE u");
            checkNothingIsLeft(other);
        });
    }

    @Test
    void aRenameLosesNoCommit() throws Exception {
        boolean[] inserted = {false};
        interleave(
                List.of(CREATE_OLD),
                "ALTER TABLE t RENAME TO u",
                other -> inserted[0] = succeeds(other, "INSERT INTO t VALUES (3)"),
                (other, succeeded) ->
                        assertThat(rows(other, "u")).isEqualTo(inserted[0] ? List.of("1", "2", "3") : OLD));
    }

    @Test
    void anInterruptedDropLeavesTheWholeTableOrNone() throws Exception {
        String external = "WITH ('data-file.external-paths' = 'file:%s/outside', "
                + "'data-file.external-paths.strategy' = 'round-robin') AS";
        crashAtEachChange(
                List.of(CREATE_OLD.replaceFirst("AS", external), "INSERT INTO t VALUES (3)"),
                "DROP TABLE t",
                (other, succeeded) -> {
                    assertThat(rows(other, "t")).isIn(ABSENT, succeeded ? ABSENT : List.of("1", "2", "3"));
                    other.execute("DROP TABLE IF EXISTS t");
                    checkNothingIsLeft(other);
                });
    }

    private void crashAtEachChange(List<String> setUp, String statement, Check check) throws Exception {
        for (int point = 0; ; point++) {
            int crash = point;
            IntConsumer crashing = change -> {
                if (change >= crash) {
                    throw new SkiffException(ErrorCode.IO_ERROR, "The process has died");
                }
            };
            if (run(setUp, statement, crashing, point, check) <= point) {
                return;
            }
        }
    }

    private void interleave(List<String> setUp, String statement, Step rival, Check check) throws Exception {
        for (int point = 0, changes = 1; point < changes; point++) {
            int pause = point;
            IntConsumer pausing = change -> {
                if (change == pause) {
                    try (DirectSession other = open(() -> {})) {
                        rival.run(other);
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                }
            };
            changes = point == 0 ? run(setUp, statement, ignored -> {}, point, (other, succeeded) -> {}) : changes;
            run(setUp, statement, pausing, point, check);
        }
    }

    /** Runs the statement in a new warehouse, and returns how many changes it tried. */
    private int run(List<String> setUp, String statement, IntConsumer beforeChange, int point, Check check)
            throws Exception {
        warehouse = Files.createTempDirectory(folder, "warehouse");
        AtomicInteger changes = new AtomicInteger();
        try (DirectSession other = open(() -> {});
                DirectSession stopped = open(() -> beforeChange.accept(changes.getAndIncrement()))) {
            setUp.forEach(sql -> other.execute(sql.formatted(warehouse)));
            check.run(other, succeeds(stopped, statement));
        } catch (AssertionError | SkiffException e) {
            throw new AssertionError(statement + ", stopped at change " + point + ": " + e, e);
        }
        return changes.get();
    }

    private DirectSession open(Runnable beforeChange) {
        FileIo disk = new SimulatedDisk();
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("movesAtOnce")) {
                return movesAtOnce;
            }
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            if (CHANGES.contains(method.getName())) {
                beforeChange.run();
            }
            try {
                return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(disk, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        FileIo io =
                (FileIo) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {FileIo.class}, handler);
        return DirectSession.open(io, warehouse, Map.of("threads", "1", "fileAccess", "true"));
    }

    private void checkPaimonAgrees(DirectSession session, String table) throws Exception {
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows(table)).isEqualTo(rows(session, table));
        }
    }

    private void checkNothingIsLeft(DirectSession session) throws IOException {
        session.session().catalog().sweep("default", Long.MAX_VALUE, TaskContext.standalone());
        try (Stream<Path> paths = Files.walk(warehouse)) {
            assertThat(paths.filter(Files::isRegularFile)).isEmpty();
        }
    }

    private static boolean succeeds(DirectSession session, String sql) {
        try {
            session.execute(sql);
            return true;
        } catch (SkiffException e) {
            return false;
        }
    }

    private static List<String> rows(DirectSession session, String table) {
        try {
            return session.query("SELECT * FROM " + table);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
                throw e;
            }
            return ABSENT;
        }
    }
}
