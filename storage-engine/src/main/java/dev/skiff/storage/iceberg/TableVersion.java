package dev.skiff.storage.iceberg;

import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * What a file {@code v<n>.metadata.json} says.
 *
 * @param partitionIds the ids of the partition columns
 * @param snapshots the current one last. Paimon expires them in this order, and deletes the manifests that the next one
 *     lacks, so those that share a manifest must be neighbours
 */
record TableVersion(
        int formatVersion,
        String uuid,
        String location,
        long schemaId,
        List<Long> partitionIds,
        List<IcebergSnapshot> snapshots,
        Map<String, Long> tags,
        long updatedMillis) {
    static TableVersion of(Json json) {
        Json refs = json.find("refs", Json.class).orElseGet(Json::new);
        return new TableVersion(
                Math.toIntExact(json.get("format-version", Long.class)),
                json.get("table-uuid", String.class),
                json.get("location", String.class),
                json.get("current-schema-id", Long.class),
                json.list("partition-specs", Json.class).stream()
                        .flatMap(spec -> spec.list("fields", Json.class).stream())
                        .map(field -> field.get("source-id", Long.class))
                        .toList(),
                json.list("snapshots", Json.class).stream()
                        .map(IcebergSnapshot::of)
                        .toList(),
                json.strings("refs").keySet().stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> refs.get(name, Json.class).get("snapshot-id", Long.class))),
                json.get("last-updated-ms", Long.class));
    }

    static List<Long> partitionIds(TableSchema schema) {
        return schema.partitionType().fields().stream()
                .map(column -> (long) column.id())
                .toList();
    }

    boolean saysTheSameAs(TableVersion other) {
        return equals(new TableVersion(
                other.formatVersion,
                other.uuid,
                other.location,
                other.schemaId,
                other.partitionIds,
                other.snapshots,
                other.tags,
                updatedMillis));
    }

    byte[] toBytes(LongFunction<TableSchema> schemas) {
        TableSchema current = schemas.apply(schemaId);
        long currentId = snapshots.get(snapshots.size() - 1).id();
        Json refs = new Json();
        new TreeMap<>(tags)
                .forEach((name, id) ->
                        refs.put(name, new Json().put("snapshot-id", id).put("type", "tag")));
        return new Json()
                .put("format-version", formatVersion)
                .put("table-uuid", uuid)
                .put("location", location)
                .put("last-sequence-number", currentId)
                .put("last-updated-ms", updatedMillis)
                .put("last-column-id", current.highestFieldId())
                .put(
                        "schemas",
                        LongStream.concat(
                                        snapshots.stream().mapToLong(IcebergSnapshot::schemaId),
                                        LongStream.of(schemaId))
                                .distinct()
                                .sorted()
                                .mapToObj(schemas)
                                .map(IcebergTypes::schema)
                                .toList())
                .put("current-schema-id", schemaId)
                .put(
                        "partition-specs",
                        List.of(new Json().put("spec-id", 0).put("fields", IcebergTypes.partitionFields(current))))
                .put("default-spec-id", 0)
                .put("last-partition-id", IcebergTypes.FIRST_PARTITION_ID + partitionIds.size() - 1)
                .put("sort-orders", List.of(new Json().put("order-id", 0).put("fields", List.of())))
                .put("default-sort-order-id", 0)
                .put(
                        "snapshots",
                        snapshots.stream().map(IcebergSnapshot::toJson).toList())
                .put("current-snapshot-id", currentId)
                // Version 3 requires it. No row has an id, as in a table that has just been upgraded.
                .put("next-row-id", formatVersion < 3 ? null : 0)
                .put("properties", new Json())
                .put("refs", refs)
                .toBytes();
    }
}
