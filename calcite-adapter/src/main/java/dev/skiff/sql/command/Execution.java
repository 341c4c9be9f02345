package dev.skiff.sql.command;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.transfer.scan.GuessedTypes;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.ExternalPaths;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.OptionHints;
import dev.skiff.storage.schema.rules.OptionWarnings;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.table.WarehouseTables;
import dev.skiff.storage.task.TaskContext;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a statement works with, and how it finds what the statement names.
 *
 * @param database the current database
 * @param settings the session's settings as text, for SHOW SETTINGS and for those of other engines that Skiff follows
 * @param fileAccess whether files outside the warehouse may be read and written
 * @param userFiles the way to those files, with the user's own keys and never a catalog's
 * @param guesses not null if the statement can start over, should the types of files have been guessed wrong
 * @param maxRows the most rows that a result is to have, or 0 for all
 */
public record Execution(
        Catalog catalog,
        String database,
        TemporaryObjects temporary,
        Transaction transaction,
        Supplier<Map<String, String>> settings,
        boolean readOnly,
        boolean fileAccess,
        FileIo userFiles,
        StatementRules rules,
        @Nullable GuessedTypes guesses,
        long maxRows,
        TaskContext context) {

    /** The exact name of a database that must exist. */
    public static String existingDatabase(Catalog catalog, String name) {
        return catalog.resolveDatabase(name)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_DATABASE,
                        "The database '" + name + "' does not exist" + Spelling.suggestion(name, catalog.databases())));
    }

    /** The session's, in which SQL that comes as a procedure's argument is read. */
    public Dialect dialect() {
        return rules.dialect();
    }

    public ZoneId zone() {
        return context.settings().zone();
    }

    public Execution withTransaction(Transaction other) {
        return with(database, other, guesses);
    }

    Execution inDatabase(String other) {
        return with(other, transaction, guesses);
    }

    public Execution withGuesses(@Nullable GuessedTypes others) {
        return with(database, transaction, others);
    }

    private Execution with(String current, Transaction other, @Nullable GuessedTypes itsGuesses) {
        return new Execution(
                catalog,
                current,
                temporary,
                other,
                settings,
                readOnly,
                fileAccess,
                userFiles,
                rules,
                itsGuesses,
                maxRows,
                context);
    }

    public void checkFileAccess(String action) {
        if (!fileAccess) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    action + " reaches outside the warehouse, which needs the connection property fileAccess=true");
        }
    }

    /** Checks the options that a statement is to store, and warns of those that Skiff will not act on. */
    public void checkOptions(Map<String, String> options) {
        checkExternalPaths(options);
        if (options.containsKey(Catalog.PATH) && catalog.ownOptions().contains(Catalog.PATH)) {
            checkFileAccess("The option '" + Catalog.PATH + "'");
        }
        OptionWarnings.ofGiven(notTheCatalogs(options)).forEach(context::warn);
    }

    /**
     * Checks the options that a statement lays over a table's, and warns of those of both that it will not act on.
     *
     * @return the schema as the statement sees it
     */
    public TableSchema checkHints(TableSchema stored, Map<String, String> hints, Use use) {
        checkExternalPaths(hints);
        TableSchema hinted = OptionHints.check(stored, hints, use);
        warningsAbout(hinted, use).forEach(context::warn);
        return hinted;
    }

    List<String> warningsAbout(TableSchema schema, Use use) {
        return OptionWarnings.of(
                new TableOptions(notTheCatalogs(schema.options().asMap())), use);
    }

    private Map<String, String> notTheCatalogs(Map<String, String> options) {
        Map<String, String> others = new LinkedHashMap<>(options);
        others.keySet().removeAll(catalog.ownOptions());
        return others;
    }

    private void checkExternalPaths(Map<String, String> options) {
        if (options.containsKey(ExternalPaths.OPTION)) {
            checkFileAccess("The option '" + ExternalPaths.OPTION + "'");
        }
    }

    /** The name for something new, in a database that must exist. */
    public TableName newName(QualifiedName name) {
        return new TableName(
                existingDatabase(catalog, name.database() == null ? database : name.database()), name.name());
    }

    /** The exact name of the table, branch or view, if there is one. */
    public Optional<TableName> find(QualifiedName name) {
        return catalog.resolve(new TableName(databaseOf(name), name.name()));
    }

    /** The table or branch, as the transaction first found it. An exact name costs the fewest requests. */
    public Optional<Table> findTable(QualifiedName name) {
        TableName written = new TableName(databaseOf(name), name.name());
        return open(written)
                .or(() -> find(name).filter(exact -> !exact.equals(written)).flatMap(this::open));
    }

    /** As {@link #findTable}, for one that must exist. Where there is none, looking up the name finds the words for why. */
    public Table table(QualifiedName name) {
        return findTable(name).orElseGet(() -> catalog.table(tableName(name)));
    }

    private Optional<Table> open(TableName exact) {
        return transaction.find(exact).or(() -> catalog.findTable(exact));
    }

    /** The exact name of a table or branch that must exist; a view or system table is an error that says so. */
    public TableName tableName(QualifiedName name) {
        TableName exact = find(name).orElseThrow(() -> unknown(name));
        if (!catalog.hasTable(exact)) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT, "'" + exact + "' is a view, and this statement takes only a table");
        }
        return exact;
    }

    /** The table, for a change that takes effect at once, outside the transaction. */
    public Table tableToAlter(QualifiedName name) {
        TableName exact = tableName(name);
        transaction.release(exact);
        Table table = catalog.table(exact);
        table.guard().checkMayManage("alter or maintain");
        return table;
    }

    /** The error for a name that no table or view has. */
    public SkiffException unknown(QualifiedName name) {
        String databaseName = databaseOf(name);
        int mark = name.name().lastIndexOf('$');
        boolean systemTable = mark > 0
                && !name.name().startsWith("branch_", mark + 1)
                && find(new QualifiedName(databaseName, name.name().substring(0, mark)))
                        .isPresent();
        if (systemTable
                || databaseName.equalsIgnoreCase(InformationSchema.NAME)
                || databaseName.equalsIgnoreCase(WarehouseTables.DATABASE)) {
            return new SkiffException(
                    ErrorCode.INVALID_STATEMENT, "'" + name + "' names a system table, and those can only be read");
        }
        String exactDatabase = existingDatabase(catalog, databaseName);
        return new SkiffException(
                ErrorCode.UNKNOWN_TABLE,
                "The table '" + exactDatabase + "." + name.name() + "' does not exist"
                        + Spelling.suggestion(name.name(), tablesAndViews(exactDatabase)));
    }

    /** Those of the current database include the temporary ones, since the same names find them. */
    public List<String> tablesAndViews(String exactDatabase) {
        Set<String> names = new TreeSet<>(views(exactDatabase));
        withTemporary(exactDatabase).forEach(each -> names.addAll(catalog.tables(each)));
        return List.copyOf(names);
    }

    public List<String> views(String exactDatabase) {
        return withTemporary(exactDatabase).stream()
                .flatMap(each -> catalog.views(each).stream())
                .distinct()
                .sorted()
                .toList();
    }

    private List<String> withTemporary(String exactDatabase) {
        return temporary.isOpen() && exactDatabase.equals(database)
                ? List.of(exactDatabase, TemporaryDatabase.NAME)
                : List.of(exactDatabase);
    }

    /** Where an existing table or view of this name would be. A temporary one hides the current database's. */
    public String databaseOf(QualifiedName name) {
        if (temporary.has(name)) {
            return TemporaryDatabase.NAME;
        }
        return name.database() == null ? database : name.database();
    }
}
