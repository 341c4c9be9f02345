package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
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
final class SkiffResultSet extends ForwardResultSet {
    private static final int NULL_SLOT = -1;

    private final SkiffConnection connection;
    private final @Nullable SkiffStatement statement;
    private final JavaValues values;
    private final int maxFieldSize;
    private boolean wasNull;

    /** A getter's conversion of a value that is not NULL. */
    private interface Conversion<T> {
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
        return new SkiffResultSet(
                connection, null, columns, new RowCursor(BatchReader.of(List.of(rows)), new Cancellation()));
    }

    @Override
    public void close() throws SQLException {
        connection.openCursors().remove(cursor());
        cursor().close();
        if (statement != null) {
            statement.resultClosed(this);
        }
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type == ArrowExport.class || super.isWrapperFor(type);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type == ArrowExport.class ? type.cast(new ResultAsArrow(this)) : super.unwrap(type);
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        cursor().checkOpen();
        return statement;
    }

    /** Rows are made while the statement's work goes on, so the two share their warnings. */
    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        cursor().checkOpen();
        return statement == null ? null : statement.getWarnings();
    }

    @Override
    public void clearWarnings() throws SQLException {
        cursor().checkOpen();
        if (statement != null) {
            statement.clearWarnings();
        }
    }

    @Override
    public boolean wasNull() throws SQLException {
        cursor().checkOpen();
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
        BigDecimal number = getBigDecimal(position);
        return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public @Nullable String getString(int position) throws SQLException {
        ColumnCursor column = column(position);
        if (!(column.type() instanceof StringType)) {
            return convert(position, values::text);
        }
        int slot = slot(column);
        if (slot == NULL_SLOT) {
            return null;
        }
        String text = column.string(slot);
        return maxFieldSize > 0 && text.length() > maxFieldSize ? text.substring(0, maxFieldSize) : text;
    }

    @Override
    public byte @Nullable [] getBytes(int position) throws SQLException {
        byte[] bytes = convert(position, values::bytes);
        return bytes != null && maxFieldSize > 0 && bytes.length > maxFieldSize
                ? Arrays.copyOf(bytes, maxFieldSize)
                : bytes;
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
        return switch (column.type().kind()) {
            case STRING -> getString(position);
            case BINARY -> getBytes(position);
            default -> values.standard(scalar(column), column.type());
        };
    }

    @Override
    public <T> @Nullable T getObject(int position, @Nullable Class<T> wanted) throws SQLException {
        if (wanted == null) {
            throw SqlErrors.invalidArgument("The class to read a value as is null");
        }
        return convert(position, (value, type) -> values.as(value, type, wanted));
    }

    @Override
    public @Nullable Object getObject(int position, Map<String, Class<?>> typeMap) throws SQLException {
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
        return convert(position, (value, type) -> new ByteArrayInputStream(values.bytes(value, type)));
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
            return slot == NULL_SLOT ? null : column.values().getObject(slot);
        } catch (RuntimeException e) {
            throw SqlErrors.translate(e);
        }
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
