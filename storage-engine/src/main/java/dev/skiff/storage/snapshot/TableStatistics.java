package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What ANALYZE TABLE found. Later snapshots name the same file until the schema changes, so the numbers go stale: they serve
 * estimates, and never answers.
 *
 * @param snapshotId the snapshot that was read
 * @param schemaId the schema that has the columns' names and types
 * @param bytes the size of the merged rows; Flink writes -1
 */
public record TableStatistics(
        long snapshotId,
        long schemaId,
        @Nullable Long rows,
        @Nullable Long bytes,
        Map<String, Column> columns) {
    private static final long HEAP_BYTES_PER_COLUMN = 300;

    /** The values of one column. The least and the greatest are in the text that Paimon parses for the column's type. */
    public record Column(
            int id,
            @Nullable Long distinct,
            @Nullable String min,
            @Nullable String max,
            @Nullable Long nulls,
            @Nullable Long meanLength,
            @Nullable Long maxLength) {
        private static Column decode(Json json) {
            return new Column(
                    Math.toIntExact(json.get("colId", Long.class)),
                    number(json, "distinctCount"),
                    json.find("min", String.class).orElse(null),
                    json.find("max", String.class).orElse(null),
                    number(json, "nullCount"),
                    number(json, "avgLen"),
                    number(json, "maxLen"));
        }

        private Json encode() {
            return new Json()
                    .put("colId", id)
                    .put("distinctCount", distinct)
                    .put("min", min)
                    .put("max", max)
                    .put("nullCount", nulls)
                    .put("avgLen", meanLength)
                    .put("maxLen", maxLength);
        }
    }

    /** The statistics that a snapshot names, if it names any. */
    public static Optional<TableStatistics> of(TableHandle store, @Nullable Snapshot snapshot) {
        if (snapshot == null || snapshot.statistics() == null) {
            return Optional.empty();
        }
        Location file = store.paths().statisticsFolder().resolve(snapshot.statistics());
        return Optional.of(store.cache()
                .get(
                        FileKey.of(store.io(), file, "statistics"),
                        () -> Json.decode(file, store.io().read(file), TableStatistics::decode),
                        found -> HEAP_BYTES_PER_COLUMN * (1 + found.columns().size())));
    }

    /** Writes a new file, which is not yet synced. */
    public Location write(TableHandle store) {
        Location file = store.paths().statisticsFolder().resolve("stat-" + UUID.randomUUID() + "-0");
        Json json = new Json()
                .put("snapshotId", snapshotId)
                .put("schemaId", schemaId)
                .put("mergedRecordCount", rows)
                .put("mergedRecordSize", bytes)
                .put("colStats", encodeColumns());
        try (OutputStream out = store.io().create(file)) {
            out.write(json.toBytes());
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e.getMessage(), e);
        }
        return file;
    }

    public Json encodeColumns() {
        Json json = new Json();
        columns.forEach((name, column) -> json.put(name, column.encode()));
        return json;
    }

    private static TableStatistics decode(Json json) {
        Map<String, Column> columns = new LinkedHashMap<>();
        for (String name : json.strings("colStats").keySet()) {
            columns.put(name, Column.decode(json.get("colStats", Json.class).get(name, Json.class)));
        }
        return new TableStatistics(
                json.get("snapshotId", Long.class),
                json.get("schemaId", Long.class),
                number(json, "mergedRecordCount"),
                number(json, "mergedRecordSize"),
                Collections.unmodifiableMap(columns));
    }

    private static @Nullable Long number(Json json, String key) {
        return json.find(key, Long.class).orElse(null);
    }
}
