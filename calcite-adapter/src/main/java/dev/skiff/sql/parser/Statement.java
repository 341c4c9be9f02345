package dev.skiff.sql.parser;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** A parsed statement. Names are as they were written, and nothing has been looked up yet. */
public sealed interface Statement {
    /** A statement that changes rows, and so takes part in transactions. */
    sealed interface RowChange extends Statement {
        Target target();
    }

    /** A statement that changes what tables, views and databases there are, or their definitions. */
    sealed interface Definition extends Statement {}

    /** A statement about the connection. */
    sealed interface Control extends Statement {}

    /** A statement that changes the session's variables. */
    sealed interface OfVariables extends Statement {}

    /** A query; {@code endless} if it is a SELECT STREAM, and {@code forUpdate} if a commit must find its rows unchanged. */
    record Select(SqlNode query, boolean endless, boolean forUpdate) implements Statement {
        public Select(SqlNode query, boolean endless) {
            this(query, endless, false);
        }
    }

    record Explain(Statement statement, boolean analyze) implements Statement {}

    /** The table that a statement writes. Without an alias, its name is the alias. */
    record Target(QualifiedName name, Map<String, String> hints, String alias) {
        public static final String DYNAMIC_OVERWRITE = "dynamic-partition-overwrite";

        /** The setting that chooses {@link #DYNAMIC_OVERWRITE} for a session. */
        public static final String OVERWRITE_MODE = "spark.sql.sources.partitionOverwriteMode";

        public Target(QualifiedName name) {
            this(name, Map.of(), name.name());
        }
    }

    /** {@code column = value} in a PARTITION clause, where a dynamic column has no value. */
    record Assignment(String column, @Nullable SqlNode value) {}

    /**
     * INSERT.
     *
     * @param partition the partition columns that the statement gives one value
     * @param columns the columns that the source fills, if the statement names them
     * @param byName whether the source's labels name them instead
     */
    record Insert(
            Target target,
            boolean overwrite,
            List<Assignment> partition,
            @Nullable List<String> columns,
            boolean byName,
            Source source)
            implements RowChange {}

    /**
     * An INSERT that says what to do with a key that the table has.
     *
     * @param key the key's columns, if the statement names them
     * @param update the clause of DO UPDATE
     * @param with the queries of a WITH clause before the statement, which that clause may read
     */
    record OnConflict(
            Insert insert,
            @Nullable List<String> key,
            Resolution resolution,
            @Nullable MergeClause update,
            @Nullable SqlNodeList with)
            implements RowChange {
        @Override
        public Target target() {
            return insert.target();
        }

        /** DO NOTHING, DO UPDATE, or OR REPLACE. */
        public enum Resolution {
            NOTHING,
            UPDATE,
            REPLACE
        }
    }

    /** Where the rows of an INSERT come from. */
    sealed interface Source {
        /** A plain VALUES list, in which a null stands for DEFAULT. */
        record Values(List<List<@Nullable SqlNode>> rows) implements Source {}

        record Query(SqlNode query) implements Source {}
    }

    /**
     * UPDATE.
     *
     * @param columns the path of each column or field that gets a value, as it is written
     * @param values one for each, where a null stands for DEFAULT
     */
    record Update(
            Target target,
            List<List<String>> columns,
            List<@Nullable SqlNode> values,
            @Nullable SqlNode where) implements RowChange {}

    record Delete(
            Target target,
            @Nullable SqlNode using,
            @Nullable SqlNode where) implements RowChange {}

    record Merge(Target target, SqlNode source, SqlNode on, List<MergeClause> clauses) implements RowChange {}

    /** An UPDATE, DELETE or MERGE that may read the queries of a WITH clause. */
    record With(SqlNodeList definitions, Statement change) implements RowChange {
        @Override
        public Target target() {
            return ((RowChange) change).target();
        }
    }

    /** TRUNCATE, or DROP PARTITION: empties the partitions with the given values, or with none the whole table. */
    record Truncate(Target target, List<List<Assignment>> partitions, boolean mustExist) implements RowChange {}

    /** COPY from a file into the named columns, or into all. */
    record CopyFrom(Target target, @Nullable List<String> columns, String file, Map<String, String> options)
            implements RowChange {}

    /** COPY INTO a table, from the files at a place that it has not loaded yet. */
    record CopyInto(Target target, @Nullable List<String> columns, String place, LoadClauses clauses)
            implements RowChange {}

    /** COPY to a file or, with partition columns or the format of a COPY INTO, to a folder. */
    record CopyTo(
            SqlNode query,
            String place,
            Map<String, String> options,
            List<String> partitionBy,
            @Nullable FileFormatClause format)
            implements Statement {}

