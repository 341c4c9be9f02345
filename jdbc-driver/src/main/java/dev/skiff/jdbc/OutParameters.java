package dev.skiff.jdbc;

import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The getters of a call, each in terms of a result set's. The getter decides the type, whichever was registered. */
interface OutParameters extends CallableStatement {
    int positionOf(String name) throws SQLException;

    void checkGoesOut(int position) throws SQLException;

    /** A result set on a row whose first column has the parameter's value. */
    ResultSet valueAt(int position) throws SQLException;

    @Override
    default void registerOutParameter(int position, int type) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default void registerOutParameter(int position, int type, int scale) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default @Nullable String getString(int position) throws SQLException {
        return valueAt(position).getString(1);
    }

    @Override
    default boolean getBoolean(int position) throws SQLException {
        return valueAt(position).getBoolean(1);
    }

    @Override
    default byte getByte(int position) throws SQLException {
        return valueAt(position).getByte(1);
    }

    @Override
    default short getShort(int position) throws SQLException {
        return valueAt(position).getShort(1);
    }

    @Override
    default int getInt(int position) throws SQLException {
        return valueAt(position).getInt(1);
    }

    @Override
    default long getLong(int position) throws SQLException {
        return valueAt(position).getLong(1);
    }

    @Override
    default float getFloat(int position) throws SQLException {
        return valueAt(position).getFloat(1);
    }

    @Override
    default double getDouble(int position) throws SQLException {
        return valueAt(position).getDouble(1);
    }

    @Deprecated
    @Override
    default @Nullable BigDecimal getBigDecimal(int position, int scale) throws SQLException {
        return valueAt(position).getBigDecimal(1, scale);
    }

    @Override
    default byte @Nullable [] getBytes(int position) throws SQLException {
        return valueAt(position).getBytes(1);
    }

    @Override
    default @Nullable Date getDate(int position) throws SQLException {
        return valueAt(position).getDate(1);
    }

    @Override
    default @Nullable Time getTime(int position) throws SQLException {
        return valueAt(position).getTime(1);
    }

    @Override
    default @Nullable Timestamp getTimestamp(int position) throws SQLException {
        return valueAt(position).getTimestamp(1);
    }

    @Override
    default @Nullable Object getObject(int position) throws SQLException {
        return valueAt(position).getObject(1);
    }

    @Override
    default @Nullable BigDecimal getBigDecimal(int position) throws SQLException {
        return valueAt(position).getBigDecimal(1);
    }

    @Override
    default @Nullable Object getObject(int position, Map<String, Class<?>> typeMap) throws SQLException {
        return valueAt(position).getObject(1, typeMap);
    }

    @Override
    default @Nullable Ref getRef(int position) throws SQLException {
        return valueAt(position).getRef(1);
    }

    @Override
    default @Nullable Blob getBlob(int position) throws SQLException {
        return valueAt(position).getBlob(1);
    }

    @Override
    default @Nullable Clob getClob(int position) throws SQLException {
        return valueAt(position).getClob(1);
    }

    @Override
    default @Nullable Array getArray(int position) throws SQLException {
        return valueAt(position).getArray(1);
    }

    @Override
    default @Nullable Date getDate(int position, @Nullable Calendar calendar) throws SQLException {
        return valueAt(position).getDate(1, calendar);
    }

    @Override
    default @Nullable Time getTime(int position, @Nullable Calendar calendar) throws SQLException {
        return valueAt(position).getTime(1, calendar);
    }

    @Override
    default @Nullable Timestamp getTimestamp(int position, @Nullable Calendar calendar) throws SQLException {
        return valueAt(position).getTimestamp(1, calendar);
    }

    @Override
    default void registerOutParameter(int position, int type, String typeName) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default void registerOutParameter(String name, int type) throws SQLException {
        checkGoesOut(positionOf(name));
    }

    @Override
    default void registerOutParameter(String name, int type, int scale) throws SQLException {
        checkGoesOut(positionOf(name));
    }

    @Override
    default void registerOutParameter(String name, int type, String typeName) throws SQLException {
        checkGoesOut(positionOf(name));
    }

    @Override
    default @Nullable URL getURL(int position) throws SQLException {
        return valueAt(position).getURL(1);
    }

    @Override
    default @Nullable String getString(String name) throws SQLException {
        return valueAt(positionOf(name)).getString(1);
    }

    @Override
    default boolean getBoolean(String name) throws SQLException {
        return valueAt(positionOf(name)).getBoolean(1);
    }

    @Override
    default byte getByte(String name) throws SQLException {
        return valueAt(positionOf(name)).getByte(1);
    }

    @Override
    default short getShort(String name) throws SQLException {
        return valueAt(positionOf(name)).getShort(1);
    }

    @Override
    default int getInt(String name) throws SQLException {
        return valueAt(positionOf(name)).getInt(1);
    }

    @Override
    default long getLong(String name) throws SQLException {
        return valueAt(positionOf(name)).getLong(1);
    }

    @Override
    default float getFloat(String name) throws SQLException {
        return valueAt(positionOf(name)).getFloat(1);
    }

