package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The getters of a result set. A getter that matches its column's type reads the vector directly. */
final class SkiffResultSet extends MovingResultSet {
    private static final int NULL_SLOT = -1;
    private static final int MAX_BYTES_PER_CHAR = 3;

    private final SkiffConnection connection;
    private final @Nullable SkiffStatement statement;
    private final JavaValues values;
    private final int maxFieldSize;
    private boolean wasNull;

    /** A getter's conversion of a value that is not NULL. */
    private interface Conversion<T> {
        @Nullable
        T apply(Object value, DataType type) throws SQLException;
    }

    private SkiffResultSet(
            SkiffConnection connection,
            @Nullable SkiffStatement statement,
            List<ResultColumn> columns,
            RowCursor cursor)
            throws SQLException {
        super(columns, cursor);
        this.connection = connection;
        this.statement = statement;
        values = connection.javaValues();
        maxFieldSize = statement == null ? 0 : statement.getMaxFieldSize();
        setFetchSize(statement == null ? 0 : statement.getFetchSize());
    }

    /** The result of a statement, which the connection closes if nobody else does. */
    static SkiffResultSet of(SkiffStatement statement, List<ResultColumn> columns, RowCursor cursor)
            throws SQLException {
        SkiffResultSet result = new SkiffResultSet(statement.connection(), statement, columns, cursor);
        statement.connection().openCursors().add(cursor);
        return result;
    }

    /** Rows that the driver already has. */
    static SkiffResultSet of(SkiffConnection connection, List<ResultColumn> columns, Batch rows) throws SQLException {
        RowCursor cursor = new RowCursor(BatchReader.of(List.of(rows)), new Cancellation());
        connection.listings().add(cursor);
        return new SkiffResultSet(connection, null, columns, cursor);
    }

    @Override
    public void close() throws SQLException {
        if (isClosed()) {
            return;
        }
        connection.openCursors().remove(cursor());
        cursor().close();
        if (statement != null) {
            statement.resultClosed(this);
        }
    }

    @Override
    public boolean isWrapperFor(@Nullable Class<?> type) {
        return type == ArrowExport.class || super.isWrapperFor(type);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type == ArrowExport.class ? type.cast(new ResultAsArrow(this)) : super.unwrap(type);
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        return new SkiffResultSetMetaData(columns(), connection.presentation());
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        checkOpen();
        return statement;
    }

