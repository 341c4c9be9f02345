package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Races in a fixed order: one writer gets as far as a chosen point, and another commits there. */
class RaceTest {
    private static final String KEYED = "primary-key=p,k bucket=1";
    private static final String KEEPS_ONE_SNAPSHOT = " snapshot.num-retained.min=1 snapshot.num-retained.max=1";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                KEYED,
                "primary-key=p,k",
                "primary-key=k",
                KEYED + " deletion-vectors.enabled=true",
                KEYED + " changelog-producer=input",
                "primary-key=p,k" + KEEPS_ONE_SNAPSHOT
            })
    void theLaterCommitWinsAKey(String options) {
        TestTable table = TestTable.create(folder, options);
        table.insert("1 1 0");
        TableTransaction slow = table.flushed("1 1 100", "1 2 100");

        table.insert("1 3 1", "1 2 1", "1 1 1");
        table.insert("1 1 2", "1 2 2");
        slow.commit(table.context());

        assertThat(table.rows()).containsExactlyInAnyOrder("1 1 100", "1 2 100", "1 3 1");
    }

    @Test
    void aKeyStaysInTheDynamicBucketThatAnotherWriterGaveIt() {
        TestTable table = TestTable.create(folder, "primary-key=p,k dynamic-bucket.target-row-num=2");
        TableTransaction clashing = table.flushed("1 1 100", "1 2 100", "1 3 100");
        TableTransaction disjoint = table.flushed("1 7 100");

        table.insert("1 3 1", "1 4 1", "1 5 1");
        disjoint.commit(table.context());
        clashing.commit(table.context());
        table.insert("1 1 9", "1 4 9", "1 7 9");

        assertThat(table.rows()).containsExactlyInAnyOrder("1 1 9", "1 2 100", "1 3 100", "1 4 9", "1 5 1", "1 7 9");
    }

    @Test
    void aKeyThatTwoWritersMoveEndsInOnePartition() {
        TestTable table = TestTable.create(folder, "primary-key=k");
        table.insert("1 1 0", "1 2 0");
        TableTransaction slow = table.flushed("2 1 100", "2 5 100");

        table.insert("3 1 1", "3 5 1");
        slow.commit(table.context());

        assertThat(table.rows()).containsExactlyInAnyOrder("2 1 100", "1 2 0", "2 5 100");
    }

    @Test
    void keysThatNoOtherWriterTouchedAreNotWrittenAgain() {
        TestTable table = TestTable.create(folder, "primary-key=k");
        table.insert("1 1 0");
        TableTransaction slow = table.flushed("2 1 100");
        List<Path> written = table.filesOnDisk();

        table.insert("2 8 1", "1 9 1");
        slow.commit(table.context());

        assertThat(table.rows()).containsExactlyInAnyOrder("2 1 100", "2 8 1", "1 9 1");
        assertThat(table.filesOnDisk()).containsAll(written);
    }

    @Test
    void aBucketedAppendTableKeepsTheOrderOfItsCommits() {
        TestTable table = TestTable.create(folder, "bucket=1 bucket-key=k");
        TableTransaction slow = table.flushed("1 9 0");

        table.insert("1 1 0", "1 2 0");
        table.insert("1 3 0");
        slow.commit(table.context());
        table.compactFully();

        assertThat(table.rows()).containsExactly("1 1 0", "1 2 0", "1 3 0", "1 9 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                KEYED,
                "",
                "deletion-vectors.enabled=true",
                KEYED + " deletion-vectors.enabled=true",
                KEYED + KEEPS_ONE_SNAPSHOT
            })
    void anUpdateOfARowThatAnotherHasChangedConflicts(String options) {
        TestTable table = TestTable.create(folder, options);
        table.insert("1 1 0", "1 2 0");
        TableTransaction slow = table.begin();
        table.change(slow, 1, row -> "1 1 100");

        table.change(1, row -> null);

        assertFails(() -> slow.commit(table.context()), ErrorCode.CONFLICT);
        assertThat(table.rows()).containsExactly("1 2 0");
    }

    @Test
    void neitherCompactionNorOtherKeysFailAnUpdate() {
        TestTable table = TestTable.create(folder, KEYED);
        table.insert("1 1 0", "1 2 0");
        TableTransaction slow = table.begin();
        table.change(slow, 1, row -> "1 1 100");

        table.change(2, row -> "1 2 5");
        table.compactFully();
        slow.commit(table.context());

        assertThat(table.rows()).containsExactly("1 1 100", "1 2 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "primary-key=p,k", "primary-key=k", KEYED + " deletion-vectors.enabled=true"})
    void anOverwriteAlsoReplacesWhatWasCommittedWhileItRan(String options) {
        TestTable table = TestTable.create(folder, options);
        table.insert("1 1 0", "2 2 0");
        TableTransaction slow = table.begin();
        table.run(slow, writer -> {
            writer.overwrite(Map.of());
            writer.insert(TestTable.batch("1 7 100"));
        });

        table.insert("1 3 1", "2 4 1");
        slow.commit(table.context());

        assertThat(table.rows()).containsExactlyInAnyOrder("1 7 100", "2 2 0", "2 4 1");
        assertThat(table.commits()).endsWith(CommitKind.OVERWRITE);
    }

    @Test
    void theCompactionAfterAnOldWritersCommitKeepsANewColumn() {
        TestTable table = TestTable.create(folder, KEYED + " full-compaction.delta-commits=1");
        TableTransaction slow = table.flushed("1 1 100");

        Table altered = Table.open(table.store())
                .alter(
                        List.of(new SchemaChange.AddColumn(
                                List.of(), new Field("w", SimpleType.INT), new SchemaChange.Position.Last())),
                        TaskContext.standalone());
        table.commit(transaction -> table.run(
                transaction,
                writer ->
                        writer.insert(Batch.ofRows(altered.schema().rowType().types(), List.of(List.of(1, 2, 0, 7))))));
        slow.commit(table.context());

        assertThat(table.rows()).containsExactly("1 1 100 null", "1 2 0 7");
        assertThat(table.files()).hasSize(1);
    }

    @Test
    void aBlindInsertSurvivesARollbackAndAnUpdateDoesNot() {
        TestTable table = TestTable.create(folder, "primary-key=p,k");
        table.insert("1 1 0");
        table.insert("1 2 0");
        TableTransaction blind = table.flushed("1 2 100");
        TableTransaction update = table.begin();
        table.change(update, 2, row -> "1 2 50");

        Rollback.toSnapshot(table.store(), 1, table.context());

        assertFails(() -> update.commit(table.context()), ErrorCode.CONFLICT);
        blind.commit(table.context());
        assertThat(table.rows()).containsExactly("1 1 0", "1 2 100");
    }

    @Test
    void nothingLandsInATableThatWasDroppedOrMadeAgain() {
        TestTable table = TestTable.create(folder, KEYED);
        TableTransaction first = table.flushed("1 1 100");
        TableTransaction second = table.flushed("1 2 100");

        table.warehouse().dropTable(TestTable.NAME);
        assertFails(() -> first.commit(table.context()), ErrorCode.UNKNOWN_TABLE);
        TestTable again = TestTable.create(folder, KEYED);

        assertFails(() -> second.commit(table.context()), ErrorCode.CONFLICT);
        assertThat(again.commits()).isEmpty();
    }

    @Test
    void aTableThatIsDroppedAtTheCommitPointKeepsNoSnapshot() {
        TestTable table = TestTable.create(folder, KEYED);
        table.insert("1 1 0");
        TestTable stalling = atCommitPoint(table, () -> table.warehouse().dropTable(TestTable.NAME), () -> {});

        assertFails(() -> stalling.insert("1 2 0"), ErrorCode.UNKNOWN_TABLE);
        assertThat(TestTable.create(folder, KEYED).rows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aStalledWriterDoesNotTakeTheIdOfAnExpiredSnapshot(int commitsMeanwhile) {
        TestTable table = TestTable.create(folder, KEEPS_ONE_SNAPSHOT);
        table.insert("1 0 0");
        Runnable others =
                () -> IntStream.rangeClosed(1, commitsMeanwhile).forEach(key -> table.insert("1 " + key + " 0"));

        atCommitPoint(table, others, () -> {}).insert("1 9 9");

        assertThat(table.rows()).hasSize(commitsMeanwhile + 2).contains("1 9 9");
    }

    @Test
    void aCommitWhoseSnapshotExpiresAtOnceIsNotRepeated() {
        TestTable table = TestTable.create(folder, KEEPS_ONE_SNAPSHOT);
        table.insert("1 0 0");

        atCommitPoint(table, () -> {}, () -> table.insert("1 1 0")).insert("1 9 9");

        assertThat(table.rows()).containsExactlyInAnyOrder("1 0 0", "1 1 0", "1 9 9");
    }

    @Test
    void anErrorAtTheCommitPointIsFoundOutEitherWay() {
        TestTable table = TestTable.create(folder, "");
        table.insert("1 0 0");
        List<Path> before = table.filesOnDisk();
        Runnable failure = () -> {
            throw new SkiffException(ErrorCode.IO_ERROR, "No space left on device");
        };

        assertFails(() -> atCommitPoint(table, failure, () -> {}).insert("1 1 0"), ErrorCode.IO_ERROR);
        assertThat(table.filesOnDisk()).isEqualTo(before);
        atCommitPoint(table, () -> {}, failure).insert("1 2 0");

        assertThat(table.rows()).containsExactly("1 0 0", "1 2 0");
    }

    @Test
    void anUpdateFirstLiftsWhatAnInterruptedWriterLeft() {
        TestTable table = TestTable.create(folder, KEYED + " deletion-vectors.enabled=true");
        table.insert("1 1 0");
        table.commit(transaction -> {
            try (TableWriter writer = transaction.newWriter(Map.of("write-only", "true"), table.context())) {
                writer.insert(TestTable.batch("1 1 5", "2 2 5"));
                writer.finish();
            }
        });
        assertThat(table.rows()).containsExactly("1 1 0");

        table.change(1, row -> row + "0");

        assertThat(table.rows()).containsExactly("1 1 50", "2 2 5");
    }

    /** The table for a writer around whose first attempt to create a snapshot file the two actions run. */
    private static TestTable atCommitPoint(TestTable table, Runnable before, Runnable after) {
        AtomicBoolean reached = new AtomicBoolean();
        return table.withIo((FileIo) Proxy.newProxyInstance(
                FileIo.class.getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    boolean now = method.getName().equals("createIfAbsent") && !reached.getAndSet(true);
                    if (now) {
                        before.run();
                    }
                    try {
                        return method.invoke(table.store().io(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    } finally {
                        if (now) {
                            after.run();
                        }
                    }
                }));
    }

    private static void assertFails(ThrowingCallable work, ErrorCode code) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SkiffException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }
}
