package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** An ARRAY value, which outlives its result set. The elements are the engine's scalars. */
final class SkiffArray extends Freeable<List<?>> implements Array {
    private final ArrayType type;
    private final JavaValues values;

    SkiffArray(ArrayType type, List<?> elements, JavaValues values) {
        super(elements);
        this.type = type;
        this.values = values;
    }

    ArrayType type() {
        return type;
    }

    @Override
    public String getBaseTypeName() throws SQLException {
        content();
        return JdbcType.of(type.element()).name();
    }

    @Override
    public int getBaseType() throws SQLException {
        content();
        return JdbcType.of(type.element()).code();
    }

    @Override
    public Object[] getArray() throws SQLException {
        List<?> elements = content();
        Object[] array = (Object[])
                java.lang.reflect.Array.newInstance(JdbcType.of(type.element()).javaClass(), elements.size());
        for (int i = 0; i < array.length; i++) {
            array[i] = values.standard(elements.get(i), type.element());
        }
        return array;
    }

    @Override
    public Object getArray(Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return new SkiffArray(type, part(index, count), values).getArray();
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, content().size());
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        List<?> part = part(index, count);
        List<Long> positions =
                LongStream.range(index, index + part.size()).boxed().toList();
        return SkiffResultSet.of(
                values.connection(),
                List.of(
                        new ResultColumn("INDEX", SimpleType.BIGINT, false, null),
                        new ResultColumn("VALUE", type.element(), true, null)),
                Batch.of(Vector.ofList(SimpleType.BIGINT, positions), Vector.ofList(type.element(), part)));
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getResultSet(index, count);
    }

    @Override
    String text(List<?> elements) {
        return values.text(elements, type);
    }

    private List<?> part(long index, int count) throws SQLException {
        Span span = Span.of(index, count, content().size());
        return content().subList(span.from(), span.to());
    }
}