    @Override
    default double getDouble(String name) throws SQLException {
        return valueAt(positionOf(name)).getDouble(1);
    }

    @Override
    default byte @Nullable [] getBytes(String name) throws SQLException {
        return valueAt(positionOf(name)).getBytes(1);
    }

    @Override
    default @Nullable Date getDate(String name) throws SQLException {
        return valueAt(positionOf(name)).getDate(1);
    }

    @Override
    default @Nullable Time getTime(String name) throws SQLException {
        return valueAt(positionOf(name)).getTime(1);
    }

    @Override
    default @Nullable Timestamp getTimestamp(String name) throws SQLException {
        return valueAt(positionOf(name)).getTimestamp(1);
    }

    @Override
    default @Nullable Object getObject(String name) throws SQLException {
        return valueAt(positionOf(name)).getObject(1);
    }

    @Override
    default @Nullable BigDecimal getBigDecimal(String name) throws SQLException {
        return valueAt(positionOf(name)).getBigDecimal(1);
    }

    @Override
    default @Nullable Object getObject(String name, Map<String, Class<?>> typeMap) throws SQLException {
        return valueAt(positionOf(name)).getObject(1, typeMap);
    }

    @Override
    default @Nullable Ref getRef(String name) throws SQLException {
        return valueAt(positionOf(name)).getRef(1);
    }

    @Override
    default @Nullable Blob getBlob(String name) throws SQLException {
        return valueAt(positionOf(name)).getBlob(1);
    }

    @Override
    default @Nullable Clob getClob(String name) throws SQLException {
        return valueAt(positionOf(name)).getClob(1);
    }

    @Override
    default @Nullable Array getArray(String name) throws SQLException {
        return valueAt(positionOf(name)).getArray(1);
    }

    @Override
    default @Nullable Date getDate(String name, @Nullable Calendar calendar) throws SQLException {
        return valueAt(positionOf(name)).getDate(1, calendar);
    }

    @Override
    default @Nullable Time getTime(String name, @Nullable Calendar calendar) throws SQLException {
        return valueAt(positionOf(name)).getTime(1, calendar);
    }

    @Override
    default @Nullable Timestamp getTimestamp(String name, @Nullable Calendar calendar) throws SQLException {
        return valueAt(positionOf(name)).getTimestamp(1, calendar);
    }

    @Override
    default @Nullable URL getURL(String name) throws SQLException {
        return valueAt(positionOf(name)).getURL(1);
    }

    @Override
    default @Nullable RowId getRowId(int position) throws SQLException {
        return valueAt(position).getRowId(1);
    }

    @Override
    default @Nullable RowId getRowId(String name) throws SQLException {
        return valueAt(positionOf(name)).getRowId(1);
    }

    @Override
    default @Nullable NClob getNClob(int position) throws SQLException {
        return valueAt(position).getNClob(1);
    }

    @Override
    default @Nullable NClob getNClob(String name) throws SQLException {
        return valueAt(positionOf(name)).getNClob(1);
    }

    @Override
    default @Nullable SQLXML getSQLXML(int position) throws SQLException {
        return valueAt(position).getSQLXML(1);
    }

    @Override
    default @Nullable SQLXML getSQLXML(String name) throws SQLException {
        return valueAt(positionOf(name)).getSQLXML(1);
    }

    @Override
    default @Nullable String getNString(int position) throws SQLException {
        return valueAt(position).getNString(1);
    }

    @Override
    default @Nullable String getNString(String name) throws SQLException {
        return valueAt(positionOf(name)).getNString(1);
    }

    @Override
    default @Nullable Reader getNCharacterStream(int position) throws SQLException {
        return valueAt(position).getNCharacterStream(1);
    }

    @Override
    default @Nullable Reader getNCharacterStream(String name) throws SQLException {
        return valueAt(positionOf(name)).getNCharacterStream(1);
    }

    @Override
    default @Nullable Reader getCharacterStream(int position) throws SQLException {
        return valueAt(position).getCharacterStream(1);
    }

    @Override
    default @Nullable Reader getCharacterStream(String name) throws SQLException {
        return valueAt(positionOf(name)).getCharacterStream(1);
    }

    @Override
    default <T> @Nullable T getObject(int position, Class<T> type) throws SQLException {
        return valueAt(position).getObject(1, type);
    }

    @Override
    default <T> @Nullable T getObject(String name, Class<T> type) throws SQLException {
        return valueAt(positionOf(name)).getObject(1, type);
    }

    @Override
    default void registerOutParameter(int position, SQLType type) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default void registerOutParameter(int position, SQLType type, int scale) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default void registerOutParameter(int position, SQLType type, String typeName) throws SQLException {
        checkGoesOut(position);
    }

    @Override
    default void registerOutParameter(String name, SQLType type) throws SQLException {
        checkGoesOut(positionOf(name));
    }

    @Override
    default void registerOutParameter(String name, SQLType type, int scale) throws SQLException {
        checkGoesOut(positionOf(name));
    }

    @Override
    default void registerOutParameter(String name, SQLType type, String typeName) throws SQLException {
        checkGoesOut(positionOf(name));
    }
}
