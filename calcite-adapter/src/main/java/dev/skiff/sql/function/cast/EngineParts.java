package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.number.EngineDecimals;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prepares the parts of a nested value, so that Skiff's cast of it gives what an engine's does. */
record EngineParts(EngineText text) {
    /** The second argument has the type that the cast is to. */
    BoundFunction bind(Binding call) {
        return call.returns(typeOf(call.type(0), call.type(1)))
                .seesNulls()
                .eachRow(row -> prepare(row.nullable(0), row.type(0), row.type(1), row.zone()));
    }

    private static DataType typeOf(DataType from, DataType to) {
        if (from instanceof ArrayType array && to instanceof ArrayType target) {
            return new ArrayType(typeOf(array.element(), target.element()));
        }
        if (from instanceof MapType map && to instanceof MapType target) {
            return new MapType(typeOf(map.key(), target.key()), typeOf(map.value(), target.value()));
        }
        if (from instanceof RowType row && to instanceof RowType target && row.size() == target.size()) {
            return new RowType(IntStream.range(0, row.size())
                    .mapToObj(i -> new Field(
                            row.field(i).name(),
                            typeOf(row.field(i).type(), target.field(i).type())))
                    .toList());
        }
        return becomesText(from, to) ? StringType.STRING : from;
    }

    private @Nullable Object prepare(@Nullable Object value, DataType from, DataType to, ZoneId zone) {
        if (value == null) {
            return null;
        }
        if (from instanceof ArrayType array && to instanceof ArrayType target) {
            return ((List<?>) value)
                    .stream()
                            .map(item -> prepare(item, array.element(), target.element(), zone))
                            .toList();
        }
        if (from instanceof MapType map && to instanceof MapType target) {
            Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, item) -> pairs.put(
                            prepare(key, map.key(), target.key(), zone),
                            prepare(item, map.value(), target.value(), zone)));
            return pairs;
        }
        if (from instanceof RowType row && to instanceof RowType target && row.size() == target.size()) {
            return IntStream.range(0, row.size())
                    .mapToObj(i -> prepare(
                            ((List<?>) value).get(i),
                            row.field(i).type(),
                            target.field(i).type(),
                            zone))
                    .toList();
        }
        if (becomesText(from, to)) {
            return text.of(value, from, zone);
        }
        return to.kind().isInteger() ? EngineDecimals.withoutFraction(value) : value;
    }

    private static boolean becomesText(DataType from, DataType to) {
        return to.kind() == TypeKind.STRING && from.kind() != TypeKind.STRING && from.kind() != TypeKind.VARIANT;
    }
}
