package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The text of a value as another engine writes it, where that is not its {@link ValueText}. */
public enum EngineText {
    SPARK("null", ", ", " -> ", "{}"),
    FLINK("NULL", ", ", "=", "()"),
    SPARK_JSON("null", ",", ":", "{}");

    private static final DateTimeFormatter JSON_TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS[XXX]", Locale.ROOT);

    private final String nothing;
    private final String comma;
    private final String afterKey;
    private final String rowBrackets;

    EngineText(String nothing, String comma, String afterKey, String rowBrackets) {
        this.nothing = nothing;
        this.comma = comma;
        this.afterKey = afterKey;
        this.rowBrackets = rowBrackets;
    }

    /** Intervals are refused: an engine's text of one depends on fields that Skiff's types do not keep. */
    public BoundFunction bind(Binding call) {
        if (call.type(0).find(this::lacksText).isPresent()) {
            throw call.mismatch();
        }
        return call.count() > 1
                ? new EngineParts(this).bind(call)
                : call.eachRow(row -> of(row.value(0), row.type(0), row.zone()));
    }

    private boolean lacksText(DataType type) {
        return type.kind().isInterval()
                || type.kind() == TypeKind.BLOB
                || (this == SPARK_JSON
                        && type instanceof MapType map
                        && !hasPlainText(map.key().kind()));
    }

    /** Spark writes other keys in its internal form. */
    private static boolean hasPlainText(TypeKind key) {
        return key == TypeKind.STRING || key == TypeKind.BOOLEAN || key == TypeKind.NULL || key.isNumeric();
    }

    String of(@Nullable Object value, DataType type, ZoneId zone) {
        if (value == null) {
            return nothing;
        }
        if (type.kind().isNested()) {
            return nested(value, type, zone);
        }
        String text = scalar(value, type, zone);
        boolean bare = this != SPARK_JSON
                || type.kind() == TypeKind.VARIANT
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()));
        return bare ? text : quoted(text, zone);
    }

    private String scalar(Object value, DataType type, ZoneId zone) {
        return switch (type.kind()) {
            case FLOAT, DOUBLE -> value.toString();
            case DECIMAL -> this == SPARK_JSON ? value.toString() : ValueText.of(value, type, zone);
            case BOOLEAN -> this == FLINK ? value.toString().toUpperCase(Locale.ROOT) : value.toString();
            case BINARY ->
                this == SPARK_JSON
                        ? Base64.getEncoder().encodeToString(((Bytes) value).array())
                        : new String(((Bytes) value).array(), StandardCharsets.UTF_8);
            case TIME, TIMESTAMP -> moment((TemporalAccessor) value, type, zone);
            case TIMESTAMP_LTZ ->
                this == SPARK_JSON
                        ? JSON_TIMESTAMP.format(((Instant) value).atZone(zone))
                        : moment(LocalDateTime.ofInstant((Instant) value, zone), type, zone);
            default -> ValueText.of(value, type, zone);
        };
    }

    private String moment(TemporalAccessor value, DataType type, ZoneId zone) {
        if (this == SPARK_JSON && value instanceof LocalDateTime) {
            return JSON_TIMESTAMP.format(value);
        }
        String text = ValueText.of(value, value instanceof LocalDateTime ? TypeRules.TIMESTAMP : type, zone);
        int point = text.indexOf('.');
        int missing = TypeRules.precision(type) - (point < 0 ? 0 : text.length() - point - 1);
        return this == FLINK && missing > 0 ? text + (point < 0 ? "." : "") + "0".repeat(missing) : text;
    }

    private String nested(Object value, DataType type, ZoneId zone) {
        if (value instanceof Map<?, ?> pairs) {
            List<DataType> types = ((RowType) ((ListType) type).entryType()).types();
            StringJoiner text = joiner("{}");
            pairs.forEach((key, item) -> {
                String name = of(key, types.get(0), zone);
                text.add((this == SPARK_JSON && !name.startsWith("\"") ? quoted(name, zone) : name)
                        + afterKey
                        + of(item, types.get(1), zone));
            });
            return text.toString();
        }
        List<?> items = (List<?>) value;
        if (!(type instanceof RowType row)) {
            StringJoiner text = joiner("[]");
            items.forEach(item -> text.add(of(item, ((ArrayType) type).element(), zone)));
            return text.toString();
        }
        StringJoiner text = joiner(rowBrackets);
        for (int i = 0; i < items.size(); i++) {
            String field = of(items.get(i), row.field(i).type(), zone);
            if (this != SPARK_JSON) {
                text.add(field);
            } else if (items.get(i) != null) {
                text.add(quoted(row.field(i).name(), zone) + afterKey + field);
            }
        }
        return text.toString();
    }

    private StringJoiner joiner(String brackets) {
        return new StringJoiner(comma, brackets.substring(0, 1), brackets.substring(1));
    }

    private static String quoted(String text, ZoneId zone) {
        return JsonText.of(text, StringType.STRING, zone);
    }
}
