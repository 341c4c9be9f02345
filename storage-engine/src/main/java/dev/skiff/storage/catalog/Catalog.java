package dev.skiff.storage.catalog;

import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.HistoryWatch;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The names of databases, tables and views, and the statements that make and remove them. Methods take names in their
 * exact case, which the {@code resolve} methods find; {@code t$branch_x} names a branch of {@code t}. Opening and reading
 * create nothing. Several threads may use it. {@link CatalogRules} has the checks and errors that all catalogs share.
 */
public interface Catalog {
    /** It is always there. */
    String DEFAULT_DATABASE = "default";

    /** The properties of a database that its COMMENT and LOCATION stand for. */
    String COMMENT = "comment";

    String LOCATION = "location";

    /** The option that says where a new table is to lie, if the catalog lets it choose. */
    String PATH = "path";

    /** The table options that this catalog acts on, and that others only store. */
    default Set<String> ownOptions() {
        return Set.of();
    }

    /** The databases' names, sorted. */
    List<String> databases();

    boolean hasDatabase(String name);

    /** The exact name of the database that has this one, ignoring case. */
    default Optional<String> resolveDatabase(String name) {
        return hasDatabase(name) ? Optional.of(name) : Names.match(name, databases());
    }

    default void createDatabase(String name) {
        createDatabase(name, Map.of(), TaskContext.standalone());
    }

    /** The properties are Paimon's, such as {@code comment} and {@code location}. */
    void createDatabase(String name, Map<String, String> properties, TaskContext context);

    /** Drops an empty database or, with {@code cascade}, its tables and views too, one by one. */
    void dropDatabase(String name, boolean cascade, TaskContext context);

    /** The names of a database's tables, sorted, whether or not Skiff can read them. */
    default List<String> tables(String database) {
        return tables(database, name -> true);
    }

    /** As {@link #tables(String)}, but spends nothing on the names that are not wanted. */
    List<String> tables(String database, Predicate<String> wanted);

    /** The current schemas of a database's tables by name, as far as a listing gives them for less than a request each. */
    default Map<String, TableSchema> listedSchemas(String database) {
        return Map.of();
    }

    /** The names of the database's tables and views, and perhaps others, where those cost a request each to rule out. */
    default List<String> candidateNames(String database) {
        List<String> names = new ArrayList<>(views(database));
        names.addAll(tables(database));
        return names;
    }

    /**
     * The handle on the main branch of a table. A catalog that would need a request to tell whether there is such a table may
     * leave that to the handle's schemas.
     */
    Optional<TableHandle> load(TableName name);

    default boolean hasTable(TableName name) {
        return BranchName.of(name)
                .load(this)
                .filter(table -> table.schemas().exists())
                .isPresent();
    }

    /** The table with its current schema. */
    default Optional<Table> findTable(TableName name) {
        return BranchName.of(name).load(this).flatMap(Table::find);
    }

    /** A way to tell that a table's name still leads to a state, where that takes less than finding both again. */
    default Optional<HistoryWatch> watch(TableState state) {
        return Optional.empty();
    }

    /** As {@link #findTable}, but a missing table is an error. */
    default Table table(TableName name) {
        return findTable(name).orElseThrow(() -> CatalogRules.unknown("table", name));
    }

    /** The exact name of the table, branch or view that has this one, ignoring case. */
    default Optional<TableName> resolve(TableName name) {
        if (hasTable(name) || hasView(name)) {
            return Optional.of(name);
        }
        BranchName parts = BranchName.of(name);
        if (!parts.table().equals(name)) {
            return resolve(parts.table())
                    .flatMap(this::load)
                    .flatMap(table ->
                            Names.match(parts.branch(), table.branchNames()).map(table.name()::onBranch));
        }
        return resolveDatabase(name.database()).flatMap(database -> {
            List<String> candidates = candidateNames(database).stream()
                    .filter(name.table()::equalsIgnoreCase)
                    .distinct()
                    .filter(one -> hasTable(new TableName(database, one)) || hasView(new TableName(database, one)))
                    .toList();
            return Names.match(name.table(), candidates).map(table -> new TableName(database, table));
        });
    }

    /** Makes an empty table. */
    default Table createTable(TableName name, TableDefinition definition) {
        createTable(name, definition, null, TaskContext.standalone());
        return table(name);
    }

    /**
     * Makes a table that nobody sees before it has its first rows.
     *
     * @param rows commits them to the table that it is given, which is of no use afterwards; null for none
     */
    void createTable(TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context);

    /**
     * Gives a table another definition and other rows in one step. It keeps its history, unless its partition columns change.
     *
     * @param rows as for {@link #createTable}
     * @param read the state of this table that the rows are made from, if they are; a change to it since is a CONFLICT
     */
    void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context);

    void renameTable(TableName from, TableName to, TaskContext context);

    default void dropTable(TableName name) {
        dropTable(name, TaskContext.standalone());
    }

    /** Removes the table and the files that the catalog owns of it, wherever they lie. */
    void dropTable(TableName name, TaskContext context);

    /** Removes what an interrupted drop or rename has left of a table that is gone, where these take several steps. */
    default void finishInterrupted(TableName name) {}

    /**
     * Removes what interrupted statements have left in a database, where they can leave anything: dropped tables, and
     * unfinished ones that nothing has been written to since the time.
     */
    default void sweep(String database, long olderThanMillis, TaskContext context) {}

    /**
     * Where a catalog keeps its own account of tables that are folders, makes that agree with the files: for one table, for a
     * database's, or with neither for all.
     */
    default void repair(@Nullable String database, @Nullable String table, TaskContext context) {}

    /** The names of a database's views, sorted. */
    List<String> views(String database);

    boolean hasView(TableName name);

    Optional<View> findView(TableName name);

    /** Stores a view; with {@code replace}, over any view of that name. */
    void createView(View view, boolean replace);

    void dropView(TableName name);
}
