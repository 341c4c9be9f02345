package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;

/** The content of a schema file. */
final class SchemaJson {
    private static final int VERSION = 3;

    private SchemaJson() {}

    static byte[] encode(TableSchema schema) {
        return new Json()
                .put("version", VERSION)
                .put("id", schema.id())
                .put("fields", TypeJson.encodeFields(schema.rowType()))
                .put("highestFieldId", schema.highestFieldId())
                .put("partitionKeys", schema.partitionKeys())
                .put("primaryKeys", schema.primaryKeys())
                .put("options", Json.of(schema.options().asMap()))
                .put("comment", schema.comment())
                .put("timeMillis", schema.timeMillis())
                .toBytes();
    }

    static TableSchema decode(Location file, byte[] content) {
        return Json.decode(file, content, json -> {
            long version = json.find("version", Long.class).orElse(1L);
            if (version > VERSION) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The schema " + file + " has version " + version + ", and Skiff reads up to version "
                                + VERSION);
            }
            // Defaults are not stored, so those of older versions have to be put back.
            Map<String, String> options = json.strings("options");
            if (version <= 1) {
                options.putIfAbsent("bucket", "1");
            }
            if (version <= 2) {
                options.putIfAbsent("file.format", "orc");
            }
            RowType columns = TypeJson.decodeFields(json);
            if (columns.size() == 0) {
                throw new IllegalArgumentException("it has no fields");
            }
            return new TableSchema(
                    json.get("id", Long.class),
                    columns,
                    Math.toIntExact(json.get("highestFieldId", Long.class)),
                    keys(json, "partitionKeys", columns),
                    keys(json, "primaryKeys", columns),
                    new TableOptions(options),
                    json.find("comment", String.class).orElse(null),
                    json.find("timeMillis", Long.class).orElse(0L));
        });
    }

    private static List<String> keys(Json json, String member, RowType columns) {
        json.get(member, List.class);
        List<String> keys = json.list(member, String.class);
        if (!columns.names().containsAll(keys)) {
            throw new IllegalArgumentException("its " + member + " " + keys + " are not all among its fields");
        }
        return keys;
    }
}
