package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.Bookkeeping;
import dev.skiff.storage.transaction.JointCommit;
import dev.skiff.storage.transaction.Savepoint;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Paimon;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's ledger goes wherever its rows go, whichever engine moves them. */
class LedgerTest {
    private static final String NONE = "none";
    private static final String TRACKED = "'row-tracking.enabled' = 'true'";

    private final TaskContext context = TaskContext.standalone(TaskContext.Settings.defaults());

    @TempDir
    Path folder;

    private DirectSession sql;
    private Paimon paimon;

    @BeforeEach
    void open() {
        sql = DirectSession.open(new LocalFileIo(), folder, Map.of());
        paimon = Paimon.open(folder);
    }

    @AfterEach
    void close() throws Exception {
        sql.close();
        paimon.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '-1'", TRACKED, "'primary-key' = 'k', 'deletion-vectors.enabled' = 'true'"})
    void survivesPaimonsCommitsExpiryAndCleaning(String options) throws Exception {
        sql.execute("CREATE TABLE t (k INT) WITH (" + options + ")");
        commit("t", "a");
        commit("t", "b");
        try (BatchTableCommit commit = theirs().newBatchWriteBuilder().newCommit()) {
            commit.truncateTable();
        }
        assertThat(entry("t")).isEqualTo("b");
        sql.execute("INSERT INTO t VALUES (1)");
        assertThat(entry("t")).isEqualTo("b");

        paimonExpires();
        new LocalOrphanFilesClean(theirs(), System.currentTimeMillis() + 1).clean();
        assertThat(entry("t")).isEqualTo("b");
        sql.execute("CALL sys.remove_orphan_files('default.t', '" + now() + "')");
        assertThat(entry("t")).isEqualTo("b");
        assertThat(ledgerFiles()).as("one edition, its receipt and its file").hasSize(3);

        commit("t", "c");
        commit("t", "d");
        sql.execute("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
        assertThat(entry("t")).isEqualTo("d");
        assertThat(ledgerFiles())
                .as("Skiff's expiry takes what its snapshots named")
                .hasSize(6);
        assertThat(paimon.rows("t")).containsExactly("1");
    }

    @Test
    void followsPaimonsRollbacksThoughIdsComeAgainAndExpire() throws Exception {
        sql.execute("CREATE TABLE t (k INT)");
        commit("t", "a");
        paimonWrites();
        commit("t", "rolled back");
        theirs().rollbackTo(2);
        paimonWrites();
        paimonWrites();
        assertThat(entry("t")).isEqualTo("a");
        paimonExpires();
        assertThat(entry("t")).isEqualTo("a");

        long before = theirs().snapshotManager().latestSnapshotId();
        sql.execute("INSERT INTO t VALUES (2)");
        commit("t", "undone");
        Thread.sleep(20);
        String tag = LedgerSearch.RESTORED_TAG + before;
        theirs().createTag(tag, before);
        try (TableCommitImpl commit = theirs().newCommit("paimon")) {
            commit.rollbackToAsLatest(theirs().tagManager().getOrThrow(tag));
        }
        assertThat(entry("t")).isEqualTo("a");
        paimonWrites();
        paimonExpires();
        assertThatThrownBy(() -> entry("t")).hasMessageContaining("sys.reset_ledger('default.t'");
        sql.execute("CALL sys.reset_ledger('default.t', 1)");
        assertThat(entry("t")).isEqualTo("a");
    }

    @Test
    void aCrashOnEitherSideOfTheCommitIsToldApartOrRefused() throws Exception {
        sql.execute("CREATE TABLE t (k INT)");
        commit("t", "a");
        crashAroundTheCommit();
        assertThat(entry("t")).isEqualTo("landed");

        sql.execute("DROP TABLE t");
        sql.execute("CREATE TABLE t (k INT) WITH (" + TRACKED + ")");
        assertThat(entry("t")).isEqualTo(NONE);
        commit("t", "a");
        crashAroundTheCommit();
        assertThatThrownBy(() -> entry("t")).hasMessageContaining("Cannot tell").hasMessageContaining("[3, 2, 1]");
        sql.execute("CALL sys.remove_orphan_files('default.t', '" + now() + "')");
        sql.execute("CALL sys.reset_ledger('default.t', 2)");
        assertThat(entry("t")).isEqualTo("landed");
    }

    /** One commit lands and leaves no receipt, the next leaves only its edition, and then Paimon takes over. */
    private void crashAroundTheCommit() throws Exception {
        commit("t", "landed");
        LedgerStore store = new LedgerStore(table("t"));
        LedgerEdition landed = store.list().get(0).edition();
        Files.delete(Path.of(store.location(landed.fileName() + ".landed").path()));
        store.write(LedgerEdition.fresh(landed.mark() + 1, 3), Ledger.EMPTY);
        paimonWrites();
        assertThat(entry("t")).isEqualTo("landed");
        paimonWrites();
        paimonExpires();
    }

    @Test
    void followsTagsBranchesRenamesAndReplacement() throws Exception {
        sql.execute("CREATE TABLE t (k INT)");
        commit("t", "a");
        paimonWrites();
        sql.execute("CALL sys.create_tag('default.t', 'old')");
        commit("t", "b");
        sql.execute("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1)");
        sql.execute("CALL sys.create_branch('default.t', 'side', 'old')");
        sql.execute("CALL sys.create_branch('default.t', 'bare')");
        assertThat(entry("t$branch_side")).isEqualTo("a");
        assertThat(entry("t$branch_bare")).isEqualTo(NONE);
        commit("t$branch_side", "side");
        assertThat(entry("t")).isEqualTo("b");
        sql.execute("CALL sys.fast_forward('default.t', 'side')");
        assertThat(entry("t")).isEqualTo("side");
        sql.execute("CALL sys.rollback_to_as_latest('default.t', 'old')");
        assertThat(entry("t")).isEqualTo("a");
        sql.execute("CALL sys.rollback_to('default.t', snapshot_id => 3)");
        assertThat(entry("t")).isEqualTo("b");
        sql.execute("ALTER TABLE t RENAME TO u");
        sql.execute("TRUNCATE TABLE u");
        assertThat(entry("u")).isEqualTo("b");
        sql.execute("CREATE OR REPLACE TABLE u WITH (" + TRACKED + ") AS SELECT 1 AS k");
        assertThat(entry("u")).isEqualTo(NONE);
        assertThat(sql.query("SELECT max(next_row_id) FROM u$snapshots WHERE operation LIKE 'CREATE%'"))
                .containsExactly("1");
    }

    @Test
    void theLaterOfTwoConflictsAndLeavesNothing() throws Exception {
        sql.execute("CREATE TABLE t (k INT)");
        sql.execute("CREATE TABLE u (k INT)");
        TableTransaction loser = put(begin("t"), "lost");
        TableTransaction first = put(begin("t"), "a");
        Savepoint point = first.savepoint(0, context);
        put(first, "undone").rollBackTo(point, context);
        JointCommit.run(List.of(first, put(begin("u"), "b")), true, context);
        first.rollback();

        assertThatThrownBy(() -> loser.commit(context))
                .isInstanceOfSatisfying(
                        SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
        assertThat(List.of(entry("t"), entry("u"))).containsExactly("a", "b");
        assertThat(ledgerFiles()).hasSize(3);
    }

    private TableHandle table(String name) {
        return sql.session().catalog().table(new TableName("default", name)).store();
    }

    private TableTransaction begin(String name) {
        return TableTransaction.begin(table(name), context);
    }

    private void commit(String name, String text) throws IOException {
        put(begin(name), text).commit(context);
    }

    private TableTransaction put(TableTransaction transaction, String text) throws IOException {
        try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
            Bookkeeping books = transaction.bookkeeping();
            Location file = books.newFile();
            try (OutputStream out = books.io().create(file)) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
            books.put("entry", new Ledger.Entry(text, List.of(file.name())), context);
            writer.finish();
        }
        return transaction;
    }

    /** The entry's text, which its file must have too. */
    private String entry(String name) {
        TableHandle table = table(name);
        Ledger ledger = LedgerSearch.at(TableState.latest(table), context);
        String text = ledger.find("entry").map(Ledger.Entry::text).orElse(NONE);
        assertThat(new LedgerStore(table).attachments(ledger))
                .allSatisfy(file -> assertThat(Path.of(file.path())).hasContent(text));
        return text;
    }

    private List<String> ledgerFiles() {
        return table("t").io().names(table("t").paths().ledgerFolder());
    }

    private FileStoreTable theirs() throws Exception {
        return (FileStoreTable) paimon.table("t");
    }

    private void paimonWrites() throws Exception {
        paimon.write(theirs(), List.of(GenericRow.of(1)));
    }

    private void paimonExpires() throws Exception {
        theirs().newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMax(1)
                        .snapshotRetainMin(1)
                        .build())
                .expire();
        assertThat(table("t").snapshots().ids()).hasSize(1);
    }

    private String now() throws InterruptedException {
        Thread.sleep(5);
        return LocalDateTime.now().toString().replace('T', ' ');
    }
}
