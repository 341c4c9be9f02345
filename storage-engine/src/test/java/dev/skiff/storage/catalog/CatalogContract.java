package dev.skiff.storage.catalog;

import static dev.skiff.storage.catalog.ContractTables.COLUMNS;
import static dev.skiff.storage.catalog.ContractTables.CONTEXT;
import static dev.skiff.storage.catalog.ContractTables.PARTITIONED;
import static dev.skiff.storage.catalog.ContractTables.PLAIN;
import static dev.skiff.storage.catalog.ContractTables.T;
import static dev.skiff.storage.catalog.ContractTables.assertFails;
import static dev.skiff.storage.catalog.ContractTables.commit;
import static dev.skiff.storage.catalog.ContractTables.insert;
import static dev.skiff.storage.catalog.ContractTables.inserting;
import static dev.skiff.storage.catalog.ContractTables.keyed;
import static dev.skiff.storage.catalog.ContractTables.name;
import static dev.skiff.storage.catalog.ContractTables.rows;
import static dev.skiff.storage.error.ErrorCode.ALREADY_EXISTS;
import static dev.skiff.storage.error.ErrorCode.CONFLICT;
import static dev.skiff.storage.error.ErrorCode.UNKNOWN_DATABASE;
import static dev.skiff.storage.error.ErrorCode.UNKNOWN_TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.commit.Attempt;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Branches;
import dev.skiff.storage.maintain.FastForward;
import dev.skiff.storage.maintain.OrphanFiles;
import dev.skiff.storage.maintain.Retention;
import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.JointCommit;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every catalog must do. A catalog's test extends this, and opens an empty one. */
public abstract class CatalogContract {
    private Catalog catalog;

    /** The folder is empty, and may hold the tables' files. */
    protected abstract Catalog open(Path folder) throws Exception;

    /** The name under which the catalog keeps what it is given this one for. */
    protected String stored(String name) {
        return name;
    }

    /** Whether CREATE OR REPLACE can change a table's partition columns. If not, it must refuse and change nothing. */
    protected boolean canRepartition() {
        return true;
    }

    @BeforeEach
    void openCatalog(@TempDir Path folder) throws Exception {
        catalog = open(folder);
    }

    @Test
    void databasesAreListedFoundAndDropped() {
        assertThat(catalog.databases()).containsExactly("default");
        catalog.createDatabase("Sales");
        catalog.createDatabase("archive");
        assertThat(catalog.databases())
                .containsExactlyInAnyOrder(stored("Sales"), "archive", "default")
                .isSorted();
        assertThat(catalog.resolveDatabase("SALES")).contains(stored("Sales"));
        assertFails(() -> catalog.createDatabase("sales"), ALREADY_EXISTS);
        assertThatThrownBy(() -> catalog.createDatabase("sys")).hasMessageContaining("reserved");
        assertFails(() -> catalog.dropDatabase("default", true, CONTEXT), ErrorCode.INVALID_STATEMENT);
        catalog.dropDatabase("archive", false, CONTEXT);
        assertFails(() -> catalog.tables("archive"), UNKNOWN_DATABASE);
        assertFails(() -> catalog.createTable(new TableName("archive", "t"), PLAIN), UNKNOWN_DATABASE);
    }

    @Test
    void onlyCascadeDropsADatabaseWithItsTablesAndViews() {
        catalog.createDatabase("db");
        insert(catalog.createTable(new TableName("db", "t"), PLAIN), "1 10");
        catalog.createView(
                new View(new TableName("db", "v"), "SELECT 1", View.OWN_DIALECT, "db", List.of(), List.of()), false);
        assertFails(() -> catalog.dropDatabase("db", false, CONTEXT), ErrorCode.NOT_EMPTY);
        assertThat(rows(catalog.table(new TableName("db", "t")))).containsExactly("1 10");
        catalog.dropDatabase("db", true, CONTEXT);
        catalog.createDatabase("db");
        assertThat(catalog.tables("db")).isEmpty();
        assertThat(catalog.views("db")).isEmpty();
    }

    @Test
    void tablesAreListedAndFoundInAnyCase() {
        catalog.createTable(name("orders"), PLAIN);
        catalog.createTable(name("items"), PLAIN);
        assertThat(catalog.tables("default")).containsExactly("items", "orders");
        assertThat(catalog.tables("default", "items"::equals)).containsExactly("items");
        assertThat(catalog.candidateNames("default")).contains("items", "orders");
        assertThat(catalog.resolve(new TableName("DEFAULT", "Orders"))).contains(name("orders"));
        assertThat(catalog.resolve(T)).isEmpty();
        assertThat(catalog.findTable(name("orders$branch_none"))).isEmpty();
        assertFails(() -> catalog.table(T), UNKNOWN_TABLE);
        assertFails(() -> catalog.createTable(name("ORDERS"), PLAIN), ALREADY_EXISTS);
        assertThatThrownBy(() -> catalog.createTable(name("a$b"), PLAIN)).hasMessageContaining("'$'");
    }

