package dev.skiff.sql.transfer.export;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Java patterns for the dates and the timestamps of a JSON export, at any depth of a value. Without one, they are ISO's. */
public record TimePatterns(
        @Nullable DateTimeFormatter dates, @Nullable DateTimeFormatter timestamps) {
    public static final TimePatterns NONE = new TimePatterns(null, null);

    /** The pattern is tried on a value, so that one which asks a date for its hour fails before any row is read. */
    public static DateTimeFormatter parse(String option, String pattern, TemporalAccessor sample) {
        try {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
            formatter.formatTo(sample, new StringBuilder());
            return formatter;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option " + option + " cannot be '" + pattern + "': " + e.getMessage(),
                    e);
        }
    }

    /** The type of what {@link #apply} gives. */
    DataType typeOf(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> field.withType(typeOf(field.type())))
                    .toList());
        } else if (type instanceof ArrayType array) {
            return array.withElement(typeOf(array.element()));
        } else if (type instanceof MapType map) {
            return new MapType(map.key(), typeOf(map.value()));
        }
        boolean hasPattern =
                type.kind() == TypeKind.DATE ? dates != null : type.kind().isTimestamp() && timestamps != null;
        return hasPattern ? StringType.STRING : type;
    }

    /** The value with text for each date and timestamp that has a pattern. */
    @Nullable
    Object apply(@Nullable Object value, ZoneId zone) {
        if (dates == null && timestamps == null) {
            return value;
        } else if (value instanceof List<?> parts) {
            return parts.stream().map(part -> apply(part, zone)).toList();
        } else if (value instanceof Map<?, ?> pairs) {
            Map<@Nullable Object, @Nullable Object> applied = new LinkedHashMap<>();
            pairs.forEach((key, item) -> applied.put(key, apply(item, zone)));
            return applied;
        } else if (dates != null && value instanceof LocalDate date) {
            return dates.format(date);
        } else if (timestamps != null && value instanceof LocalDateTime clock) {
            return timestamps.format(clock.atZone(zone.getRules().getOffset(clock)));
        }
        return timestamps != null && value instanceof Instant instant ? timestamps.format(instant.atZone(zone)) : value;
    }
}
