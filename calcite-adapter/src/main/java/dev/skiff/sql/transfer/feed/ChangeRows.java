package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.write.ChangelogProducer;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Turns events into the rows, as JSON objects, that have their effect on a primary-key table. */
final class ChangeRows {
    private final FeedDialect dialect;
    private final RowType columns;
    private final List<String> keys;
    private final List<String> sequence;
    private final boolean logsOldRows;
    private final Consumer<String> warnings;
    private final Map<String, Integer> positions = new ConcurrentHashMap<>();

    /** The kind is the code of a {@link RowKind}, or {@link ChangeFeed#TRUNCATE}. */
    record Row(int kind, ObjectNode values) {}

    /** The columns are those of the table that the feed fills. */
    ChangeRows(FeedDialect dialect, TableSchema table, RowType columns, Consumer<String> warnings) {
        this.dialect = dialect;
        this.columns = columns;
        this.warnings = warnings;
        keys = table.primaryKeys();
        sequence = table.options().list("sequence.field");
        logsOldRows = ChangelogProducer.of(table) == ChangelogProducer.INPUT;
    }

    List<Row> of(Event event) {
        return switch (event.operation()) {
            case INSERT -> List.of(new Row(RowKind.INSERT.code(), newRow(event)));
            case UPDATE -> update(event);
            case DELETE -> List.of(deletion(decode(image(event.before(), "old"), event)));
            case TRUNCATE ->
                List.of(new Row(ChangeFeed.TRUNCATE, filled(JsonNodeFactory.instance.objectNode(), columns)));
        };
    }

    private List<Row> update(Event event) {
        ObjectNode after = newRow(event);
        ObjectNode before = decode(event.before(), event);
        if (!keys.stream().allMatch(before::hasNonNull)) {
            return List.of(new Row(RowKind.UPDATE_AFTER.code(), after));
        } else if (!keys.stream().allMatch(key -> before.path(key).equals(after.path(key)))) {
            return List.of(deletion(before), new Row(RowKind.INSERT.code(), after));
        }
        Row updated = new Row(RowKind.UPDATE_AFTER.code(), after);
        return logsOldRows
                ? List.of(new Row(RowKind.UPDATE_BEFORE.code(), filled(before, columns)), updated)
                : List.of(updated);
    }

    /** PostgreSQL leaves out a large value that an update has not changed. It is in the old row if that is whole. */
    private ObjectNode newRow(Event event) {
        JsonNode after = image(event.after(), "new");
        ObjectNode whole = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> column : after.properties()) {
            JsonNode value = column.getValue();
            if (dialect.isPlaceholder(value) && position(column.getKey()) >= 0) {
                value = event.before().path(column.getKey());
                if (value.isMissingNode() || value.isNull() || isZero(value) || dialect.isPlaceholder(value)) {
                    throw new BadEvent(
                            column.getKey(),
                            "the event has only the placeholder for an unavailable value, __debezium_unavailable_value;"
                                    + " give the source table REPLICA IDENTITY FULL");
                }
            }
            whole.set(column.getKey(), value);
        }
        return decode(whole, event);
    }

    private Row deletion(ObjectNode old) {
        for (String key : keys) {
            if (!old.hasNonNull(key)) {
                throw new BadEvent(key, "the old row lacks this column of the table's primary key");
            }
        }
        for (String column : sequence) {
            if (!old.hasNonNull(column) || isZero(old.path(column))) {
                throw new BadEvent(
                        column,
                        "the old row lacks the table's 'sequence.field', so its delete would lose to the stored row;"
                                + " have the source send whole old rows, or reset that option");
            }
        }
        return new Row(RowKind.DELETE.code(), filled(old, columns));
    }

    private static JsonNode image(JsonNode row, String which) {
        if (!row.isObject()) {
            throw new BadEvent(null, "the event lacks its " + which + " row");
        }
        return row;
    }

    /** The values that the table has columns for, under its names. */
    private ObjectNode decode(JsonNode image, Event event) {
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> given : image.properties()) {
            int position = position(given.getKey());
            JsonNode value = given.getValue();
            if (position < 0 || value.isNull() || dialect.isPlaceholder(value)) {
                continue;
            }
            Field column = columns.field(position);
            try {
                JsonNode decoded = dialect.decode(value, event.declarations().path(given.getKey()), column.type());
                if (row.replace(column.name(), decoded) != null) {
                    throw new BadEvent(given.getKey(), "it occurs twice");
                }
            } catch (IllegalArgumentException e) {
                throw new BadEvent(
                        column.name(),
                        "cannot load " + ValueText.quoted(value.asText(), StringType.STRING, ZoneOffset.UTC) + ": "
                                + e.getMessage());
            }
        }
        return row;
    }

    private int position(String name) {
        return positions.computeIfAbsent(name, given -> {
            int position = ColumnMatch.find(columns, given);
            if (position < 0) {
                warnings.accept(
                        "The feed's column '" + given + "' is not among " + columns.names() + ", and is not loaded");
            }
            return position;
        });
    }

    /** Where it does not know an old value of a NOT NULL column, Debezium writes its type's zero. */
    private static boolean isZero(JsonNode value) {
        return value.isValueNode() && value.asText().matches("|0(\\.0*)?|0E-\\d+|1970-01-01([ T]00:00:00[.0]*Z?)?");
    }

    /** An old row may be only its key, but a data file needs a value in each NOT NULL column. */
    private static ObjectNode filled(ObjectNode row, RowType fields) {
        for (Field field : fields.fields()) {
            if (!field.nullable() && !row.hasNonNull(field.name())) {
                row.set(field.name(), zero(field.type()));
            }
        }
        return row;
    }

    private static JsonNode zero(DataType type) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        if (type instanceof RowType row) {
            return filled(json.objectNode(), row);
        } else if (type instanceof ArrayType array) {
            return json.arrayNode().addAll(Collections.nCopies(array.dimension(), json.numberNode(0)));
        } else if (type.kind().isNested()) {
            return json.objectNode();
        } else if (type.kind().isTemporal()) {
            return json.textNode(type.kind() == TypeKind.TIME ? "00:00:00" : "1970-01-01");
        }
        return type.kind() == TypeKind.STRING || FeedDialect.isBinary(type) ? json.textNode("") : json.numberNode(0);
    }
}
