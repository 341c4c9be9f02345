package dev.skiff.jdbc;

import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.command.procedure.Procedure;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists what is in the warehouse, from its folders and schemas alone. Databases are schemas; there are no catalogs. */
final class SkiffDatabaseMetaData extends LanguageListings {
    private static final String TEMPORARY = "LOCAL TEMPORARY";
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";

    private final SkiffConnection connection;

    /** Adds the rows for one table. */
    private interface Describer {
        void describe(ListedTable table, TaskContext context);
    }

    SkiffDatabaseMetaData(SkiffConnection connection) {
        this.connection = connection;
    }

    @Override
    public String getIdentifierQuoteString() {
        return connection.session().settings().dialect().nameQuote();
    }

    @Override
    public SkiffConnection getConnection() {
        return connection;
    }

    @Override
    public String getURL() {
        return connection.request().publicUrl();
    }

    /** Whoever runs the JVM: the file system decides what they may do. */
    @Override
    public String getUserName() {
        return System.getProperty("user.name", "");
    }

    @Override
    public boolean isReadOnly() {
        return connection.session().settings().readOnly();
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemas) throws SQLException {
        MetadataListing listing = new MetadataListing("TABLE_SCHEM TABLE_CATALOG");
        Set<String> names = connection.inSession(
                context -> new TreeSet<>(connection.session().databases()));
        if (connection.presentation().detailedMetadata()) {
            names.add(Procedure.DATABASE);
        }
        names.stream().filter(NamePattern.like(schemas).inCatalog(catalog)).forEach(listing::add);
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return new MetadataListing("TABLE_TYPE")
                .add(TEMPORARY)
                .add(TABLE)
                .add(VIEW)
                .toResultSet(connection);
    }

