package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.schema.rules.ColumnOptions;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One ALTER TABLE as the protocol's list of changes, worked out from the two schemas, whose fields are matched by id. The
 * server applies the list by names to whatever schema is current then, and checks it by Paimon's rules.
 */
final class RestAlteration {
    private final RestClient client;
    private final String path;
    private final SchemaStore schemas;
    private final List<Json> changes = new ArrayList<>();

    RestAlteration(RestClient client, String path, SchemaStore schemas) {
        this.client = client;
        this.path = path;
        this.schemas = schemas;
    }

    /** As {@link History#alter}. */
    boolean run(TableSchema previous, TableSchema next) {
        if (schemas.latest().id() != previous.id() || revivesColumn(previous, next)) {
            return false;
        }
        RowType columns = previous.rowType();
        if (next.hasPrimaryKey() && !previous.hasPrimaryKey()) {
            // The server makes the key's columns NOT NULL itself, and refuses to be told to.
            change("setOption").put("key", "primary-key").put("value", String.join(",", next.primaryKeys()));
            columns = new RowType(columns.fields().stream()
                    .map(column -> next.primaryKeys().contains(column.name()) ? column.withNullable(false) : column)
                    .toList());
        }
        compareFields(List.of(), columns, next.rowType());
        if (!Objects.equals(previous.comment(), next.comment())) {
            change("updateComment").put("comment", next.comment());
        }
        // The server follows a renamed column into the options that name it, and refuses to have those set.
        Map<String, String> before = previous.options().asMap();
        Map<String, String> renamed = ColumnOptions.mapNames(before, (key, name) -> newName(name, previous, next));
        compareOptions(renamed, next.options().asMap(), key -> true);
        send();
        if (!renamed.equals(before)) {
            // It knows fewer such options than Skiff does.
            compareOptions(
                    schemas.latest().options().asMap(),
                    next.options().asMap(),
                    key -> !Objects.equals(before.get(key), renamed.get(key)));
            send();
        }
        return true;
    }

    private void send() {
        if (!changes.isEmpty()) {
            client.post(path, new Json().put("changes", List.copyOf(changes)));
            changes.clear();
        }
    }

    /** A column that is added again gets a new id, and so not its old values. */
    private static boolean revivesColumn(TableSchema previous, TableSchema next) {
        return next.rowType().fields().stream()
                .anyMatch(column -> column.id() <= previous.highestFieldId()
                        && previous.rowType().indexOfId(column.id()) < 0);
    }

    private static String newName(String name, TableSchema previous, TableSchema next) {
        int old = previous.rowType().indexOf(name);
        int now = old < 0
                ? -1
                : next.rowType().indexOfId(previous.rowType().field(old).id());
        return now < 0 ? name : next.rowType().field(now).name();
    }

    private void compareOptions(Map<String, String> old, Map<String, String> now, Predicate<String> counts) {
        old.keySet().stream()
                .filter(key -> counts.test(key) && !now.containsKey(key))
                .forEach(key -> change("removeOption").put("key", key));
        now.forEach((key, value) -> {
            if (counts.test(key) && !value.equals(old.get(key))) {
                change("setOption").put("key", key).put("value", value);
            }
        });
    }

    private void compareFields(List<String> parent, RowType old, RowType now) {
        List<Integer> order = new ArrayList<>();
        for (Field field : old.fields()) {
            if (now.indexOfId(field.id()) < 0) {
                change("dropColumn", below(parent, field.name()));
            } else {
                order.add(field.id());
            }
        }
        Map<String, String> newNames = new LinkedHashMap<>();
        for (int id : order) {
            Field was = old.field(old.indexOfId(id));
            Field field = now.field(now.indexOfId(id));
            compareField(below(parent, was.name()), was, field);
            if (!was.name().equals(field.name())) {
                newNames.put(was.name(), field.name());
            }
        }
        rename(parent, newNames);
        for (int i = 0; i < now.size(); i++) {
            Field field = now.field(i);
            Json move = new Json()
                    .put("fieldName", field.name())
                    .put("referenceFieldName", i == 0 ? null : now.field(i - 1).name())
                    .put("type", i == 0 ? "FIRST" : "AFTER");
            int at = order.indexOf(field.id());
            if (at < 0) {
                add(below(parent, field.name()), field, move);
            } else if (at != i) {
                if (!parent.isEmpty()) {
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            "Cannot move the fields of " + String.join(".", parent)
                                    + ": a REST catalog moves only columns");
                }
                change("updateColumnPosition").put("move", move);
            }
            order.remove(Integer.valueOf(field.id()));
            order.add(i, field.id());
        }
    }

    /** Each once its new name is free. */
    private void rename(List<String> parent, Map<String, String> newNames) {
        while (!newNames.isEmpty()) {
            String old = newNames.keySet().stream()
                    .filter(name -> !newNames.containsKey(newNames.get(name)))
                    .findFirst()
                    .orElseThrow(() -> new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            "A REST catalog cannot swap the names " + newNames.keySet() + " in one statement"));
            change("renameColumn", below(parent, old)).put("newName", newNames.remove(old));
        }
    }

    private void add(List<String> names, Field field, Json move) {
        change("addColumn", names)
                .put("dataType", TypeJson.encode(field.type(), field.nullable()))
                .put("comment", field.comment())
                .put("move", move);
        if (field.defaultValue() != null) {
            change("updateColumnDefaultValue", names).put("newDefaultValue", field.defaultValue());
        }
    }

    private void compareField(List<String> names, Field old, Field now) {
        compareTypes(names, old.type(), old.nullable(), now.type(), now.nullable());
        if (!Objects.equals(old.comment(), now.comment())) {
            change("updateColumnComment", names).put("newComment", now.comment());
        }
        if (!Objects.equals(old.defaultValue(), now.defaultValue())) {
            change("updateColumnDefaultValue", names).put("newDefaultValue", now.defaultValue());
        }
    }

    private void compareTypes(List<String> names, DataType old, boolean wasNullable, DataType now, boolean nullable) {
        if (old instanceof RowType from && now instanceof RowType to) {
            compareFields(names, from, to);
        } else if (old instanceof ArrayType from && now instanceof ArrayType to) {
            compareTypes(
                    below(names, "element"),
                    from.element(),
                    from.elementNullable(),
                    to.element(),
                    to.elementNullable());
        } else if (old instanceof MapType from
                && now instanceof MapType to
                && from.key().equals(to.key())
                && from.keyNullable() == to.keyNullable()) {
            compareTypes(below(names, "value"), from.value(), from.valueNullable(), to.value(), to.valueNullable());
        } else if (!old.equals(now)) {
            change("updateColumnType", names)
                    .put("newDataType", TypeJson.encode(now, wasNullable))
                    .put("keepNullability", true);
        }
        if (wasNullable != nullable) {
            change("updateColumnNullability", names).put("newNullability", nullable);
        }
    }

    private Json change(String action, List<String> names) {
        return change(action).put("fieldNames", names);
    }

    private Json change(String action) {
        Json change = new Json().put("action", action);
        changes.add(change);
        return change;
    }

    private static List<String> below(List<String> parent, String name) {
        return Stream.concat(parent.stream(), Stream.of(name)).toList();
    }
}
