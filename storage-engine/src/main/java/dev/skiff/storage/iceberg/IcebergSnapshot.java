package dev.skiff.storage.iceberg;

import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.Snapshot;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot in Iceberg's metadata. Its id, which is also its sequence number, is that of the table's snapshot. */
record IcebergSnapshot(
        long id,
        @Nullable Long parentId,
        long timeMillis,
        Map<String, String> summary,
        String manifestList,
        long schemaId) {
    static IcebergSnapshot of(Json json) {
        return new IcebergSnapshot(
                json.get("snapshot-id", Long.class),
                json.find("parent-snapshot-id", Long.class).orElse(null),
                json.get("timestamp-ms", Long.class),
                json.strings("summary"),
                json.get("manifest-list", String.class),
                json.get("schema-id", Long.class));
    }

    /** False if it stands for an earlier snapshot with that id, from before a rollback or of a dropped table. */
    boolean describes(Snapshot snapshot) {
        return timeMillis >= snapshot.timeMillis();
    }

    Json toJson() {
        return new Json()
                .put("sequence-number", id)
                .put("snapshot-id", id)
                .put("parent-snapshot-id", parentId)
                .put("timestamp-ms", timeMillis)
                .put("summary", Json.of(summary))
                .put("manifest-list", manifestList)
                .put("schema-id", schemaId);
    }
}
