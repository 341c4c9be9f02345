package dev.skiff.jdbc;

import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** JDBC's many setters, each in terms of {@link #bind} or, for the most frequent, of a {@link Parameter}. */
abstract class ParameterSetters extends SkiffStatement implements PreparedStatement {
    private static final long TO_THE_END = StreamArguments.TO_THE_END;

    ParameterSetters(SkiffConnection connection, int resultType) {
        super(connection, resultType);
    }

    abstract Parameter parameter(int position) throws SQLException;

    /** Sets a parameter to a Java object. The calendar gives the zone in which the date classes of {@code java.sql} are read. */
    abstract void bind(int position, @Nullable Object value, @Nullable Calendar calendar) throws SQLException;

    /** Sets a parameter to an object, converted to a type of {@link Types} and, if it is a decimal, to any scale. */
    abstract void bindAs(int position, @Nullable Object value, int type, @Nullable Integer scale) throws SQLException;

    /** The value of a binary stream. It stays out of the heap if it is long, and goes to a BLOB. */
    abstract ParameterValue streamed(int position, InputStream bytes, long length) throws SQLException;

    abstract void set(int position, SqlErrors.Work<ParameterValue> conversion) throws SQLException;

    @Override
    public final void setObject(int position, @Nullable Object value, int type) throws SQLException {
        bindAs(position, value, type, null);
    }

    @Override
    public final void setObject(int position, @Nullable Object value) throws SQLException {
        bind(position, value, null);
    }

    /** The type is not needed: libraries send OTHER or a guess, and the statement knows better. */
    @Override
    public final void setNull(int position, int type) throws SQLException {
        TargetTypes.checkCode(type);
        setObject(position, null);
    }

    @Override
    public final void setNull(int position, int type, String typeName) throws SQLException {
        setNull(position, type);
    }

    @Override
    public final void setObject(int position, @Nullable Object value, SQLType type) throws SQLException {
        setObject(position, value, codeOf(type));
    }

    @Override
    public final void setObject(int position, @Nullable Object value, SQLType type, int scale) throws SQLException {
        setObject(position, value, codeOf(type), scale);
    }

    @Override
    public final void setObject(int position, @Nullable Object value, int type, int scaleOrLength) throws SQLException {
        if (type == Types.DECIMAL || type == Types.NUMERIC) {
            SqlErrors.checkNotNegative(scaleOrLength, "scale");
            bindAs(position, value, type, scaleOrLength);
        } else if (value instanceof InputStream bytes) {
            setBinaryStream(position, bytes, scaleOrLength);
            setObject(position, parameter(position).argument(), type);
        } else if (value instanceof Reader text) {
            setCharacterStream(position, text, scaleOrLength);
            setObject(position, parameter(position).argument(), type);
        } else {
            setObject(position, value, type);
        }
    }

