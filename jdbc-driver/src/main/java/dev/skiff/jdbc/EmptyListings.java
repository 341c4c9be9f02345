package dev.skiff.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The listings of things that a warehouse does not have. Tools read them by position, so each has its standard columns. */
abstract class EmptyListings extends ProductFacts {
    private static final String FOREIGN_KEYS =
            "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM "
                    + "FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ:SMALLINT UPDATE_RULE:SMALLINT DELETE_RULE:SMALLINT FK_NAME PK_NAME DEFERRABILITY:SMALLINT";
    static final String ROW_IDENTIFIERS =
            "SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INT TYPE_NAME COLUMN_SIZE:INT BUFFER_LENGTH:INT "
                    + "DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT";

    @Override
    public abstract SkiffConnection getConnection();

    @Override
    public final ResultSet getCatalogs() throws SQLException {
        return empty("TABLE_CAT");
    }

    @Override
    public final ResultSet getImportedKeys(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public final ResultSet getExportedKeys(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public final ResultSet getCrossReference(
            @Nullable String parentCatalog,
            @Nullable String parentSchema,
            String parentTable,
            @Nullable String childCatalog,
            @Nullable String childSchema,
            String childTable)
            throws SQLException {
        return empty(FOREIGN_KEYS);
    }

    @Override
    public final ResultSet getVersionColumns(@Nullable String catalog, @Nullable String schema, String table)
            throws SQLException {
        return empty(ROW_IDENTIFIERS);
    }

    /** A primary key is the order of a table's files, not an index that could be created or dropped. */
    @Override
    public final ResultSet getIndexInfo(
            @Nullable String catalog, @Nullable String schema, String table, boolean unique, boolean approximate)
            throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME TYPE:SMALLINT "
                + "ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT PAGES:BIGINT FILTER_CONDITION");
    }

    @Override
    public final ResultSet getUDTs(
            @Nullable String catalog, @Nullable String schemas, @Nullable String names, int @Nullable [] types)
            throws SQLException {
        return empty("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:INT REMARKS BASE_TYPE:SMALLINT");
    }

    @Override
    public final ResultSet getSuperTypes(@Nullable String catalog, @Nullable String schemas, @Nullable String names)
            throws SQLException {
        return empty("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
    }

    @Override
    public final ResultSet getSuperTables(@Nullable String catalog, @Nullable String schemas, @Nullable String tables)
            throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
    }

    @Override
    public final ResultSet getAttributes(
            @Nullable String catalog, @Nullable String schemas, @Nullable String types, @Nullable String attributes)
            throws SQLException {
        return empty(
                "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:INT ATTR_TYPE_NAME ATTR_SIZE:INT DECIMAL_DIGITS:INT "
                        + "NUM_PREC_RADIX:INT NULLABLE:INT REMARKS ATTR_DEF SQL_DATA_TYPE:INT SQL_DATETIME_SUB:INT CHAR_OCTET_LENGTH:INT "
                        + "ORDINAL_POSITION:INT IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT");
    }

    @Override
    public final ResultSet getClientInfoProperties() throws SQLException {
        return empty("NAME MAX_LEN:INT DEFAULT_VALUE DESCRIPTION");
    }

    @Override
    public final ResultSet getPseudoColumns(
            @Nullable String catalog, @Nullable String schemas, @Nullable String tables, @Nullable String columns)
            throws SQLException {
        return empty("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INT COLUMN_SIZE:INT DECIMAL_DIGITS:INT "
                + "NUM_PREC_RADIX:INT COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:INT IS_NULLABLE");
    }

    /** Built-in functions take many types, so they have no fixed list of parameters. */
    @Override
    public final ResultSet getFunctionColumns(
            @Nullable String catalog, @Nullable String schemas, @Nullable String functions, @Nullable String columns)
            throws SQLException {
        return empty(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE:SMALLINT DATA_TYPE:INT TYPE_NAME "
                        + "PRECISION:INT LENGTH:INT SCALE:SMALLINT RADIX:SMALLINT NULLABLE:SMALLINT REMARKS CHAR_OCTET_LENGTH:INT "
                        + "ORDINAL_POSITION:INT IS_NULLABLE SPECIFIC_NAME");
    }

    private ResultSet empty(String header) throws SQLException {
        return new MetadataListing(header).toResultSet(getConnection());
    }
}
