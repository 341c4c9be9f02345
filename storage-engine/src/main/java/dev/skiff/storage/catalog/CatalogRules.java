package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** What every catalog checks before it changes a name, so that all refuse the same things in the same words. */
public final class CatalogRules {
    private static final Set<String> RESERVED_DATABASES = Set.of("sys", "information_schema");

    private CatalogRules() {}

    public static void checkDatabase(Catalog catalog, String name) {
        if (!catalog.hasDatabase(name)) {
            throw unknownDatabase(name);
        }
    }

    public static void checkNewDatabase(Catalog catalog, String name) {
        Names.checkNew("database", name);
        if (RESERVED_DATABASES.contains(name.toLowerCase(Locale.ROOT))) {
            throw Names.illegal("database", name, "it is reserved");
        }
        catalog.resolveDatabase(name).ifPresent(taken -> {
            throw takenDatabase(taken);
        });
    }

    /** For a catalog whose databases are the folders of its warehouse. */
    public static void checkNoLocation(Map<String, String> databaseProperties) {
        if (databaseProperties.containsKey(Catalog.LOCATION)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "LOCATION is not supported: a database is a folder of the warehouse");
        }
    }

    /** The tables that go with a database, if it may be dropped. */
    public static List<String> tablesToDrop(Catalog catalog, String database, boolean cascade) {
        checkDatabase(catalog, database);
        if (database.equals(Catalog.DEFAULT_DATABASE)) {
            throw new SkiffException(ErrorCode.INVALID_STATEMENT, "The database 'default' cannot be dropped");
        }
        List<String> tables = catalog.tables(database);
        if (!cascade && !(tables.isEmpty() && catalog.views(database).isEmpty())) {
            throw notEmpty(database);
        }
        return tables;
    }

    /** Tables and views share their names, whatever the case. */
    public static void checkFree(Catalog catalog, String kind, TableName name) {
        Names.checkNew(kind, name.table());
        if (name.table().contains("$")) {
            throw Names.illegal(kind, name.table(), "'$' starts the name of a system table or a branch");
        }
        checkDatabase(catalog, name.database());
        catalog.resolve(name).ifPresent(other -> {
            throw taken(catalog.hasView(other) ? "view" : "table", other);
        });
    }

    /** A whole table, and not one of its branches. */
    public static TableHandle existing(Catalog catalog, TableName name) {
        if (!catalog.hasTable(name)) {
            throw unknown("table", name);
        }
        if (!BranchName.of(name).table().equals(name)) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    name + " is a branch and not a table: remove it with sys.delete_branch");
        }
        return catalog.load(name).orElseThrow(() -> unknown("table", name));
    }

    /** An external table that is in its folder already is listed as it is, so the statement must not promise another. */
    public static void checkDescribes(TableSchema wanted, TableSchema stored, Location folder) {
        Set<String> otherOptions =
                new TreeSet<>(wanted.options().overridesOf(stored.options()).keySet());
        otherOptions.removeIf("external"::equalsIgnoreCase);
        Function<TableSchema, List<Integer>> ids =
                schema -> schema.rowType().fields().stream().map(Field::id).toList();
        // A column gets the stored one's id only if it has its name and type.
        if (!ids.apply(SuccessorSchemas.after(stored, wanted)).equals(ids.apply(stored))
                || !stored.primaryKeys().equals(wanted.primaryKeys())
                || !stored.partitionKeys().equals(wanted.partitionKeys())
                || !otherOptions.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The table in " + folder + " is not as defined: it has the columns " + stored.rowType()
                            + ", the primary key " + stored.primaryKeys() + " and the partition key "
                            + stored.partitionKeys()
                            + (otherOptions.isEmpty() ? "" : ", and other values of " + otherOptions));
        }
    }

    /** Whether the new name is the old one in another case, and so need not be free. */
    public static boolean changesCase(Catalog catalog, TableName from, TableName to) {
        return !to.equals(from) && catalog.resolve(to).filter(from::equals).isPresent();
    }

    public static void checkMayRename(TableHandle table, TaskContext context) {
        StreamingJobs.of(table, context).refuseIfRunning("rename", "it would go on writing under the old name");
    }

    static void checkViewVersion(TableName name, long version, long newestKnown) {
        if (version > newestKnown) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The view " + name + " has version " + version + ", and needs a later release of Skiff");
        }
    }

    public static SkiffException unknown(String kind, TableName name) {
        return new SkiffException(ErrorCode.UNKNOWN_TABLE, "The " + kind + " " + name + " does not exist");
    }

    public static SkiffException taken(String kind, TableName name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The " + kind + " " + name + " already exists");
    }

    public static SkiffException unknownDatabase(String name) {
        return new SkiffException(ErrorCode.UNKNOWN_DATABASE, "The database '" + name + "' does not exist");
    }

    public static SkiffException takenDatabase(String name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The database '" + name + "' already exists");
    }

    public static SkiffException notEmpty(String database) {
        return new SkiffException(
                ErrorCode.NOT_EMPTY,
                "The database '" + database + "' is not empty: drop its tables and views first, or add CASCADE");
    }
}
