package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Describes a result's columns. One that comes straight from a table names that table, so tools can edit it. */
record SkiffResultSetMetaData(List<ResultColumn> columns, Presentation presentation)
        implements ResultSetMetaData, SelfWrapper {
    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return column(column).label();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return origin(column).map(ResultColumn.Origin::column).orElse(getColumnLabel(column));
    }

    @Override
    public String getTableName(int column) throws SQLException {
        return origin(column).map(ResultColumn.Origin::table).orElse("");
    }

    @Override
    public String getSchemaName(int column) throws SQLException {
        return origin(column).map(ResultColumn.Origin::database).orElse("");
    }

    @Override
    public String getCatalogName(int column) throws SQLException {
        column(column);
        return "";
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return type(column).code();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return type(column).name();
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return type(column).javaClass().getName();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return type(column).precision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return type(column).scale();
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return type(column).displaySize();
    }

    @Override
    public int isNullable(int column) throws SQLException {
        return column(column).nullable() ? columnNullable : columnNoNulls;
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return type(column).isNumber();
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return type(column).isText();
    }

    @Override
    public boolean isSearchable(int column) throws SQLException {
        column(column);
        return true;
    }

    @Override
    public boolean isAutoIncrement(int column) throws SQLException {
        column(column);
        return false;
    }

    @Override
    public boolean isCurrency(int column) throws SQLException {
        column(column);
        return false;
    }

    @Override
    public boolean isReadOnly(int column) throws SQLException {
        return origin(column).isEmpty();
    }

    @Override
    public boolean isWritable(int column) throws SQLException {
        return origin(column).isPresent();
    }

    @Override
    public boolean isDefinitelyWritable(int column) throws SQLException {
        column(column);
        return false;
    }

    private ResultColumn column(int position) throws SQLException {
        return columns.get(SqlErrors.indexOf(position, columns.size(), "column"));
    }

    private Optional<ResultColumn.Origin> origin(int position) throws SQLException {
        return Optional.ofNullable(column(position).origin());
    }

    private JdbcType type(int position) throws SQLException {
        return presentation.describe(column(position).type());
    }
}