    @Test
    void viewsShareTheNamesOfTables() {
        View view = new View(name("recent"), "SELECT 'é'", View.OWN_DIALECT, "default", List.of("a"), List.of());
        catalog.createTable(T, PLAIN);
        catalog.createView(new View(view.name(), "SELECT 1", View.OWN_DIALECT, "default", List.of(), List.of()), false);
        assertFails(() -> catalog.createView(view, false), ALREADY_EXISTS);
        catalog.createView(view, true);
        assertThat(catalog.findView(view.name())).contains(view);
        assertThat(catalog.resolve(name("RECENT"))).contains(view.name());
        assertThat(catalog.views("default")).containsExactly("recent");
        assertThat(catalog.tables("default")).containsExactly("t");
        assertFails(() -> catalog.createTable(view.name(), PLAIN), ALREADY_EXISTS);
        assertFails(
                () -> catalog.createView(
                        new View(T, "SELECT 1", View.OWN_DIALECT, "default", List.of(), List.of()), true),
                ALREADY_EXISTS);
        catalog.dropView(view.name());
        assertFails(() -> catalog.dropView(view.name()), UNKNOWN_TABLE);
    }

    @Test
    void commitsAreReadNowAndAsOfThen() {
        Table table = catalog.createTable(T, keyed(Map.of("bucket", "1")));
        assertThat(rows(table)).isEmpty();
        assertThat(table.store().history().isUnwritten()).isTrue();
        insert(table, "1 10", "2 20");
        insert(table, "1 11");
        assertThat(rows(catalog.table(T))).containsExactly("1 11", "2 20");
        assertThat(rows(table.relation(Map.of("scan.snapshot-id", "1")))).containsExactly("1 10", "2 20");
        assertThat(table.store().snapshots().ids()).containsExactly(1L, 2L);
        assertFails(() -> table.store().snapshots().byId(3), ErrorCode.UNKNOWN_OBJECT);
    }

    @Test
    void aCommitLandsOnlyOnTheLatestSnapshot() {
        TableHandle table = catalog.createTable(T, PLAIN).store();
        for (int id = 1; id <= 2; id++) {
            Attempt first = attempt(table);
            Attempt second = attempt(table);
            assertThat(first.offer()).isEqualTo(CommitOutcome.Known.COMMITTED);
            assertThat(second.offer()).isEqualTo(CommitOutcome.Known.LOST);
            assertThat(catalog.table(T).store().snapshots().latest()).contains(first.snapshot());
        }
    }

