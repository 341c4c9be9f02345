package dev.skiff.tck.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other writers and readers at the worst moments of a commit. */
class InterleavingTest {
    private static final String BOTH = "SELECT (SELECT SUM(v) FROM a), (SELECT SUM(v) FROM b)";

    private final Interference disk = new Interference();

    @TempDir
    Path warehouse;

    private DirectSession ours;
    private DirectSession other;
    private Paimon paimon;

    @BeforeEach
    void open() {
        ours = DirectSession.open(disk, warehouse, Map.of());
        other = DirectSession.open(new LocalFileIo(), warehouse, Map.of());
        paimon = Paimon.open(warehouse);
        for (String table : List.of("a", "b")) {
            run(
                    ours,
                    "CREATE TABLE " + table + " (k INT PRIMARY KEY, v INT) WITH ('bucket' = '1')",
                    "INSERT INTO " + table + " VALUES (1, 10), (3, 0)");
        }
    }

    @AfterEach
    void close() throws Exception {
        ours.close();
        other.close();
        paimon.close();
    }

    @Test
    void aTransactionShowsInAllItsTablesFromItsIntentOn() throws Exception {
        List<String> seen = new ArrayList<>();
        try (DirectSession readOnly = DirectSession.open(new LocalFileIo(), warehouse, Map.of("readOnly", "true"))) {
            disk.before("decided-", () -> seen.addAll(readOnly.query(BOTH)));
            disk.after("decided-", () -> {
                seen.addAll(readOnly.query(BOTH));
                seen.addAll(paimon.rows("b"));
            });
            disk.after("a/snapshot/snapshot-3", () -> seen.addAll(readOnly.query(BOTH)));
            transfer();
        }
        assertThat(seen).containsExactly("10 | 10", "9 | 11", "1 | 10", "3 | 0", "9 | 11");
        assertThat(paimon.rows("b")).contains("1 | 11");
        assertThat(warehouse.resolve(".transactions")).isEmptyDirectory();
    }

    @Test
    void aTableThatIsReadLaterIsReadAsItWasBeforeASharedCommit() {
        run(other, "BEGIN");
        assertThat(other.query("SELECT SUM(v) FROM a")).containsExactly("10");
        transfer();
        run(ours, "INSERT INTO b VALUES (2, 100)");
        assertThat(other.query(BOTH)).containsExactly("10 | 10");
        run(other, "COMMIT");
        assertThat(other.query(BOTH)).containsExactly("9 | 111");
    }

    @Test
    void whoeverComesNextFinishesATransactionOrEndsIt() throws Exception {
        disk.after("decided-", () -> run(other, "UPDATE b SET v = v * 2"));
        transfer();
        assertThat(paimon.rows("a")).contains("1 | 9");
        assertThat(paimon.rows("b")).contains("1 | 22");

        // The other writer waits for some seconds, and then takes the first for dead.
        disk.before("decided-", () -> run(other, "UPDATE b SET v = v * 2"));
        assertFails(this::transfer, ErrorCode.CONFLICT);
        assertThat(other.query(BOTH)).containsExactly("9 | 44");
    }

    @Test
    void anotherEngineThatGetsInBetweenIsFollowedOrNamed() throws Exception {
        disk.after("decided-", () -> paimon.write(paimon.table("b"), List.of(GenericRow.of(7, 100))));
        transfer();
        assertThat(other.query(BOTH)).containsExactly("9 | 111");

        disk.after("decided-", () -> paimon.write(paimon.table("b"), List.of(GenericRow.of(1, 50))));
        assertFails(this::transfer, ErrorCode.COMMIT_UNKNOWN)
                .hasMessageContaining("Committed: [default.a]. Failed: default.b");
        assertThat(other.query(BOTH)).containsExactly("8 | 150");
    }

    @Test
    void transactionsThatReadEachOthersTablesDoNotBothCommit() throws Exception {
        run(ours, "BEGIN", "UPDATE a SET v = (SELECT MAX(v) FROM b) + 1");
        run(other, "BEGIN", "UPDATE b SET v = (SELECT MAX(v) FROM a) + 1");
        List<CompletableFuture<Void>> rival = new ArrayList<>();
        disk.before("a/snapshot/snapshot-2", () -> {
            rival.add(CompletableFuture.runAsync(() -> other.execute("COMMIT")));
            Thread.sleep(300);
        });
        run(ours, "COMMIT");
        assertThatThrownBy(rival.get(0)::get).hasMessageContaining("Cannot commit to default.a");
        assertThat(other.query(BOTH)).containsExactly("22 | 10");
    }

    @Test
    void readsThatDoNotCountAreNotChecked() {
        disk.before("a/snapshot/snapshot-2", () -> run(other, "DELETE FROM b"));
        run(
                ours,
                "UPDATE a SET v = (SELECT MAX(v) FROM b)",
                "BEGIN",
                "UPDATE a SET v = v + (SELECT MAX(v) FROM b VERSION AS OF 1)");
        run(other, "INSERT INTO b VALUES (1, 1)");
        run(ours, "COMMIT");
        assertThat(other.query(BOTH)).containsExactly("40 | 1");
    }

