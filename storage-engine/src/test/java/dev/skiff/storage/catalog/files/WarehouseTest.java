package dev.skiff.storage.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
    private static final TableDefinition ONE_COLUMN =
            new TableDefinition(List.of(new Field("n", SimpleType.INT)), List.of(), List.of(), Map.of(), null);

    private Path root;
    private Warehouse warehouse;

    @BeforeEach
    void open(@TempDir Path folder) {
        root = folder.resolve("warehouse");
        warehouse = Warehouse.open(new LocalFileIo(), Location.of(root));
    }

    @Test
    void onlyTheFirstCreateMakesTheWarehouse() {
        assertThat(warehouse.databases()).containsExactly("default");
        assertThat(warehouse.tables("default")).isEmpty();
        assertThat(warehouse.resolve(name("t"))).isEmpty();
        assertThatThrownBy(() -> warehouse.createTable(new TableName("other", "t"), ONE_COLUMN))
                .hasMessageContaining("'other'");
        assertThat(root).doesNotExist();
        warehouse.createTable(name("t"), ONE_COLUMN);
        assertThat(root.resolve("default.db/t/schema/schema-0")).exists();
    }

    @Test
    void namesKeepTheirCaseAndMatchWithoutIt() {
        warehouse.createTable(name("Orders"), ONE_COLUMN);
        assertThat(warehouse.resolve(new TableName("DEFAULT", "orders"))).contains(name("Orders"));
        assertThatThrownBy(() -> warehouse.createTable(name("ORDERS"), ONE_COLUMN))
                .hasMessageContaining("Orders already exists");
        warehouse.renameTable(name("Orders"), name("orders"), TaskContext.standalone());
        assertThat(warehouse.tables("default")).containsExactly("orders");
    }

    @Test
    void noNameLeadsOutsideItsFolder() {
        warehouse.createTable(name("t"), ONE_COLUMN);
        for (String name :
                List.of("..", ".", "", "../x", "t/../t", "a\\b", "c:", "a\0", "x".repeat(300), "t$branch_../..")) {
            assertThat(warehouse.resolve(name(name))).as(name).isEmpty();
            assertThat(warehouse.resolve(new TableName(name, "t"))).as(name).isEmpty();
            assertThatThrownBy(() -> warehouse.createTable(name(name), ONE_COLUMN))
                    .isInstanceOf(SkiffException.class);
            assertThatThrownBy(() -> warehouse.renameTable(name("t"), name(name), TaskContext.standalone()))
                    .isInstanceOf(SkiffException.class);
            assertThatThrownBy(() -> warehouse.createDatabase(name)).isInstanceOf(SkiffException.class);
            assertThatThrownBy(() -> warehouse.dropTable(name(name))).isInstanceOf(SkiffException.class);
        }
        assertThat(root.toFile().list()).containsExactly("default.db");
    }

    @Test
    void aTableThatCannotBeReadStillListsAndDrops() throws IOException {
        warehouse.createTable(name("guarded"), ONE_COLUMN);
        warehouse.createTable(name("broken"), ONE_COLUMN);
        Path schema = root.resolve("default.db/guarded/schema/schema-0");
        Files.writeString(schema, Files.readString(schema).replace("{ }", "{\"query-auth.enabled\": \"true\"}"));
        Files.writeString(root.resolve("default.db/broken/schema/schema-0"), "");
        Files.writeString(root.resolve("default.db/.DS_Store"), "");
        Files.createDirectory(root.resolve("default.db/notes"));
        assertThat(warehouse.tables("default")).containsExactly("broken", "guarded");
        Table guarded = warehouse.table(name("guarded"));
        assertThatThrownBy(() -> guarded.relation(Map.of("query-auth.enabled", "false")))
                .hasMessageContaining("query-auth.enabled");
        assertThatThrownBy(() -> warehouse.table(name("broken"))).hasMessageContaining("schema-0");
        warehouse.dropTable(name("broken"));
        assertThat(warehouse.tables("default")).containsExactly("guarded");
    }

    @Test
    void aNewTableDoesNotInheritWhatARacingWriterLeft() throws IOException {
        Path stray =
                Files.createDirectories(root.resolve("default.db/t/snapshot")).resolve("snapshot-7");
        Files.writeString(stray, "{}");
        assertThat(warehouse
                        .createTable(name("t"), ONE_COLUMN)
                        .store()
                        .snapshots()
                        .ids())
                .isEmpty();
    }

    @Test
    void aDatabaseMayLieOnAnotherDevice() throws IOException {
        Path memory = Path.of("/dev/shm");
        assumeTrue(Files.isWritable(memory), "no second device");
        Path far = Files.createTempDirectory(memory, "skiff");
        try {
            Files.createSymbolicLink(Files.createDirectories(root).resolve("far.db"), far);
            TableName table = new TableName("far", "t");
            warehouse.createTable(table, ONE_COLUMN, staged -> {}, TaskContext.standalone());
            warehouse.dropTable(table);
            assertThat(far).isEmptyDirectory();
        } finally {
            new LocalFileIo().deleteTree(Location.of(far));
        }
    }

    @Test
    void aTableThatIsCancelledOrLosesItsNameWhileItIsFilledLeavesNothing() {
        TaskContext context = TaskContext.standalone();
        assertThatThrownBy(() -> warehouse.createTable(
                        name("t"), ONE_COLUMN, staged -> warehouse.createTable(name("T"), ONE_COLUMN), context))
                .hasMessageContaining("T already exists");
        assertThatThrownBy(() -> warehouse.createTable(
                        name("u"), ONE_COLUMN, staged -> context.cancellation().cancel(), context))
                .hasMessageContaining("cancelled");
        assertThat(root.resolve("default.db").toFile().list()).containsExactly("T");
    }

    @Test
    void aSweepSparesATableThatIsStillBeingFilled() throws IOException {
        Path dropped = Files.createDirectories(root.resolve(".dropped-1/schema"));
        Files.writeString(dropped.resolve("schema-0"), "");
        TaskContext context = TaskContext.standalone();
        warehouse.createTable(name("t"), ONE_COLUMN, staged -> warehouse.sweep("default", 0, context), context);
        assertThat(warehouse.tables("default")).containsExactly("t");
        assertThat(root.toFile().list()).containsExactly("default.db");
    }

    @Test
    void racingAltersAllLand() {
        Table table = warehouse.createTable(name("t"), ONE_COLUMN);
        IntStream.range(0, 12)
                .parallel()
                .forEach(i -> table.alter(
                        List.of(new SchemaChange.AddColumn(
                                List.of(), new Field("c" + i, SimpleType.INT), new SchemaChange.Position.Last())),
                        TaskContext.standalone()));
        assertThat(warehouse.table(name("t")).schema().rowType().size()).isEqualTo(13);
    }

    @Test
    void viewsShareTheTablesNamesAndKeepTheirText() {
        warehouse.createDatabase("db");
        TableName name = new TableName("db", "Recent");
        View view = new View(name, "SELECT '\"é\\\n' -- note", View.OWN_DIALECT, "default", List.of("a"), List.of());
        warehouse.createView(new View(name, "SELECT 1", View.OWN_DIALECT, "db", List.of(), List.of()), false);
        assertThatThrownBy(() -> warehouse.createView(view, false)).hasMessageContaining("already exists");
        warehouse.createView(view, true);
        assertThat(warehouse.findView(name)).contains(view);
        assertThat(warehouse.tables("db")).isEmpty();
        assertThatThrownBy(() -> warehouse.createTable(new TableName("db", "recent"), ONE_COLUMN))
                .hasMessageContaining("view");
        assertThatThrownBy(() -> warehouse.dropDatabase("db", false, TaskContext.standalone()))
                .hasMessageContaining("not empty");
        warehouse.dropDatabase("db", true, TaskContext.standalone());
        assertThat(root).isEmptyDirectory();
    }

    private static TableName name(String table) {
        return new TableName("default", table);
    }
}
