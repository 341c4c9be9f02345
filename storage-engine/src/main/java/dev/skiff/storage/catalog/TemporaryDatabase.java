package dev.skiff.storage.catalog;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.ScratchFileIo;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.HistoryWatch;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A catalog with one more database, which no listing shows, for the temporary tables and views of one connection. They are
 * ordinary ones, in a warehouse on a {@link ScratchFileIo}. Every method is handed on, since a catalog may override any.
 */
public final class TemporaryDatabase implements Catalog {
    public static final String NAME = "$temp";

    private static final Location ROOT = new Location("/temporary");

    private final Catalog warehouse;
    private final Catalog own;

    public TemporaryDatabase(Catalog warehouse, ScratchFileIo io, Cache cache) {
        this.warehouse = warehouse;
        own = Warehouse.open(io, ROOT, Map.of(), cache);
        io.makeFolders(ROOT.resolve(NAME + TablePaths.DATABASE_SUFFIX));
    }

    private Catalog of(@Nullable String database) {
        return NAME.equals(database) ? own : warehouse;
    }

    @Override
    public Set<String> ownOptions() {
        return warehouse.ownOptions();
    }

    @Override
    public List<String> databases() {
        return warehouse.databases();
    }

    @Override
    public boolean hasDatabase(String name) {
        return of(name).hasDatabase(name);
    }

    @Override
    public Optional<String> resolveDatabase(String name) {
        return of(name).resolveDatabase(name);
    }

    @Override
    public void createDatabase(String name) {
        warehouse.createDatabase(name);
    }

    @Override
    public void createDatabase(String name, Map<String, String> properties, TaskContext context) {
        warehouse.createDatabase(name, properties, context);
    }

    @Override
    public void dropDatabase(String name, boolean cascade, TaskContext context) {
        warehouse.dropDatabase(name, cascade, context);
    }

    @Override
    public List<String> tables(String database) {
        return of(database).tables(database);
    }

    @Override
    public List<String> tables(String database, Predicate<String> wanted) {
        return of(database).tables(database, wanted);
    }

    @Override
    public Map<String, TableSchema> listedSchemas(String database) {
        return of(database).listedSchemas(database);
    }

    @Override
    public List<String> candidateNames(String database) {
        return of(database).candidateNames(database);
    }

    @Override
    public Optional<TableHandle> load(TableName name) {
        return of(name.database()).load(name);
    }

    @Override
    public boolean hasTable(TableName name) {
        return of(name.database()).hasTable(name);
    }

    @Override
    public Optional<Table> findTable(TableName name) {
        return of(name.database()).findTable(name);
    }

    @Override
    public Optional<HistoryWatch> watch(TableState state) {
        return of(state.store().name().database()).watch(state);
    }

    @Override
    public Table table(TableName name) {
        return of(name.database()).table(name);
    }

    @Override
    public Optional<TableName> resolve(TableName name) {
        return of(name.database()).resolve(name);
    }

    @Override
    public Table createTable(TableName name, TableDefinition definition) {
        return of(name.database()).createTable(name, definition);
    }

    @Override
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        of(name.database()).createTable(name, definition, rows, context);
    }

    @Override
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        of(name.database()).replaceTable(name, definition, rows, read, context);
    }

    @Override
    public void renameTable(TableName from, TableName to, TaskContext context) {
        if (NAME.equals(from.database()) != NAME.equals(to.database())) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "A new name cannot make a table temporary, or store a temporary one; use CREATE TABLE ... AS");
        }
        of(from.database()).renameTable(from, to, context);
    }

    @Override
    public void dropTable(TableName name) {
        of(name.database()).dropTable(name);
    }

    @Override
    public void dropTable(TableName name, TaskContext context) {
        of(name.database()).dropTable(name, context);
    }

    @Override
    public void finishInterrupted(TableName name) {
        of(name.database()).finishInterrupted(name);
    }

    @Override
    public void sweep(String database, long olderThanMillis, TaskContext context) {
        of(database).sweep(database, olderThanMillis, context);
    }

    @Override
    public void repair(@Nullable String database, @Nullable String table, TaskContext context) {
        of(database).repair(database, table, context);
    }

    @Override
    public List<String> views(String database) {
        return of(database).views(database);
    }

    @Override
    public boolean hasView(TableName name) {
        return of(name.database()).hasView(name);
    }

    @Override
    public Optional<View> findView(TableName name) {
        return of(name.database()).findView(name);
    }

    @Override
    public void createView(View view, boolean replace) {
        of(view.name().database()).createView(view, replace);
    }

    @Override
    public void dropView(TableName name) {
        of(name.database()).dropView(name);
    }
}