    @Test
    void aSnapshotThatPaimonRenamesItsOwnOverIsCommittedAgain() throws Exception {
        paimon.write(paimon.table("a"), List.of(GenericRow.of(5, 5)));
        paimon.write(paimon.table("a"), List.of(GenericRow.of(6, 6)));
        // Paimon has found the name free, and has yet to rename.
        Path snapshot = warehouse.resolve("default.db/a/snapshot/snapshot-3");
        Path waiting = Files.move(snapshot, warehouse.resolve("waiting"));
        Files.delete(snapshot.resolveSibling("LATEST"));
        disk.after("a/snapshot/snapshot-3", () -> Files.move(waiting, snapshot, StandardCopyOption.REPLACE_EXISTING));
        run(ours, "INSERT INTO a VALUES (7, 7)");
        assertThat(paimon.rows("a")).containsExactly("1 | 10", "3 | 0", "5 | 5", "6 | 6", "7 | 7");
    }

    @Test
    void aFirstCommitDoesNotLandUnderAnOptionThatChangedAtItsLastMoment() throws Exception {
        run(ours, "CREATE TABLE c (k INT PRIMARY KEY, v INT)", "BEGIN", "INSERT INTO c VALUES (1, 1), (1, 2)");
        disk.before("c/snapshot/snapshot-1", () -> run(other, "ALTER TABLE c SET ('merge-engine' = 'first-row')"));
        assertFails(() -> run(ours, "COMMIT"), ErrorCode.CONFLICT).hasMessageContaining("merge-engine");
        assertThat(other.query("SELECT COUNT(*) FROM `c$snapshots`")).containsExactly("0");
    }

    @Test
    void aValueDoesNotLandInAColumnThatShrankAtItsLastMoment() {
        disk.before("a/snapshot/snapshot-2", () -> run(other, "ALTER TABLE a ALTER COLUMN v TYPE TINYINT"));
        assertFails(() -> run(ours, "INSERT INTO a VALUES (2, 300)"), ErrorCode.NUMERIC_OVERFLOW);
        assertThat(other.query("SELECT * FROM a")).containsExactly("1 | 10", "3 | 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '-1'",
                "'primary-key' = 'k'",
                "'primary-key' = 'k', 'bucket' = '2', 'deletion-vectors.enabled' = 'true'"
            })
    void anUpdateIsNotRunAgainForInsertsOfOtherKeys(String options) throws Exception {
        run(
                ours,
                "CREATE TABLE c (k INT, v INT) WITH (" + options + ")",
                "INSERT INTO c SELECT 2 * i, 0 FROM range(100) r(i)");
        disk.before("c/snapshot/", () -> {
            for (int key = 1; key < 14; key += 2) {
                run(other, "INSERT INTO c VALUES (" + key + ", 0)");
            }
        });
        assertThat(ours.execute("UPDATE c SET v = v + 1")).isEqualTo(100);
        assertThat(other.query("SELECT k % 2, v, COUNT(*) FROM c GROUP BY 1, 2"))
                .containsExactly("0 | 1 | 100", "1 | 0 | 7");
        assertThat(paimon.rows("c")).isEqualTo(other.query("SELECT * FROM c"));
    }

    @Test
    void anUpdateIsRunAgainForItsOwnKeysAndForCommitsThatRead() {
        disk.before("a/snapshot/", () -> run(other, "INSERT INTO a VALUES (1, 20)"));
        run(ours, "UPDATE a SET v = v + 1");
        assertThat(other.query("SELECT * FROM a")).containsExactly("1 | 21", "3 | 1");
        disk.before("b/snapshot/", () -> run(other, "UPDATE b SET v = 10 WHERE v = 0"));
        run(ours, "UPDATE b SET v = 0 WHERE v = 10");
        assertThat(other.query("SELECT * FROM b")).containsExactly("1 | 0", "3 | 0");
    }

    @Test
    void aTableThatIsAwayWhileItsSnapshotIsSoughtDoesNotReadAsEmpty() {
        FileIo local = new LocalFileIo();
        AtomicBoolean away = new AtomicBoolean();
        AtomicInteger trips = new AtomicInteger();
        FileIo renaming = new ForwardingFileIo() {
            @Override
            protected FileIo next(Location location) {
                boolean seeksSnapshot = location.path().contains("/a/snapshot");
                if (seeksSnapshot && !away.get() && trips.getAndIncrement() == 0) {
                    run(other, "ALTER TABLE a RENAME TO elsewhere");
                    away.set(true);
                } else if (!seeksSnapshot && away.getAndSet(false)) {
                    run(other, "ALTER TABLE elsewhere RENAME TO a");
                }
                return local;
            }
        };
        try (DirectSession reader = DirectSession.open(renaming, warehouse, Map.of("threads", "1"))) {
            assertThat(reader.query("SELECT COUNT(*) FROM a")).containsExactly("2");
        }
        assertThat(trips).hasPositiveValue();
    }

    private void transfer() {
        run(ours, "BEGIN", "UPDATE a SET v = v - 1 WHERE k = 1", "UPDATE b SET v = v + 1 WHERE k = 1", "COMMIT");
    }

    private static void run(DirectSession session, String... statements) {
        Stream.of(statements).forEach(session::execute);
    }

    private static AbstractThrowableAssert<?, ?> assertFails(Runnable work, ErrorCode code) {
        return assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        SkiffException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }
}
