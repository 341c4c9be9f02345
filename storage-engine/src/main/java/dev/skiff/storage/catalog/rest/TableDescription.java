package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import java.util.Map;
import java.util.Optional;

/**
 * What the server says of a table or branch.
 *
 * @param id tells it from other tables that have had its name
 * @param path empty for a kind of table that has no folder
 * @param isExternal whether the catalog only names a folder that is someone else's
 * @param schema with the table's time of creation, and without the ids of dropped fields, which the server does not tell
 */
record TableDescription(TableName name, String id, String path, boolean isExternal, TableSchema schema) {
    /** Throws {@link IllegalArgumentException} if it is no table's. */
    static TableDescription decode(TableName name, Json json) {
        Json schema = json.get("schema", Json.class);
        RowType columns = TypeJson.decodeFields(schema);
        Map<String, String> options = schema.strings("options");
        // Paimon notes these two in a table that it has loaded, and a server may pass them on.
        options.remove(Catalog.PATH);
        if (name.table().contains(TableName.BRANCH_MARK)) {
            options.remove("branch");
        }
        return new TableDescription(
                name,
                json.find("id", String.class).orElse(""),
                json.find("path", String.class).orElse(""),
                json.find("isExternal", Boolean.class).orElse(false),
                new TableSchema(
                        json.get("schemaId", Long.class),
                        columns,
                        highestId(columns),
                        schema.list("partitionKeys", String.class),
                        schema.list("primaryKeys", String.class),
                        new TableOptions(options),
                        schema.find("comment", String.class).orElse(null),
                        json.find("createdAt", Long.class).orElse(0L)));
    }

    /** A definition as the server takes it. */
    static Json encode(TableSchema schema) {
        return new Json()
                .put("fields", TypeJson.encodeFields(schema.rowType()))
                .put("partitionKeys", schema.partitionKeys())
                .put("primaryKeys", schema.primaryKeys())
                .put("options", Json.of(schema.options().asMap()))
                .put("comment", schema.comment());
    }

    /** A server that ignores case answers for another spelling too, which is not the table's exact name. */
    static Optional<TableDescription> fetch(RestClient client, TableName name) {
        if (name.database().isEmpty() || name.table().isEmpty()) {
            return Optional.empty();
        }
        return client.find(
                        RestClient.table(name),
                        json -> Optional.of(decode(name, json))
                                .filter(table -> !isRespelt(name.table(), json.find("name", String.class))
                                        && !isRespelt(name.database(), json.find("database", String.class))))
                .flatMap(found -> found);
    }

    Location location() {
        if (path.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, name + " is not a Paimon table: its catalog gives no path for it");
        }
        return Location.ofUri(path);
    }

    private static boolean isRespelt(String asked, Optional<String> given) {
        return given.filter(name -> name.equalsIgnoreCase(asked) && !name.equals(asked))
                .isPresent();
    }

    private static int highestId(DataType type) {
        if (type instanceof RowType row) {
            return row.fields().stream()
                    .mapToInt(field -> Math.max(field.id(), highestId(field.type())))
                    .max()
                    .orElse(-1);
        } else if (type instanceof MapType map) {
            return Math.max(highestId(map.key()), highestId(map.value()));
        } else if (type instanceof MultisetType multiset) {
            return highestId(multiset.element());
        }
        return type instanceof ArrayType array ? highestId(array.element()) : -1;
    }
}
