package dev.skiff.sql.command;

import dev.skiff.sql.parser.FileFormatClause;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.export.ExportFormat;
import dev.skiff.sql.transfer.export.TimePatterns;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the FILE_FORMAT of a COPY INTO into the options of COPY, with Paimon's defaults. An option that Paimon lacks is
 * passed on under its own name, so those of COPY work here too, and any other is refused by name.
 */
public final class FormatClauses {
    private static final List<String> FILE_TYPES = List.of("CSV", "JSON", "PARQUET");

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
