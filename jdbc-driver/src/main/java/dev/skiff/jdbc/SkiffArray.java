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
record SkiffArray(ArrayType type, List<?> elements, JavaValues values) implements Array {
    @Override
    public String getBaseTypeName() {
        return JdbcType.of(type.element()).name();
    }

    @Override
    public int getBaseType() {
        return JdbcType.of(type.element()).code();
    }

    @Override
    public Object[] getArray() {
        Object[] array = (Object[])
                java.lang.reflect.Array.newInstance(JdbcType.of(type.element()).javaClass(), elements.size());
        for (int i = 0; i < array.length; i++) {
            array[i] = values.standard(elements.get(i), type.element());
        }
        return array;
    }

    @Override
    public Object getArray(Map<String, Class<?>> typeMap) {
        return getArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return new SkiffArray(type, part(index, count), values).getArray();
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> typeMap) throws SQLException {
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, elements.size());
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> typeMap) throws SQLException {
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
        return getResultSet(index, count);
    }

    @Override
    public void free() {
        // Only heap is held.
    }

    @Override
    public String toString() {
        return values.text(elements, type);
    }

    private List<?> part(long index, int count) throws SQLException {
        Span span = Span.of(index, count, elements.size());
        return elements.subList(span.from(), span.to());
    }
}
