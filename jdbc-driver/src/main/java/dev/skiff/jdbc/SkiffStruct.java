package dev.skiff.jdbc;

import dev.skiff.storage.type.RowType;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A ROW value, which outlives its result set. The fields are the engine's scalars. */
record SkiffStruct(RowType type, List<?> fields, JavaValues values) implements Struct {
    @Override
    public String getSQLTypeName() {
        return type.toString();
    }

    @Override
    public Object[] getAttributes() {
        return IntStream.range(0, type.size()).mapToObj(this::attribute).toArray();
    }

    @Override
    public Object[] getAttributes(Map<String, Class<?>> typeMap) throws SQLException {
        SqlErrors.checkNoTypeMap(typeMap);
        return getAttributes();
    }

    Map<String, @Nullable Object> byName() {
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        IntStream.range(0, type.size()).forEach(i -> named.put(type.field(i).name(), attribute(i)));
        return named;
    }

    @Override
    public String toString() {
        return values.text(fields, type);
    }

    private @Nullable Object attribute(int index) {
        return values.standard(fields.get(index), type.field(index).type());
    }
}
