package dev.skiff.storage.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.SimpleType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Of an ALTER and a commit that it does not hold for, one fails, whichever gets in while the other is under way. */
class AlterRaceTest {
    private static final String OPTIONS = "primary-key=p,k bucket=1 deletion-vectors.modifiable=true"
            + " alter-column-null-to-not-null.disabled=false";
    private static final SchemaChange NARROW = new SchemaChange.ChangeType(List.of("v"), SimpleType.TINYINT);
    private static final String[] ROWS = {"1 1 300", "1 2 null"};

    @TempDir
    Path folder;

    static Stream<SchemaChange> changes() {
        return Stream.of(
                NARROW,
                new SchemaChange.ChangeNullability(List.of("v"), false),
                new SchemaChange.SetOption("merge-engine", "first-row"),
                new SchemaChange.SetOption("data-file.path-directory", "data"),
                new SchemaChange.SetOption("deletion-vectors.enabled", "true"));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aCommitBeforeTheNewSchemaTakesItBack(SchemaChange change) {
        TestTable table = TestTable.create(folder, OPTIONS);
        TableSchema before = table.store().schemas().latest();

        assertConflict(() -> alter(beforeCreating("schema-", table, () -> table.insert(ROWS)), change));

        TableSchema after = table.store().schemas().latest();
        assertThat(after.rowType()).isEqualTo(before.rowType());
        assertThat(after.options()).isEqualTo(before.options());
        assertThat(table.rows()).containsExactly(ROWS);
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aNewSchemaBeforeTheSnapshotFailsTheCommit(SchemaChange change) {
        TestTable table = TestTable.create(folder, OPTIONS);

        assertConflict(() ->
                beforeCreating("snapshot-", table, () -> alter(table, change)).insert(ROWS));

        assertThat(table.rows()).isEmpty();
        table.insert("1 3 3");
        assertThat(table.rows()).containsExactly("1 3 3");
    }

    @Test
    void aCommitThatFitsLetsTheChangeStand() {
        TestTable table = TestTable.create(folder, OPTIONS);

        alter(beforeCreating("schema-", table, () -> table.insert("1 1 127")), NARROW);

        assertThat(table.store().schemas().latest().rowType().field(2).type()).isEqualTo(SimpleType.TINYINT);
        assertThat(table.rows()).containsExactly("1 1 127");
    }

    private static void alter(TestTable table, SchemaChange change) {
        Table.open(table.store()).alter(List.of(change), table.context());
    }

    private static void assertConflict(ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
    }

    /** The table for a writer that is overtaken just as it first creates a file with that in its name. */
    private static TestTable beforeCreating(String name, TestTable table, Runnable overtake) {
        AtomicBoolean reached = new AtomicBoolean();
        return table.withIo((FileIo) Proxy.newProxyInstance(
                FileIo.class.getClassLoader(), new Class<?>[] {FileIo.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("createIfAbsent")
                            && arguments[0].toString().contains(name)
                            && !reached.getAndSet(true)) {
                        overtake.run();
                    }
                    try {
                        return method.invoke(table.store().io(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