    @Test
    void aCommitIsLostIfItsParentWasTakenBack() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        insert(table, "2 20");
        Attempt stale = attempt(table.store());
        table.store().history().takeBack(stale.parent().snapshot());
        assertThat(rows(table)).containsExactly("1 10");
        insert(table, "3 30");
        assertThat(stale.offer()).isEqualTo(CommitOutcome.Known.LOST);
        assertThat(rows(table)).containsExactly("1 10", "3 30");
    }

    @Test
    void racingCommitsAllLand() {
        catalog.createTable(T, PLAIN);
        race(4, writer -> IntStream.range(0, 3).forEach(i -> insert(catalog.table(T), writer + " " + i)));
        assertThat(rows(catalog.table(T))).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void aChangeOfSchemaShowsInOldRows() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        table.alter(List.of(addColumn("w")), TaskContext.standalone());
        insert(catalog.table(T), "2 20 200");
        assertThat(rows(catalog.table(T))).containsExactly("1 10 null", "2 20 200");
        assertThat(table.store().schemas().ids()).containsExactly(0L, 1L);
    }

    @Test
    void aSchemaFollowsOnlyTheCurrentOne() {
        Table table = catalog.createTable(T, PLAIN);
        TableSchema stale = NewSchemas.alter(table.schema(), List.of(addColumn("stale")), false);
        race(4, i -> table.alter(List.of(addColumn("c" + i)), TaskContext.standalone()));
        assertThat(table.store().history().alter(table.schema(), stale)).isFalse();
        assertThat(catalog.table(T).schema().rowType().fields())
                .extracting(Field::name)
                .containsExactlyInAnyOrder("k", "v", "c0", "c1", "c2", "c3");
    }

    @Test
    void aNewTableShowsOnlyWithItsFirstRows() {
        catalog.createTable(
                T,
                PLAIN,
                table -> {
                    insert(table, "1 10");
                    assertThat(catalog.hasTable(T)).isFalse();
                    assertThat(catalog.tables("default")).isEmpty();
                },
                CONTEXT);
        assertThat(rows(catalog.table(T))).containsExactly("1 10");
    }

    @Test
    void aCreationThatFailsOrIsOvertakenTakesNoName() {
        assertThatThrownBy(() -> catalog.createTable(T, PLAIN, table -> insert(table, "no number"), CONTEXT))
                .isInstanceOf(NumberFormatException.class);
        assertThat(catalog.tables("default")).isEmpty();
        assertFails(
                () -> catalog.createTable(
                        T,
                        PLAIN,
                        table -> {
                            insert(table, "1 10");
                            insert(catalog.createTable(T, PLAIN), "2 20");
                        },
                        CONTEXT),
                ALREADY_EXISTS);
        assertThat(rows(catalog.table(T))).containsExactly("2 20");
    }

    @Test
    void aReplacementBringsItsSchemaAndRowsTogether() {
        insert(catalog.createTable(T, PLAIN), "1 10");
        TableTransaction old = inserting(catalog.table(T), "2 20");
        TableDefinition narrow = new TableDefinition(COLUMNS.subList(0, 1), List.of(), List.of(), Map.of(), null);
        catalog.replaceTable(
                T,
                narrow,
                table -> {
                    insert(table, "7");
                    assertThat(rows(catalog.table(T))).containsExactly("1 10");
                },
                null,
                CONTEXT);
        assertFails(() -> commit(old), CONFLICT);
        assertThat(rows(catalog.table(T))).containsExactly("7");
    }

    @Test
    void aReplacementWithOtherPartitionsEndsTheHistory() {
        insert(catalog.createTable(T, PLAIN), "1 10");
        runIf(
                canRepartition(),
                "replace",
                () -> catalog.replaceTable(T, PARTITIONED, table -> insert(table, "2 20"), null, CONTEXT));
        assertThat(rows(catalog.table(T))).containsExactly(canRepartition() ? "2 20" : "1 10");
        assertThat(catalog.table(T).store().snapshots().ids()).containsExactly(canRepartition() ? 2L : 1L);
    }

    @Test
    void aReplacementGivesWayToAChangeOfWhatItRead() {
        Table table = catalog.createTable(T, PLAIN);
        TableState read = TableState.latest(table.store());
        assertFails(() -> catalog.replaceTable(T, PLAIN, draft -> insert(table, "1 10"), read, CONTEXT), CONFLICT);
        assertThat(rows(table)).containsExactly("1 10");
    }

    @Test
    void aRenamedTableKeepsItsHistoryAndLeavesItsName() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        catalog.createDatabase("db");
        catalog.createTable(name("taken"), PLAIN);
        assertFails(() -> catalog.renameTable(T, name("taken"), CONTEXT), ALREADY_EXISTS);
        TableName moved = new TableName("db", "u");
        catalog.renameTable(T, moved, CONTEXT);
        assertThat(catalog.tables("default")).containsExactly("taken");
        assertFails(() -> TableState.latest(table.store()), UNKNOWN_TABLE);
        insert(catalog.table(moved), "2 20");
        assertThat(rows(catalog.table(moved))).containsExactly("1 10", "2 20");
        assertThat(rows(catalog.table(moved).relation(Map.of("scan.snapshot-id", "1"))))
                .containsExactly("1 10");
    }

    @Test
    void aDroppedTableIsGoneAndNotEmpty() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        catalog.dropTable(T);
        assertThat(catalog.hasTable(T)).isFalse();
        assertThat(table.store().io().exists(table.store().paths().root())).isFalse();
        assertFails(() -> TableState.latest(table.store()), UNKNOWN_TABLE);
        assertFails(() -> table.alter(List.of(addColumn("w")), TaskContext.standalone()), UNKNOWN_TABLE);
        assertFails(() -> catalog.dropTable(T), UNKNOWN_TABLE);
    }

    @Test
    void aTableOfTheSameNameIsAnotherTable() {
        Table dropped = catalog.createTable(T, PLAIN);
        TableTransaction open = inserting(dropped, "1 10");
        Attempt prepared = attempt(dropped.store());
        catalog.dropTable(T);
        Table again = catalog.createTable(T, keyed(Map.of("bucket", "1")));
        assertThat(again.store().schemas().isSameTable(dropped.schema())).isFalse();
        assertThat(prepared.offer()).isEqualTo(CommitOutcome.Known.LOST);
        assertFails(() -> commit(open), CONFLICT, UNKNOWN_TABLE);
        assertThat(again.store().snapshots().latest()).isEmpty();
    }

    @Test
    void tagsAndConsumersAreKept() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        Tags.create(table.store(), "first", null, null);
        table.store().consumers().save("reader", 2);
        insert(table, "2 20");
        Table again = catalog.table(T);
        assertThat(rows(again.relation(Map.of("scan.tag-name", "first")))).containsExactly("1 10");
        assertThat(again.store().consumers().nextSnapshot("reader")).contains(2L);
        Tags.delete(again.store(), "first", CONTEXT);
        assertThat(table.store().tags().names()).isEmpty();
    }

    @Test
    void aStreamFollowsTheCommits() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        Relation stream = table.stream(Map.of());
        try (var batches = ContractTables.splits(stream).get(0).open(List.of(), CONTEXT)) {
            assertThat(batches.next().row(0)).endsWith(1, 10);
            insert(table, "2 20");
            assertThat(batches.next().row(0)).endsWith(2, 20);
        }
    }

    @Test
    void upkeepIsDoneByTheWritersOrLeftToTheCatalog() {
        Table table = catalog.createTable(
                T, keyed(Map.of("bucket", "1", "snapshot.num-retained.min", "1", "snapshot.num-retained.max", "1")));
        insert(table, "1 10");
        insert(table, "1 11");
        TableHandle store = table.store();
        boolean byWriters = store.history().upkeep().isPresent();
        assertThat(store.snapshots().all())
                .extracting(Snapshot::id)
                .isEqualTo(byWriters ? List.of(2L) : List.of(1L, 2L));
        runIf(
                byWriters,
                "remove old",
                () -> SnapshotExpiry.run(
                                store,
                                Map.of(),
                                Retention.ofSnapshots(table.schema().options()),
                                CONTEXT)
                        .snapshots());
        runIf(byWriters, "remove old", () -> OrphanFiles.remove(store, System.currentTimeMillis(), false, CONTEXT));
        assertThat(rows(table)).containsExactly("1 11");
    }

    @Test
    void aRollbackIsDoneOrRefused() {
        Table table = catalog.createTable(T, PLAIN);
        insert(table, "1 10");
        insert(table, "2 20");
        boolean granted = mayRevise(table.store().history());
        runIf(granted, "roll back", () -> Rollback.toSnapshot(table.store(), 1, CONTEXT));
        assertThat(rows(table)).hasSize(granted ? 1 : 2);
    }

    @Test
    void branchesAreKeptOrRefused() {
        Table table = catalog.createTable(T, PLAIN);
        History history = table.store().history();
        boolean granted = mayRevise(history);
        runIf(granted, "make a branch", () -> Branches.create(table.store(), "next", null));
        catalog.resolve(name("T$BRANCH_Next")).ifPresent(branch -> insert(catalog.table(branch), "1 10"));
        assertThat(history.branchNames()).hasSize(granted ? 1 : 0);
        assertThat(rows(table)).isEmpty();
        runIf(granted, "fast-forward", () -> FastForward.run(table.store(), "next", CONTEXT));
        runIf(granted, "delete a branch", () -> Branches.delete(table.store(), "next", CONTEXT));
        assertThat(rows(table)).hasSize(granted ? 1 : 0);
    }

    @Test
    void aTransactionOverSeveralTablesLandsWholeOrIsRefused() {
        List<Table> tables = List.of(catalog.createTable(T, PLAIN), catalog.createTable(name("u"), PLAIN));
        List<TableTransaction> parts =
                tables.stream().map(table -> inserting(table, "1 10")).toList();
        boolean granted = tables.get(0).store().history().intents().isPresent();
        runIf(granted, "commit a transaction over several tables", () -> JointCommit.run(parts, true, CONTEXT));
        parts.forEach(TableTransaction::rollback);
        for (Table table : tables) {
            assertThat(rows(table)).hasSize(granted ? 1 : 0);
            assertThat(table.store().snapshots().latest().isPresent()).isEqualTo(granted);
        }
    }

    private static boolean mayRevise(History history) {
        return history.files().isPresent() || history.revisions().isPresent();
    }

    /** Work that the history has not granted must be refused by name. */
    private static void runIf(boolean granted, String action, Runnable work) {
        if (granted) {
            work.run();
        } else {
            assertThatThrownBy(work::run)
                    .isInstanceOfSatisfying(
                            SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED))
                    .hasMessageContainingAll("Cannot " + action, T.toString(), "catalog");
        }
    }

    /** A snapshot that changes nothing, ready to follow the latest. */
    private static Attempt attempt(TableHandle table) {
        TrackingFileIo io = new TrackingFileIo(table.io());
        TableHandle tracked = table.withIo(io);
        return new Committer(tracked, io, CONTEXT).prepare(TableState.latest(tracked), Commit.NOTHING);
    }

    private static SchemaChange addColumn(String name) {
        return new SchemaChange.AddColumn(List.of(), new Field(name, SimpleType.INT), new SchemaChange.Position.Last());
    }

    private static void race(int threads, IntConsumer work) {
        List<CompletableFuture<Void>> racers = IntStream.range(0, threads)
                .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), task -> new Thread(task).start()))
                .toList();
        racers.forEach(CompletableFuture::join);
    }
}
