package dev.skiff.sql.command.ddl;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.InformationSchema;
import dev.skiff.sql.command.KeptNames;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The statements that make, rename and drop databases, views and whole tables. */
public final class CatalogChanges {
    private final Execution execution;
    private final Catalog catalog;

    public CatalogChanges(Execution execution) {
        this.execution = execution;
        catalog = execution.catalog();
    }

    public void apply(Statement.Definition statement) {
        if (statement instanceof Statement.CreateDatabase create) {
            createDatabase(create);
        } else if (statement instanceof Statement.DropDatabase drop) {
            dropDatabase(drop);
        } else if (statement instanceof Statement.DropTables drop) {
            dropTables(drop);
        } else if (statement instanceof Statement.RenameTable rename) {
            renameTable(rename);
        } else if (statement instanceof Statement.CreateView create) {
            createView(create);
        } else {
            dropViews((Statement.DropViews) statement);
        }
    }

    /** Runs a creation, and returns false if IF NOT EXISTS found the name taken, even by a racing connection. */
    public static boolean create(IfExists ifExists, Runnable creation) {
        try {
            creation.run();
            return true;
        } catch (SkiffException e) {
            if (ifExists == IfExists.SKIP && e.code() == ErrorCode.ALREADY_EXISTS) {
                return false;
            }
            throw e;
        }
    }

    /** For a table that has just come to its place, with rows that were committed elsewhere. */
    static void publishToIceberg(Execution execution, TableName name) {
        findPublished(execution, name)
                .ifPresent(table ->
                        IcebergMetadata.publish(table.store(), table.schema().options(), execution.context()));
    }

    private static Optional<Table> findPublished(Execution execution, TableName name) {
        return findOpenable(execution, name)
                .filter(table -> IcebergRules.isPublished(table.schema().options()));
    }

    private static Optional<Table> findOpenable(Execution execution, TableName name) {
        try {
            return execution.catalog().findTable(name);
        } catch (SkiffException e) {
            // A table that cannot be opened can still be dropped or renamed.
            return Optional.empty();
        }
    }

    private void withdrawFromIceberg(Table table) {
        IcebergMetadata.withdraw(table.store(), table.schema().options(), execution.context());
    }

    private void createDatabase(Statement.CreateDatabase create) {
        if (create.name().equalsIgnoreCase(InformationSchema.NAME)) {
            throw new SkiffException(
                    ErrorCode.INVALID_NAME, "The name " + InformationSchema.NAME + " is taken by Skiff's own tables");
        }
        if (create.properties().containsKey(Catalog.LOCATION)
                && catalog.ownOptions().contains(Catalog.PATH)) {
            execution.checkFileAccess("LOCATION");
        }
        create(
                create.ifExists(),
                () -> catalog.createDatabase(create.name(), create.properties(), execution.context()));
    }

    private void dropDatabase(Statement.DropDatabase drop) {
        if (!drop.ifExists() || catalog.resolveDatabase(drop.name()).isPresent()) {
            String database = Execution.existingDatabase(catalog, drop.name());
            List<String> tables = catalog.tables(database);
            List<Table> published = tables.stream()
                    .filter(table -> drop.cascade())
                    .flatMap(table -> findPublished(execution, new TableName(database, table)).stream())
                    .toList();
            catalog.dropDatabase(database, drop.cascade(), execution.context());
            published.forEach(this::withdrawFromIceberg);
            tables.forEach(table -> execution.transaction().discard(new TableName(database, table)));
        }
    }

    private void dropTables(Statement.DropTables drop) {
        drop.names().forEach(this::finishInterrupted);
        for (TableName name : existing(drop.names(), drop.ifExists()).stream()
                .map(execution::tableName)
                .distinct()
                .toList()) {
            Optional<Table> published = findPublished(execution, name);
            catalog.dropTable(name, execution.context());
            execution.transaction().discard(name);
            published.ifPresent(this::withdrawFromIceberg);
        }
    }

    /** Running a statement again finishes it, also if it had got so far that the table is gone. */
    private void finishInterrupted(QualifiedName name) {
        catalog.resolveDatabase(execution.databaseOf(name))
                .ifPresent(database -> catalog.finishInterrupted(new TableName(database, name.name())));
    }

