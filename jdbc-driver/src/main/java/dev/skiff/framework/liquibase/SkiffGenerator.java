package dev.skiff.framework.liquibase;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import liquibase.database.Database;
import liquibase.exception.ValidationErrors;
import liquibase.sql.Sql;
import liquibase.sql.UnparsedSql;
import liquibase.sqlgenerator.SqlGeneratorChain;
import liquibase.sqlgenerator.core.AbstractSqlGenerator;
import liquibase.sqlgenerator.core.CreateDatabaseChangeLogTableGenerator;
import liquibase.sqlgenerator.core.InsertGenerator;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.CreateDatabaseChangeLogTableStatement;
import liquibase.statement.core.InitializeDatabaseChangeLogLockTableStatement;
import liquibase.statement.core.InsertOrUpdateStatement;
import liquibase.statement.core.RenameTableStatement;
import liquibase.statement.core.SetColumnRemarksStatement;
import liquibase.statement.core.SetTableRemarksStatement;
import liquibase.structure.core.Column;
import liquibase.structure.core.Table;
import org.jspecify.annotations.Nullable;

/** Skiff's SQL for one kind of statement. Liquibase finds the kind by the type argument of each subclass. */
public abstract class SkiffGenerator<T extends SqlStatement> extends AbstractSqlGenerator<T> {
    abstract String sql(T statement, Database database);

    @Override
    public int getPriority() {
        return PRIORITY_DATABASE;
    }

    @Override
    public boolean supports(T statement, Database database) {
        return database instanceof SkiffDatabase;
    }

    @Override
    public ValidationErrors validate(T statement, Database database, SqlGeneratorChain<T> others) {
        return new ValidationErrors();
    }

    @Override
    public Sql[] generateSql(T statement, Database database, SqlGeneratorChain<T> others) {
        return new Sql[] {new UnparsedSql(sql(statement, database))};
    }

    private static String literal(@Nullable String text) {
        return "'" + Objects.requireNonNullElse(text, "").replace("'", "''") + "'";
    }

    /** Liquibase creates its history before it takes the lock, so two processes may both try. */
    public static final class CreateHistory extends SkiffGenerator<CreateDatabaseChangeLogTableStatement> {
        @Override
        String sql(CreateDatabaseChangeLogTableStatement statement, Database database) {
            return new CreateDatabaseChangeLogTableGenerator()
                    .generateSql(statement, database, null)[0]
                    .toSql()
                    .replaceFirst("^CREATE TABLE ", "$0IF NOT EXISTS ");
        }
    }

    /** Liquibase's own first deletes the row, which a quicker process may have locked by then. */
    public static final class InitializeLock extends SkiffGenerator<InitializeDatabaseChangeLogLockTableStatement> {
        @Override
        String sql(InitializeDatabaseChangeLogLockTableStatement statement, Database database) {
            return "INSERT INTO "
                    + database.escapeTableName(
                            null, database.getLiquibaseSchemaName(), database.getDatabaseChangeLogLockTableName())
                    + " (ID, LOCKED) VALUES (1, FALSE) ON CONFLICT DO NOTHING";
        }
    }

    /** A row of {@code loadUpdateData}. */
    public static final class InsertOrUpdate extends SkiffGenerator<InsertOrUpdateStatement> {
        @Override
        String sql(InsertOrUpdateStatement row, Database database) {
            String table = database.escapeTableName(null, row.getSchemaName(), row.getTableName());
            InsertGenerator inserts = new InsertGenerator();
            StringBuilder values = new StringBuilder();
            inserts.generateValues(values, row, database);
            List<String> columns = List.copyOf(row.getColumnValues().keySet());
            List<String> key = Stream.of(row.getPrimaryKey().split(",", -1))
                    .map(String::strip)
                    .toList();
            List<String> changed = columns.stream()
                    .filter(column ->
                            key.stream().noneMatch(column::equalsIgnoreCase) && row.getAllowColumnUpdate(column))
                    .toList();
            return "MERGE INTO " + table + " t USING (VALUES " + values + ") s (" + each(columns, "%s", ", ", database)
                    + ") ON "
                    + each(key, "t.%s = s.%<s", " AND ", database) + " WHEN MATCHED THEN "
                    + (changed.isEmpty() ? "DO NOTHING" : "UPDATE SET " + each(changed, "%s = s.%<s", ", ", database))
                    + (Boolean.TRUE.equals(row.getOnlyUpdate())
                            ? ""
                            : " WHEN NOT MATCHED THEN INSERT (" + each(columns, "%s", ", ", database) + ") VALUES ("
                                    + each(columns, "s.%s", ", ", database) + ")");
        }

        private static String each(List<String> columns, String form, String separator, Database database) {
            return columns.stream()
                    .map(column -> form.formatted(database.escapeObjectName(column, Column.class)))
                    .collect(Collectors.joining(separator));
        }
    }

    /** The change {@code renameTable}. */
    public static final class RenameTable extends SkiffGenerator<RenameTableStatement> {
        @Override
        String sql(RenameTableStatement rename, Database database) {
            return "ALTER TABLE " + database.escapeTableName(null, rename.getSchemaName(), rename.getOldTableName())
                    + " RENAME TO " + database.escapeObjectName(rename.getNewTableName(), Table.class);
        }
    }

    /** A table's comment. */
    public static final class TableRemarks extends SkiffGenerator<SetTableRemarksStatement> {
        @Override
        String sql(SetTableRemarksStatement remarks, Database database) {
            return "ALTER TABLE " + database.escapeTableName(null, remarks.getSchemaName(), remarks.getTableName())
                    + " SET COMMENT " + literal(remarks.getRemarks());
        }
    }

    /** A column's comment. */
    public static final class ColumnRemarks extends SkiffGenerator<SetColumnRemarksStatement> {
        @Override
        String sql(SetColumnRemarksStatement remarks, Database database) {
            return "ALTER TABLE " + database.escapeTableName(null, remarks.getSchemaName(), remarks.getTableName())
                    + " ALTER COLUMN " + database.escapeObjectName(remarks.getColumnName(), Column.class) + " COMMENT "
                    + literal(remarks.getRemarks());
        }
    }
}