    @Override
    public final void setBoolean(int position, boolean value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setByte(int position, byte value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setShort(int position, short value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setInt(int position, int value) throws SQLException {
        parameter(position).setInt(value);
    }

    @Override
    public final void setLong(int position, long value) throws SQLException {
        parameter(position).setLong(value);
    }

    @Override
    public final void setFloat(int position, float value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setDouble(int position, double value) throws SQLException {
        parameter(position).setDouble(value);
    }

    @Override
    public final void setBytes(int position, byte @Nullable [] value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setNString(int position, @Nullable String value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setBigDecimal(int position, @Nullable BigDecimal value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setString(int position, @Nullable String value) throws SQLException {
        if (value == null || Arguments.hasSurrogate(value)) {
            setObject(position, value);
        } else {
            parameter(position).set(StringType.STRING, value);
        }
    }

    @Override
    public final void setDate(int position, @Nullable Date value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setTime(int position, @Nullable Time value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setTimestamp(int position, @Nullable Timestamp value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setArray(int position, @Nullable Array value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setBlob(int position, @Nullable Blob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setClob(int position, @Nullable Clob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setNClob(int position, @Nullable NClob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setURL(int position, @Nullable URL value) throws SQLException {
        setObject(position, value);
    }

    @Override
    public final void setDate(int position, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        bind(position, value, calendar);
    }

    @Override
    public final void setTime(int position, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        bind(position, value, calendar);
    }

    @Override
    public final void setTimestamp(int position, @Nullable Timestamp value, @Nullable Calendar calendar)
            throws SQLException {
        bind(position, value, calendar);
    }

    @Override
    public final void setBinaryStream(int position, @Nullable InputStream bytes, long length) throws SQLException {
        set(position, () -> {
            SqlErrors.checkNotNegative(length, "length of a stream");
            return bytes == null ? ParameterValue.NULL : streamed(position, bytes, length);
        });
    }

    @Override
    public final void setCharacterStream(int position, @Nullable Reader text, long length) throws SQLException {
        setStream(position, text, length, StreamArguments::text);
    }

    @Override
    public final void setAsciiStream(int position, @Nullable InputStream bytes, long length) throws SQLException {
        setStream(position, bytes, length, StreamArguments::ascii);
    }

    @Override
    public final void setBinaryStream(int position, @Nullable InputStream bytes, int length) throws SQLException {
        setBinaryStream(position, bytes, (long) length);
    }

    @Override
    public final void setBinaryStream(int position, @Nullable InputStream bytes) throws SQLException {
        setBinaryStream(position, bytes, TO_THE_END);
    }

    @Override
    public final void setBlob(int position, @Nullable InputStream bytes, long length) throws SQLException {
        setBinaryStream(position, bytes, length);
    }

    @Override
    public final void setBlob(int position, @Nullable InputStream bytes) throws SQLException {
        setBinaryStream(position, bytes, TO_THE_END);
    }

    @Override
    public final void setAsciiStream(int position, @Nullable InputStream bytes, int length) throws SQLException {
        setAsciiStream(position, bytes, (long) length);
    }

    @Override
    public final void setAsciiStream(int position, @Nullable InputStream bytes) throws SQLException {
        setAsciiStream(position, bytes, TO_THE_END);
    }

    @Override
    public final void setCharacterStream(int position, @Nullable Reader text, int length) throws SQLException {
        setCharacterStream(position, text, (long) length);
    }

    @Override
    public final void setCharacterStream(int position, @Nullable Reader text) throws SQLException {
        setCharacterStream(position, text, TO_THE_END);
    }

    @Override
    public final void setNCharacterStream(int position, @Nullable Reader text, long length) throws SQLException {
        setCharacterStream(position, text, length);
    }

    @Override
    public final void setNCharacterStream(int position, @Nullable Reader text) throws SQLException {
        setCharacterStream(position, text, TO_THE_END);
    }

    @Override
    public final void setClob(int position, @Nullable Reader text, long length) throws SQLException {
        setCharacterStream(position, text, length);
    }

    @Override
    public final void setClob(int position, @Nullable Reader text) throws SQLException {
        setCharacterStream(position, text, TO_THE_END);
    }

    @Override
    public final void setNClob(int position, @Nullable Reader text, long length) throws SQLException {
        setCharacterStream(position, text, length);
    }

    @Override
    public final void setNClob(int position, @Nullable Reader text) throws SQLException {
        setCharacterStream(position, text, TO_THE_END);
    }

    @Override
    public final void setSQLXML(int position, @Nullable SQLXML value) throws SQLException {
        setObject(position, value == null ? null : value.getString());
    }

    @Deprecated
    @Override
    public final void setUnicodeStream(int position, InputStream bytes, int length) throws SQLException {
        throw SqlErrors.unsupported("setUnicodeStream", "use setCharacterStream");
    }

    @Override
    public final void setRef(int position, Ref value) throws SQLException {
        throw SqlErrors.unsupported("The type REF");
    }

    @Override
    public final void setRowId(int position, RowId value) throws SQLException {
        throw SqlErrors.unsupported("The type ROWID");
    }

    private <T> void setStream(int position, @Nullable T stream, long length, BiFunction<T, Long, Object> reader)
            throws SQLException {
        set(position, () -> {
            SqlErrors.checkNotNegative(length, "length of a stream");
            return new Arguments(connection().zone())
                    .of(stream == null ? null : reader.apply(stream, length), SimpleType.NULL, null);
        });
    }

    private static int codeOf(@Nullable SQLType type) throws SQLException {
        if (SqlErrors.notNull(type, "type") instanceof JDBCType standard) {
            return standard.getVendorTypeNumber();
        }
        throw SqlErrors.unsupported("The type " + type, "use one of JDBCType");
    }
}
