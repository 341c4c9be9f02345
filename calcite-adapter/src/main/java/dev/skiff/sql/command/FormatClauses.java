package dev.skiff.sql.command;

import dev.skiff.sql.parser.FileFormatClause;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.export.ExportFormat;
import dev.skiff.sql.transfer.export.TimePatterns;
import dev.skiff.sql.transfer.feed.FeedOptions;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the FILE_FORMAT of a COPY INTO into the options of COPY, with Paimon's defaults. An option that Paimon lacks is
 * passed on under its own name, so those of COPY work here too, and any other is refused by name.
 */
public final class FormatClauses {
    private static final List<String> FILE_TYPES = List.of("CSV", "JSON", "PARQUET");

    private static final List<String> FEED_TYPES =
            Stream.of(FeedOptions.Tool.values()).map(Enum::name).toList();

    private final String type;
    private final Map<String, List<String>> rest;
    private final Map<String, Object> options = new LinkedHashMap<>();

    public FormatClauses(FileFormatClause clause) {
        type = clause.type();
        rest = new LinkedHashMap<>(clause.options());
    }

    public ExportFormat forExport(UserFile folder) {
        checkType(FILE_TYPES);
        TimePatterns times = TimePatterns.NONE;
        switch (type) {
            case "CSV" -> {
                takeCsvMarks();
                options.put("header", take("HEADER").orElse("false"));
            }
            case "JSON" ->
                times = new TimePatterns(
                        pattern("DATE_FORMAT", LocalDate.EPOCH),
                        pattern("TIMESTAMP_FORMAT", Instant.EPOCH.atZone(ZoneOffset.UTC)));
            default -> options.put("compression", take("COMPRESSION").orElse("snappy"));
        }
        return ExportFormat.of(folder, withTheRest(type), times);
    }

    /** Takes the options that are about a change feed, if the type is one. */
    public Optional<FeedOptions> takeFeed() {
        if (!FEED_TYPES.contains(type)) {
            return Optional.empty();
        }
        FeedOptions.Tool tool = FeedOptions.Tool.valueOf(type);
        boolean isDebezium = tool == FeedOptions.Tool.DEBEZIUM_JSON;
        return Optional.of(new FeedOptions(
                tool,
                Objects.requireNonNullElse(rest.remove("SOURCE_TABLE"), List.of()),
                choice("CHECK_ORDER", "TRUE", "FALSE").map(Boolean::valueOf).orElse(true),
                isDebezium
                        ? choice("TIME_UNIT", "MILLIS", "MICROS", "NANOS")
                                .map(ChronoUnit::valueOf)
                                .orElse(null)
                        : null,
                isDebezium
                        ? choice("DECIMAL_HANDLING", "PRECISE", "STRING")
                                .map("STRING"::equals)
                                .orElse(null)
                        : null));
    }

    /** @param addsColumns whether the files' new columns are wanted, for which a header has to name them */
    public FileOptions forLoad(boolean addsColumns) {
        checkType(Stream.concat(FILE_TYPES.stream(), FEED_TYPES.stream()).toList());
        if (type.equals("CSV")) {
            takeCsvMarks();
            takeHeader(addsColumns);
        } else {
            options.put("ignore-extra-columns", true);
        }
        // A Parquet file names its codec itself, and the JSON reader needs no word of where a value ends.
        if (type.equals("PARQUET")) {
            take("COMPRESSION");
        } else {
            takeNulls();
            take("COMPRESSION")
                    .filter(codec -> !codec.matches("(?i)auto|none"))
                    .ifPresent(codec -> options.put("compression", codec));
        }
        if (type.endsWith("JSON")) {
            choice("MULTI_LINE", "TRUE", "FALSE");
        }
        return FileOptions.parse(withTheRest(type.endsWith("JSON") ? "JSON" : type), FileOption.Use.LOAD);
    }

    /** Paimon's CSV goes by position. HEADER = TRUE is COPY's, and goes by name. */
    private void takeHeader(boolean addsColumns) {
        Optional<String> skipped = choice("SKIP_HEADER", "0", "1");
        if (skipped.isPresent() && rest.containsKey("HEADER")) {
            throw refusal("HEADER", "matches columns by name, and SKIP_HEADER by position; leave one of them out");
        }
        boolean skips = skipped.equals(Optional.of("1"));
        options.put("header", take("HEADER").orElse(String.valueOf(skips)));
        options.put("by-position", skips && !addsColumns);
    }

    private void takeNulls() {
        List<String> nulls = Objects.requireNonNullElse(rest.remove("NULL_IF"), List.of());
        if (!nulls.isEmpty()) {
            options.put("null-string", nulls);
        }
        if (choice("EMPTY_FIELD_AS_NULL", "TRUE", "FALSE").map(Boolean::valueOf).orElse(false) || nulls.contains("")) {
            options.put("empty-as-null", true);
        }
    }

    private Optional<String> choice(String option, String... words) {
        return take(option).map(given -> {
            String word = given.toUpperCase(Locale.ROOT);
            if (!List.of(words).contains(word)) {
                throw refusal(option, "must be " + String.join(" or ", words) + ", not " + given);
            }
            return word;
        });
    }

    private void checkType(List<String> known) {
        if (!known.contains(type)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The FILE_FORMAT cannot have the TYPE " + type + "; the types here are "
                            + String.join(", ", known));
        }
    }

    private void takeCsvMarks() {
        options.put(
                "delimiter", take("FIELD_DELIMITER").or(() -> take("DELIMITER")).orElse(","));
        options.put("escape", take("ESCAPE").orElse("\\"));
    }

    private @Nullable DateTimeFormatter pattern(String option, TemporalAccessor sample) {
        return take(option)
                .map(text -> TimePatterns.parse(option, text, sample))
                .orElse(null);
    }

    private Optional<String> take(String option) {
        List<String> values = rest.remove(option);
        if (values != null && values.size() > 1) {
            throw refusal(option, "takes one value, not a list");
        }
        return Optional.ofNullable(values).map(one -> one.get(0));
    }

    private Map<String, Object> withTheRest(String format) {
        options.put("format", format.toLowerCase(Locale.ROOT));
        for (String option : List.copyOf(rest.keySet())) {
            String key = option.toLowerCase(Locale.ROOT).replace('_', '-');
            if (options.containsKey(key)
                    || Stream.of(FileOption.values())
                            .noneMatch(known -> known.name().equals(option))) {
                throw refusal(option, "is not supported with the TYPE " + type + " in this direction");
            }
            options.put(key, take(option).orElseThrow());
        }
        return options;
    }

    private static SkiffException refusal(String option, String problem) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The FILE_FORMAT option " + option + " " + problem);
    }
}