    @Override
    public ResultSet getTables(
            @Nullable String catalog, @Nullable String schemas, @Nullable String tables, String @Nullable [] types)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION");
        Predicate<String> isWanted = type -> types == null
                || Arrays.stream(types).anyMatch(wanted -> type.equalsIgnoreCase(wanted) || "%".equals(wanted));
        List<TableName> views = new ArrayList<>();
        forEachTable(catalog, NamePattern.like(schemas), NamePattern.like(tables), (table, context) -> {
            String type = TemporaryObjects.isTemporary(table.name()) ? TEMPORARY : TABLE;
            if (table.isView() && isWanted.test(VIEW)) {
                views.add(table.name());
            } else if (!table.isView() && isWanted.test(type)) {
                listing.add(
                        null,
                        table.name().database(),
                        table.name().table(),
                        type,
                        table.schema(connection.session(), context)
                                .map(TableSchema::comment)
                                .orElse(null));
            }
        });
        views.forEach(view -> listing.add(null, view.database(), view.table(), VIEW, null));
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getColumns(
            @Nullable String catalog, @Nullable String schemas, @Nullable String tables, @Nullable String columns)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INT TYPE_NAME COLUMN_SIZE:INT BUFFER_LENGTH:INT "
                        + "DECIMAL_DIGITS:INT NUM_PREC_RADIX:INT NULLABLE:INT REMARKS COLUMN_DEF SQL_DATA_TYPE:INT SQL_DATETIME_SUB:INT "
                        + "CHAR_OCTET_LENGTH:INT ORDINAL_POSITION:INT IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE "
                        + "SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT IS_GENERATEDCOLUMN");
        Predicate<String> wanted = NamePattern.like(columns);
        forEachTable(catalog, NamePattern.like(schemas), NamePattern.like(tables), (table, context) -> {
            List<Field> fields = table.columns(connection.session(), context);
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                JdbcType type = connection.presentation().describe(field.type());
                if (wanted.test(field.name())) {
                    listing.add(
                            null,
                            table.name().database(),
                            table.name().table(),
                            field.name(),
                            type.code(),
                            type.name(),
                            type.columnSize(),
                            null,
                            type.decimalDigits(),
                            type.radix(),
                            field.nullable() ? columnNullable : columnNoNulls,
                            field.comment(),
                            field.defaultValue(),
                            null,
                            null,
                            type.octetLength(),
                            i + 1,
                            field.nullable() ? "YES" : "NO",
                            null,
                            null,
                            null,
                            null,
                            "NO",
                            "NO");
                }
            }
        });
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, @Nullable String name)
            throws SQLException {
        MetadataListing listing =
                new MetadataListing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME");
        forEachTable(catalog, NamePattern.exactly(schema), NamePattern.exactly(name), (table, context) -> {
            List<String> key = table.schema(connection.session(), context)
                    .map(TableSchema::primaryKeys)
                    .orElse(List.of());
            key.stream()
                    .sorted()
                    .forEach(column -> listing.add(
                            null,
                            table.name().database(),
                            table.name().table(),
                            column,
                            key.indexOf(column) + 1,
                            "pk_" + table.name().table()));
        });
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getBestRowIdentifier(
            @Nullable String catalog, @Nullable String schema, @Nullable String name, int scope, boolean nullable)
            throws SQLException {
        SqlErrors.checkConstant(scope, "a scope", bestRowTemporary, bestRowTransaction, bestRowSession);
        MetadataListing listing = new MetadataListing(ROW_IDENTIFIERS);
        forEachTable(
                catalog,
                NamePattern.exactly(schema),
                NamePattern.exactly(name),
                (table, context) -> table.schema(connection.session(), context).ifPresent(definition -> {
                    for (String column : definition.primaryKeys()) {
                        JdbcType type = connection
                                .presentation()
                                .describe(definition
                                        .rowType()
                                        .field(definition.rowType().indexOf(column))
                                        .type());
                        listing.add(
                                bestRowSession,
                                column,
                                type.code(),
                                type.name(),
                                type.columnSize(),
                                null,
                                type.decimalDigits(),
                                bestRowNotPseudo);
                    }
                }));
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getTablePrivileges(@Nullable String catalog, @Nullable String schemas, @Nullable String tables)
            throws SQLException {
        MetadataListing listing =
                new MetadataListing("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
        forEachTable(
                catalog,
                NamePattern.like(schemas),
                NamePattern.like(tables),
                (table, context) -> privileges(table)
                        .forEach(privilege -> listing.add(
                                null,
                                table.name().database(),
                                table.name().table(),
                                null,
                                getUserName(),
                                privilege,
                                "NO")));
        return listing.toResultSet(connection);
    }

    @Override
    public ResultSet getColumnPrivileges(
            @Nullable String catalog, @Nullable String schema, @Nullable String name, @Nullable String columns)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
        forEachTable(
                catalog,
                NamePattern.exactly(schema),
                NamePattern.exactly(name),
                (table, context) -> table.columns(connection.session(), context).stream()
                        .map(Field::name)
                        .filter(NamePattern.like(columns))
                        .sorted()
                        .forEach(column -> privileges(table)
                                .forEach(privilege -> listing.add(
                                        null,
                                        table.name().database(),
                                        table.name().table(),
                                        column,
                                        null,
                                        getUserName(),
                                        privilege,
                                        "NO"))));
        return listing.toResultSet(connection);
    }

    /** There are no grants, but some tools allow edits only where they find these. */
    private List<String> privileges(ListedTable table) {
        return table.isView() || isReadOnly() ? List.of("SELECT") : List.of("DELETE", "INSERT", "SELECT", "UPDATE");
    }

    private void forEachTable(@Nullable String catalog, NamePattern schemas, NamePattern names, Describer describer)
            throws SQLException {
        connection.inSession(context -> {
            for (ListedTable table : connection.tables().matching(schemas.inCatalog(catalog), names)) {
                context.checkCancelled();
                describer.describe(table, context);
            }
            return context;
        });
    }
}