    /** Rows are made while the statement's work goes on, so the two share their warnings. */
    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return statement == null ? null : statement.getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        checkOpen();
        if (statement != null) {
            statement.clearWarnings();
        }
    }

    @Override
    public boolean wasNull() throws SQLException {
        checkOpen();
        return wasNull;
    }

    @Override
    public long getLong(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (column.type() == SimpleType.BIGINT) {
            int slot = slot(column);
            return slot == NULL_SLOT ? 0 : ((LongVector) column.values()).get(slot);
        }
        return column.type().kind().isInteger() ? getInt(position) : whole(position, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    @Override
    public int getInt(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (column.values() instanceof IntVector ints && column.type().kind().isInteger()) {
            int slot = slot(column);
            return slot == NULL_SLOT ? 0 : ints.get(slot);
        }
        return (int) whole(position, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    @Override
    public short getShort(int position) throws SQLException {
        return (short) whole(position, Short.MIN_VALUE, Short.MAX_VALUE);
    }

    @Override
    public byte getByte(int position) throws SQLException {
        return (byte) whole(position, Byte.MIN_VALUE, Byte.MAX_VALUE);
    }

    @Override
    public double getDouble(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (column.values() instanceof DoubleVector doubles) {
            int slot = slot(column);
            return slot == NULL_SLOT ? 0 : doubles.get(slot);
        }
        Double number = convert(position, values::approximate);
        return number == null ? 0 : number;
    }

    @Override
    public float getFloat(int position) throws SQLException {
        Float number = convert(position, values::single);
        return number == null ? 0 : number;
    }

    @Override
    public boolean getBoolean(int position) throws SQLException {
        return Boolean.TRUE.equals(convert(position, values::truth));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (column.type() instanceof DecimalType decimal && column.values() instanceof LongVector unscaled) {
            int slot = slot(column);
            return slot == NULL_SLOT ? null : BigDecimal.valueOf(unscaled.get(slot), decimal.scale());
        }
        return convert(position, values::decimal);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int position, int scale) throws SQLException {
        SqlErrors.checkNotNegative(scale, "scale");
        BigDecimal number = getBigDecimal(position);
        return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public @Nullable String getString(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (!(column.type() instanceof StringType) || maxFieldSize > 0) {
            return convert(position, values::text);
        }
        int slot = slot(column);
        return slot == NULL_SLOT ? null : column.string(slot);
    }

    @Override
    public byte @Nullable [] getBytes(int position) throws SQLException {
        return convert(position, values::bytes);
    }

    @Override
    public @Nullable Date getDate(int position) throws SQLException {
        return getDate(position, null);
    }

    @Override
    public @Nullable Date getDate(int position, @Nullable Calendar calendar) throws SQLException {
        return convert(position, (value, type) -> values.date(value, type, calendar));
    }

    @Override
    public @Nullable Time getTime(int position) throws SQLException {
        return getTime(position, null);
    }

    @Override
    public @Nullable Time getTime(int position, @Nullable Calendar calendar) throws SQLException {
        return convert(position, (value, type) -> values.time(value, type, calendar));
    }

    @Override
    public @Nullable Timestamp getTimestamp(int position) throws SQLException {
        return getTimestamp(position, null);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int position, @Nullable Calendar calendar) throws SQLException {
        return convert(position, (value, type) -> values.timestamp(value, type, calendar));
    }

    @Override
    public @Nullable Object getObject(int position) throws SQLException {
        ColumnCursor column = column(position);
        return column.type() instanceof StringType || connection.presentation().showsAsJson(column.type())
                ? getString(position)
                : convert(position, values::standard);
    }

    @Override
    public <T> @Nullable T getObject(int position, @Nullable Class<T> wanted) throws SQLException {
        Class<T> given = SqlErrors.notNull(wanted, "class to read a value as");
        return given == Object.class
                ? given.cast(getObject(position))
                : convert(position, (value, type) -> values.as(value, type, given));
    }

    @Override
    public @Nullable Object getObject(int position, Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getObject(position);
    }

    @Override
    public @Nullable Array getArray(int position) throws SQLException {
        return getObject(position, Array.class);
    }

    @Override
    public @Nullable Blob getBlob(int position) throws SQLException {
        return getObject(position, Blob.class);
    }

    @Override
    public @Nullable Clob getClob(int position) throws SQLException {
        return getNClob(position);
    }

    @Override
    public @Nullable NClob getNClob(int position) throws SQLException {
        return getObject(position, NClob.class);
    }

    @Override
    public @Nullable String getNString(int position) throws SQLException {
        return getString(position);
    }

    @Override
    public @Nullable Reader getCharacterStream(int position) throws SQLException {
        return convert(position, (value, type) -> new StringReader(values.text(value, type)));
    }

    @Override
    public @Nullable Reader getNCharacterStream(int position) throws SQLException {
        return getCharacterStream(position);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int position) throws SQLException {
        return convert(position, (value, type) -> values.blob(value, type).getBinaryStream());
    }

    @Override
    public @Nullable InputStream getAsciiStream(int position) throws SQLException {
        return convert(position, (value, type) -> new ReadOnlyClob(values.text(value, type)).getAsciiStream());
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int position) throws SQLException {
        throw SqlErrors.unsupported("getUnicodeStream", "use getCharacterStream");
    }

    @Override
    public URL getURL(int position) throws SQLException {
        throw SqlErrors.unsupported("The type DATALINK", "use getString");
    }

    @Override
    public SQLXML getSQLXML(int position) throws SQLException {
        throw SqlErrors.unsupported("SQLXML", "use getString");
    }

    @Override
    public Ref getRef(int position) throws SQLException {
        throw SqlErrors.unsupported("The type REF");
    }

    @Override
    public RowId getRowId(int position) throws SQLException {
        throw SqlErrors.unsupported("The type ROWID");
    }

    private int slot(ColumnCursor column) throws SQLException {
        int slot = column.slot(cursor().row());
        wasNull = column.values().isNull(slot);
        return wasNull ? NULL_SLOT : slot;
    }

    private @Nullable Object scalar(ColumnCursor column) throws SQLException {
        int slot = slot(column);
        try {
            return slot == NULL_SLOT ? null : limited(column.values().getObject(slot));
        } catch (RuntimeException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Cuts text and binary values to the statement's limit, which counts bytes. A character stays whole or goes. */
    private @Nullable Object limited(@Nullable Object value) {
        if (maxFieldSize > 0 && value instanceof Bytes binary && binary.array().length > maxFieldSize) {
            return new Bytes(Arrays.copyOf(binary.array(), maxFieldSize));
        }
        if (maxFieldSize > 0 && value instanceof String text && text.length() > maxFieldSize / MAX_BYTES_PER_CHAR) {
            CharBuffer characters = CharBuffer.wrap(text);
            StandardCharsets.UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(maxFieldSize), true);
            return text.substring(0, characters.position());
        }
        return value;
    }

    private long whole(int position, long min, long max) throws SQLException {
        Long number = convert(position, (value, type) -> values.whole(value, type, min, max));
        return number == null ? 0 : number;
    }

    private <T> @Nullable T convert(int position, Conversion<T> conversion) throws SQLException {
        ColumnCursor column = column(position);
        Object value = scalar(column);
        try {
            return value == null ? null : conversion.apply(value, column.type());
        } catch (SkiffException e) {
            throw SqlErrors.of(
                    e.code(), "Column '" + columns().get(position - 1).label() + "': " + e.getMessage(), e);
        }
    }
}