    /** CREATE DATABASE, which may have come with properties: a comment or options. */
    record CreateDatabase(String name, IfExists ifExists, Map<String, String> properties) implements Definition {}

    record DropDatabase(String name, boolean ifExists, boolean cascade) implements Definition {}

    /** A column as it is declared; the field has no default value, since that is still an expression. */
    record Column(Field field, @Nullable SqlNode defaultValue) {}

    /** What CREATE does about an object of that name. */
    enum IfExists {
        FAIL,
        SKIP,
        REPLACE,
        /** REPLACE TABLE, for which the table must be there. */
        MUST_REPLACE
    }

    /** The table to copy the definition of, and which parts of it besides the columns. */
    record Like(
            QualifiedName name,
            boolean key,
            boolean partitions,
            boolean options,
            boolean generated,
            boolean metadata,
            boolean watermarks) {}

    /**
     * CREATE TABLE.
     *
     * @param columnNames names for the query's columns, if the statement lists them without types
     * @param withData whether the query's rows are copied, and not only its columns
     */
    record CreateTable(
            QualifiedName name,
            IfExists ifExists,
            List<Column> columns,
            List<String> columnNames,
            List<String> primaryKey,
            List<String> partitionKeys,
            @Nullable String comment,
            Map<String, String> options,
            @Nullable Like like,
            @Nullable SqlNode query,
            boolean withData)
            implements Definition {}

    record DropTables(List<QualifiedName> names, boolean ifExists) implements Definition {}

    record AlterTable(QualifiedName name, boolean ifExists, List<Alteration> alterations) implements Definition {}

    /** ANALYZE TABLE, for the rows and the named columns; with null, for all columns. */
    record Analyze(QualifiedName name, @Nullable List<String> columns) implements Definition {}

    record RenameTable(QualifiedName name, boolean ifExists, QualifiedName newName) implements Definition {}

    /** CREATE VIEW, with the text of the query, which is what is stored. */
    record CreateView(
            QualifiedName name,
            IfExists ifExists,
            List<String> columnNames,
            SqlNode query,
            String text,
            Dialect dialect)
            implements Definition {}

    record DropViews(List<QualifiedName> names, boolean ifExists) implements Definition {}

    /** An argument of a procedure, by name or by position. */
    record Argument(@Nullable String name, SqlNode value) {}

    record Call(QualifiedName procedure, List<Argument> arguments) implements Statement {}

    /** What SHOW can list. */
    enum Listing {
        DATABASES,
        CURRENT_DATABASE,
        TABLES,
        VIEWS,
        FUNCTIONS,
        PROCEDURES,
        SETTINGS
    }

    /** SHOW with a list as its result, of the names that are like the pattern or, if {@code negated}, are not. */
    record Show(
            Listing listing,
            @Nullable String database,
            @Nullable String pattern,
            boolean negated) implements Statement {}

    /** What SHOW can tell of one table or view. */
    enum Aspect {
        COLUMNS,
        DEFINITION,
        OPTIONS,
        PARTITIONS,
        TAGS
    }

    /** @param partition the values that each partition must have to be shown */
    record ShowTable(Aspect aspect, QualifiedName name, List<Assignment> partition) implements Statement {
        public ShowTable(Aspect aspect, QualifiedName name) {
            this(aspect, name, List.of());
        }
    }

    record DescribeQuery(SqlNode query) implements Statement {}

    /** DECLARE. Without a type the variables have that of their default. */
    record DeclareVariables(
            List<String> names,
            boolean replace,
            @Nullable DataType type,
            @Nullable SqlNode defaultValue) implements OfVariables {}

    /** SET VARIABLE, where a null value stands for DEFAULT. */
    record SetVariables(List<String> names, List<@Nullable SqlNode> values, boolean mustExist) implements OfVariables {}

    record DropVariable(String name, boolean ifExists) implements OfVariables {}

    /** Spark's REFRESH TABLE. Each transaction finds its tables anew, so it only checks the name. */
    record Refresh(QualifiedName name) implements Statement {}

    record Use(String database) implements Control {}

    /** SET, or with a null value RESET. */
    record SetSetting(String key, @Nullable String value) implements Control {}

    /** RESET without a key. */
    record ResetSettings() implements Control {}

    /** How one transaction is to run; null where that is left as it is. */
    record TransactionModes(
            @Nullable Boolean readOnly, @Nullable Isolation isolation) {
        public static final TransactionModes NONE = new TransactionModes(null, null);
    }

    record Begin(TransactionModes modes) implements Control {}

    record SetTransaction(TransactionModes modes) implements Control {}

    record SetSavepoint(String name) implements Control {}

    record RollbackTo(String savepoint) implements Control {}

    record ReleaseSavepoint(String name) implements Control {}

    record Commit() implements Control {}

    record Rollback() implements Control {}
}