    private void dropViews(Statement.DropViews drop) {
        existing(drop.names(), drop.ifExists()).stream()
                .map(this::viewName)
                .distinct()
                .toList()
                .forEach(catalog::dropView);
    }

    private List<QualifiedName> existing(List<QualifiedName> names, boolean skipMissing) {
        return names.stream()
                .filter(name -> !skipMissing || execution.find(name).isPresent())
                .toList();
    }

    private TableName viewName(QualifiedName name) {
        TableName exact = execution
                .find(name)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_TABLE,
                        "The view '" + name + "' does not exist"
                                + Spelling.suggestion(
                                        name.name(),
                                        catalog.views(
                                                Execution.existingDatabase(catalog, execution.databaseOf(name))))));
        if (!catalog.hasView(exact)) {
            throw new SkiffException(ErrorCode.INVALID_STATEMENT, "'" + exact + "' is a table, not a view");
        }
        return exact;
    }

    private void renameTable(Statement.RenameTable rename) {
        finishInterrupted(rename.name());
        if (!rename.ifExists() || execution.find(rename.name()).isPresent()) {
            TableName from = execution.tableName(rename.name());
            QualifiedName to = rename.newName();
            findOpenable(execution, from).ifPresent(table -> BlobPacks.checkStays(table.schema(), "rename"));
            execution.transaction().release(from);
            TableName target =
                    to.database() == null ? new TableName(from.database(), to.name()) : execution.newName(to);
            Optional<Table> published = findPublished(execution, from);
            catalog.renameTable(from, target, execution.context());
            if (published.isPresent()) {
                withdrawFromIceberg(published.get());
                publishToIceberg(execution, target);
            }
        }
    }

    private void createView(Statement.CreateView create) {
        TableName name = execution.newName(create.name());
        boolean stored = !TemporaryObjects.isTemporary(name);
        if (stored && Secrets.hasLogin(create.text())) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "A view is stored as text that all can read, so it cannot hold a password for read_jdbc");
        }
        Optional<TableName> old = catalog.resolve(name);
        if (old.isPresent() && create.ifExists() == IfExists.SKIP) {
            return;
        }
        KeptNames names = new KeptNames(execution);
        List<ResultColumn> columns =
                KeptPlans.compile(create.query(), names, execution.context()).columns();
        boolean replace = create.ifExists() == IfExists.REPLACE;
        if (replace && old.isPresent() && names.usesView(old.get())) {
            throw new SkiffException(ErrorCode.INVALID_DEFINITION, "The view " + name + " cannot be defined by itself");
        }
        if (!stored && names.hasUnqualified(name.table())) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The temporary view " + name.table() + " would hide what it reads; write " + execution.database()
                            + "." + name.table() + " in its query");
        }
        if (stored) {
            if (names.calls("read_jdbc")) {
                throw new SkiffException(
                        ErrorCode.INVALID_DEFINITION, "A stored view cannot call read_jdbc; make the view TEMPORARY");
            }
            names.anyOfSession().ifPresent(used -> {
                throw new SkiffException(
                        ErrorCode.INVALID_DEFINITION,
                        "The view " + name + " is stored, so it cannot depend on " + used
                                + ", which ends with the connection; make the view TEMPORARY");
            });
        }
        checkColumns(name, create.columnNames(), columns);
        List<Field> fields = new ArrayList<>();
        for (ResultColumn column : columns) {
            String label = create.columnNames().isEmpty()
                    ? column.label()
                    : create.columnNames().get(fields.size());
            fields.add(new Field(label, column.type(), column.nullable()));
        }
        View view = new View(
                name, create.text(), create.dialect().label(), execution.database(), create.columnNames(), fields);
        create(create.ifExists(), () -> catalog.createView(view, replace));
    }

    private static void checkColumns(TableName view, List<String> names, List<ResultColumn> columns) {
        if (!names.isEmpty() && names.size() != columns.size()) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The view " + view + " names " + names.size() + " columns, and its query has " + columns.size());
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name :
                names.isEmpty() ? columns.stream().map(ResultColumn::label).toList() : names) {
            if (!seen.add(name)) {
                throw new SkiffException(
                        ErrorCode.INVALID_DEFINITION,
                        "The view " + view + " would have two columns named '" + name + "'");
            }
        }
    }
}
