package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The options of a load or an export. One that is null is left to the file: it is found out, or reported as ambiguous.
 *
 * @param skipLines the lines before the header or, without one, before the data
 */
record FileOptions(
        @Nullable String format,
        @Nullable Character delimiter,
        @Nullable Boolean header,
        int skipLines,
        Charset encoding,
        @Nullable String nullString,
        @Nullable DateTimeFormatter dateFormat,
        @Nullable Character decimalSeparator,
        boolean allText,
        boolean spreadsheet,
        int maxRecordSize) {
    private static final List<String> NAMES = List.of(
            "format",
            "delimiter",
            "header",
            "skip-lines",
            "encoding",
            "null-string",
            "date-format",
            "decimal-separator",
            "all-text",
            "spreadsheet",
            "max-record-size");
    private static final long DEFAULT_MAX_RECORD_SIZE = 4 << 20;

    /** Names may have underscores for hyphens, as a function's arguments must. */
    static FileOptions parse(Map<String, String> given) {
        Map<String, String> values = new TreeMap<>();
        given.forEach((name, value) -> values.put(name.toLowerCase(Locale.ROOT).replace('_', '-'), value));
        for (String name : values.keySet()) {
            if (!NAMES.contains(name)) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no file option '" + name + "'; the options are " + String.join(", ", NAMES));
            }
        }
        TableOptions typed = new TableOptions(values);
        String delimiter = values.get("delimiter");
        String separator = values.get("decimal-separator");
        return new FileOptions(
                values.get("format"),
                delimiter == null
                        ? null
                        : character(
                                "delimiter",
                                delimiter.replaceFirst("^(\\\\t|tab)$", "\t"),
                                "[^\"\\r\\n]",
                                "one character"),
                values.containsKey("header") ? typed.flag("header", true) : null,
                Math.max(0, typed.integer("skip-lines", 0)),
                charset(values.getOrDefault("encoding", StandardCharsets.UTF_8.name())),
                values.get("null-string"),
                values.containsKey("date-format") ? datePattern(values.get("date-format")) : null,
                separator == null ? null : character("decimal-separator", separator, "[.,]", "a point or a comma"),
                typed.flag("all-text", false),
                typed.flag("spreadsheet", false),
                (int) Math.max(1, Math.min(typed.bytes("max-record-size", DEFAULT_MAX_RECORD_SIZE), 1 << 30)));
    }

    private static char character(String option, String value, String allowed, String description) {
        if (value.length() != 1 || !value.matches(allowed)) {
            throw invalid(option, value, description);
        }
        return value.charAt(0);
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw invalid("encoding", name, "a character set such as UTF-8, UTF-16, windows-1252 or GBK");
        }
    }

    private static DateTimeFormatter datePattern(String pattern) {
        try {
            // A strict parser takes yyyy only together with an era.
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .parseLenient()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw invalid("date-format", pattern, "a pattern such as dd/MM/yyyy");
        }
    }

    private static SkiffException invalid(String option, String value, String wanted) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT, "The option '" + option + "' must be " + wanted + ", not '" + value + "'");
    }
}
