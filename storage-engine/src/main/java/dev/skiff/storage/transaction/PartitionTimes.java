package dev.skiff.storage.transaction;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.NamedPartitions;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the time at which a partition starts from its values, as {@code partition.timestamp-*} say. */
final class PartitionTimes {
    static final String STRICT = "partition.timestamp-format.strict";
    private static final String FORMAT = "partition.timestamp-formatter";
    private static final String PATTERN = "partition.timestamp-pattern";

    private final RowType columns;
    private final @Nullable String pattern;
    private final DateTimeFormatter format;

    PartitionTimes(TableSchema schema) {
        TableOptions options = schema.options();
        columns = schema.partitionType();
        pattern = options.string(PATTERN).orElse(null);
        try {
            format = options.string(FORMAT)
                    .map(given -> DateTimeFormatter.ofPattern(given, Locale.ROOT))
                    .orElseGet(() -> new DateTimeFormatterBuilder()
                            .appendPattern("u-M-d[ H:m:s[")
                            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                            .toFormatter(Locale.ROOT)
                            .withResolverStyle(ResolverStyle.LENIENT));
        } catch (IllegalArgumentException e) {
            throw options.invalid(FORMAT, "a pattern of dates such as 'yyyyMMdd'");
        }
    }

    /** Refuses rows whose partitions name no time. As in Paimon, the table must have a format or pattern for that. */
    static void checkStrictly(TableSchema schema, Batch rows, TaskContext context) {
        if (schema.partitionKeys().isEmpty()
                || !(schema.options().has(FORMAT) || schema.options().has(PATTERN))) {
            return;
        }
        PartitionTimes times = new PartitionTimes(schema);
        for (BinaryRow partition : NamedPartitions.group(schema, rows, context).keySet()) {
            if (times.startOf(partition).isEmpty()) {
                throw new SkiffException(
                        ErrorCode.INVALID_DATETIME,
                        "The partition " + describe(schema, partition) + " is no time by '" + FORMAT + "' and '"
                                + PATTERN + "', and the table has '" + STRICT + "'");
            }
        }
    }

    /** As Paimon tells of an expired partition: {@code dt=2024-01-05, hr=09}. */
    static String describe(TableSchema schema, BinaryRow partition) {
        List<String> texts = texts(schema, partition);
        return IntStream.range(0, texts.size())
                .mapToObj(i -> schema.partitionKeys().get(i) + "=" + texts.get(i))
                .collect(Collectors.joining(", "));
    }

    static List<String> texts(TableSchema schema, BinaryRow partition) {
        return partition.values(schema.partitionType().types()).stream()
                .map(value -> value == null ? schema.defaultPartitionName() : PaimonText.internal(value))
                .toList();
    }

    /** None if a value is NULL, or the text is no time. */
    Optional<LocalDateTime> startOf(BinaryRow partition) {
        String text = pattern == null ? "$" + columns.field(0).name() : pattern;
        for (int i = 0; i < (pattern == null ? 1 : columns.size()); i++) {
            Object value = partition.value(i, columns.field(i).type());
            if (value == null) {
                return Optional.empty();
            }
            text = text.replace("$" + columns.field(i).name(), PaimonText.internal(value));
        }
        try {
            TemporalAccessor time = format.parseBest(text, LocalDateTime::from, LocalDate::from);
            return Optional.of(time instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) time);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
