package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ParseAhead;
import dev.skiff.sql.transfer.json.JsonBlock;
import dev.skiff.sql.transfer.json.JsonBlocks;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds the columns of a feed's new rows, with the types that its messages declare or, where they do not, that its values have. */
public final class FeedColumns {
    private final FeedDialect dialect;
    private final SourceTables sources;

    private FeedColumns(FeedOptions options) {
        dialect = options.dialect(warning -> {});
        sources = new SourceTables(options.sourceTables());
    }

    /** What is no event is passed over, since the load reports it. A column that is NULL throughout waits for a later load. */
    public static RowType of(List<UserFile> files, FeedOptions feed, FileOptions options, TaskContext context) {
        FeedColumns finder = new FeedColumns(feed);
        Map<String, DataType> types = new LinkedHashMap<>();
        for (UserFile file : files) {
            context.tally().planFileBytes(file.size());
            try (ParseAhead<JsonBlock, Map<String, DataType>> blocks = new ParseAhead<>(
                    new JsonBlocks(file, options, 1, context), block -> finder.typesIn(block, file), context)) {
                for (Map<String, DataType> found = blocks.next(); found != null; found = blocks.next()) {
                    found.forEach((name, type) -> types.merge(name, type, FeedColumns::common));
                }
            }
        }
        return new RowType(types.entrySet().stream()
                .map(column -> new Field(column.getKey(), column.getValue()))
                .toList());
    }

    private Map<String, DataType> typesIn(JsonBlock block, UserFile file) {
        Map<String, DataType> types = new LinkedHashMap<>();
        block.forEachValue(
                (json, line, text) -> eventsOf(Messages.read(json)).stream()
                        .filter(event -> sources.takes(event, () -> file + ", line " + line))
                        .forEach(event -> addTypes(event, types)),
                fault -> {});
        return types;
    }

    private List<Event> eventsOf(JsonNode message) {
        try {
            return dialect.events(message);
        } catch (BadEvent e) {
            return List.of();
        }
    }

    private void addTypes(Event event, Map<String, DataType> types) {
        for (Map.Entry<String, JsonNode> column : event.after().properties()) {
            dialect.declaredType(event.declarations().path(column.getKey()))
                    .or(() -> typeOf(column.getValue()))
                    .ifPresent(type -> types.merge(column.getKey(), type, FeedColumns::common));
        }
    }

    /** A number with more digits than a DOUBLE keeps stays text. */
    private static Optional<DataType> typeOf(JsonNode value) {
        if (value.isIntegralNumber() && value.canConvertToLong()) {
            return Optional.of(SimpleType.BIGINT);
        } else if (value.isFloatingPointNumber()) {
            boolean fits = value.decimalValue().compareTo(BigDecimal.valueOf(value.doubleValue())) == 0;
            return Optional.of(fits ? SimpleType.DOUBLE : StringType.STRING);
        }
        return value.isNull()
                ? Optional.empty()
                : Optional.of(value.isBoolean() ? SimpleType.BOOLEAN : StringType.STRING);
    }

    private static DataType common(DataType first, DataType second) {
        return first.equals(second)
                ? first
                : Objects.requireNonNullElse(TypeRules.commonType(first, second), StringType.STRING);
    }
}
