package dev.skiff.sql.function.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.nested.NestedKernels;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any value as JSON. Rows and maps are objects; what JSON has no kind for is a string with the value's {@link ValueText}. */
public final class JsonText {
    private JsonText() {}

    public static String of(@Nullable Object value, DataType type, ZoneId zone) {
        if (value == null) {
            return "null";
        }
        if (type instanceof ArrayType array) {
            return ((List<?>) value)
                    .stream()
                            .map(element -> of(element, array.element(), zone))
                            .collect(Collectors.joining(",", "[", "]"));
        }
        if (type.kind().isNested() && !type.equals(MixedInterval.TYPE)) {
            return object(value, type, zone);
        }
        String text = ValueText.of(value, type, zone);
        return type.kind() == TypeKind.VARIANT
                        || value instanceof Boolean
                        || (value instanceof Number number && Double.isFinite(number.doubleValue()))
                ? text
                : quoted(text);
    }

    /** An object of a function's arguments, which are keys and values in turn. */
    static String objectOf(Row row) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int i = 0; i < row.count(); i += 2) {
            members.add(key(NestedKernels.requireKey(row.nullable(i), row), row.type(i), row.zone())
                    + Objects.requireNonNullElse(argument(row, i + 1), "null"));
        }
        return members.toString();
    }

    static String arrayOf(Row row) {
        return IntStream.range(0, row.count())
                .mapToObj(i -> Objects.requireNonNullElse(argument(row, i), "null"))
                .collect(Collectors.joining(",", "[", "]"));
    }

    /** Null for SQL's NULL. */
    static @Nullable String argument(Row row, int position) {
        if (row.nullable(position) == null) {
            return null;
        }
        boolean json =
                row.type(position) instanceof RowType wrapper && wrapper.names().equals(List.of(JsonNesting.MARK));
        return json
                ? Objects.toString(row.list(position).get(0), null)
                : of(row.nullable(position), row.type(position), row.zone());
    }

    private static String object(Object value, DataType type, ZoneId zone) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        if (type instanceof RowType row) {
            for (int i = 0; i < row.size(); i++) {
                members.add(quoted(row.field(i).name()) + ":"
                        + of(((List<?>) value).get(i), row.field(i).type(), zone));
            }
        } else {
            List<DataType> types = ((RowType) ((ListType) type).entryType()).types();
            ((Map<?, ?>) value)
                    .forEach((key, item) -> members.add(key(key, types.get(0), zone) + of(item, types.get(1), zone)));
        }
        return members.toString();
    }

    private static String key(@Nullable Object key, DataType type, ZoneId zone) {
        return quoted(type.kind().isNested() ? of(key, type, zone) : ValueText.of(key, type, zone)) + ":";
    }

    private static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
