package dev.skiff.sql.function.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.time.DateLayout;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.ConstantVector;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a call, by Spark's names, which match in any case. One that is not followed is refused. */
final class RecordOptions {
    private static final List<String> COMMON = List.of("mode", "dateFormat", "timestampFormat", "timestampNTZFormat");
    private static final List<String> CSV = List.of("sep", "delimiter", "nullValue");
    private static final Map<String, JsonReadFeature> JSON = new TreeMap<>(Map.of(
            "allowComments", JsonReadFeature.ALLOW_JAVA_COMMENTS,
            "allowNonNumericNumbers", JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
            "allowNumericLeadingZeros", JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
            "allowSingleQuotes", JsonReadFeature.ALLOW_SINGLE_QUOTES,
            "allowUnquotedControlChars", JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            "allowUnquotedFieldNames", JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES));

    private final Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, DateLayout> layouts = new HashMap<>();
    private final ZoneId zone;
    private @Nullable JsonFactory parsers;

    private RecordOptions(Row row, Map<?, ?> options, Collection<String> own) {
        zone = row.zone();
        List<String> known = Stream.concat(COMMON.stream(), own.stream()).toList();
        options.forEach((key, value) -> {
            if (known.stream().noneMatch(String.valueOf(key)::equalsIgnoreCase)) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The option '" + key + "' is not supported; the options here are " + String.join(", ", known));
            }
            if (value != null) {
                given.put((String) key, (String) value);
            }
        });
        choice("mode", "PERMISSIVE", "FAILFAST", false);
    }

    static RecordOptions ofJson(Row row, int argument) {
        return of(row, argument, JSON.keySet());
    }

    static RecordOptions ofCsv(Row row, int argument) {
        return of(row, argument, CSV);
    }

    private static RecordOptions of(Row row, int argument, Collection<String> own) {
        Map<?, ?> options =
                argument < row.count() && row.nullable(argument) instanceof Map<?, ?> pairs ? pairs : Map.of();
        return row.remember(options, () -> new RecordOptions(row, options, own));
    }

    /** Whether what does not fit is an error, rather than NULL. */
    boolean failsFast() {
        return choice("mode", "PERMISSIVE", "FAILFAST", false);
    }

    char separator() {
        String separator =
                given.getOrDefault("sep", given.getOrDefault("delimiter", ",")).replace("\\t", "\t");
        if (separator.length() != 1 || "\"\\\r\n".contains(separator)) {
            throw invalid("sep", "one character other than a quote, a backslash or a line break");
        }
        return separator.charAt(0);
    }

    String nullText() {
        return given.getOrDefault("nullValue", "");
    }

    JsonFactory parsers() {
        if (parsers == null) {
            JsonFactoryBuilder builder = new JsonFactoryBuilder();
            JSON.forEach((name, feature) -> builder.configure(
                    feature,
                    choice(
                            name,
                            "false",
                            "true",
                            feature == JsonReadFeature.ALLOW_SINGLE_QUOTES
                                    || feature == JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)));
            parsers = builder.build();
        }
        return parsers;
    }

    /** As TRY_CAST, but that a date or timestamp follows its option's pattern, if that is given. */
    @Nullable
    Object convert(String text, DataType type) {
        String pattern = TypeRules.isDateTime(type.kind()) ? pattern(type) : null;
        if (pattern == null) {
            return Casts.tryCast(ConstantVector.of(StringType.STRING, text, 1), type, zone)
                    .getObject(0);
        }
        try {
            return Temporals.convert(layout(pattern).parse(text, type.kind()), type, zone);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** A date or timestamp as text. */
    String format(Object value, DataType type) {
        String usual = switch (type.kind()) {
            case DATE -> "yyyy-MM-dd";
            case TIMESTAMP -> "yyyy-MM-dd'T'HH:mm:ss.SSS";
            default -> "yyyy-MM-dd'T'HH:mm:ss.SSSXXX";
        };
        return layout(Objects.requireNonNullElse(pattern(type), usual)).format(value, zone);
    }

    /** Skiff's plain TIMESTAMP is Spark's TIMESTAMP_NTZ, so either option can be meant for it. */
    private @Nullable String pattern(DataType type) {
        if (type.kind() == TypeKind.DATE) {
            return given.get("dateFormat");
        }
        String ntz = type.kind() == TypeKind.TIMESTAMP ? given.get("timestampNTZFormat") : null;
        return ntz == null ? given.get("timestampFormat") : ntz;
    }

    private DateLayout layout(String pattern) {
        return layouts.computeIfAbsent(pattern, DateLayout::ofJava);
    }

    private boolean choice(String option, String no, String yes, boolean absent) {
        String value = given.get(option);
        if (value != null && !value.equalsIgnoreCase(no) && !value.equalsIgnoreCase(yes)) {
            throw invalid(option, no + " or " + yes);
        }
        return value == null ? absent : value.equalsIgnoreCase(yes);
    }

    private static SkiffException invalid(String option, String allowed) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The option '" + option + "' must be " + allowed);
    }
}
