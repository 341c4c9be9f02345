package dev.skiff.storage.iceberg;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.avro.AvroCodec;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Scalars;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes manifests and their lists, and remembers them for a version that does not come about. */
final class ManifestOutput {
    static final int MOST_ENTRIES = 16_384;

    private final MetadataFolder folder;
    private final TableSchema schema;
    private final Spelling spelling;
    private final List<Location> written = new ArrayList<>();

    /** An entry with what it says of its file. */
    record Line(Entry entry, PublishedFiles.Item item) {}

    ManifestOutput(MetadataFolder folder, TableSchema schema, Spelling spelling) {
        this.folder = folder;
        this.schema = schema;
        this.spelling = spelling;
    }

    List<Location> written() {
        return written;
    }

    List<ListedManifest> manifests(List<Line> lines, long snapshotId) {
        List<ListedManifest> manifests = new ArrayList<>();
        for (boolean vectors : List.of(false, true)) {
            List<Line> alike = lines.stream()
                    .filter(line -> line.entry().key().isVector() == vectors)
                    .toList();
            for (int from = 0; from < alike.size(); from += MOST_ENTRIES) {
                manifests.add(manifest(
                        alike.subList(from, Math.min(alike.size(), from + MOST_ENTRIES)), vectors, snapshotId));
            }
        }
        return manifests;
    }

    /** Returns the list's path. */
    String list(List<ListedManifest> manifests, long snapshotId) {
        Location file = folder.location().resolve("snap-" + snapshotId + "-" + UUID.randomUUID() + ".avro");
        write(
                file,
                IcebergSchemas.list(schema.options().flag("metadata.iceberg.manifest-legacy-version")),
                Map.of("snapshot-id", Long.toString(snapshotId), "sequence-number", Long.toString(snapshotId)),
                manifests.stream().map(ListedManifest::fields).toList());
        return spelling.of(file);
    }

    private ListedManifest manifest(List<Line> lines, boolean vectors, long snapshotId) {
        int[] files = new int[Entry.Status.values().length];
        long[] rows = new long[files.length];
        long oldest = snapshotId;
        List<List<?>> records = new ArrayList<>();
        for (Line line : lines) {
            Entry entry = line.entry();
            int status = entry.status().number();
            files[status]++;
            rows[status] += line.item().rows();
            oldest = Math.min(oldest, entry.sequenceNumber());
            records.add(List.of(
                    status,
                    entry.snapshotId(),
                    entry.sequenceNumber(),
                    entry.fileSequenceNumber(),
                    line.item().description().get()));
        }
        Location file = folder.location().resolve(UUID.randomUUID() + "-m0.avro");
        Map<String, String> header = Map.of(
                "schema", Json.compact(IcebergTypes.schema(schema)),
                "schema-id", Long.toString(schema.id()),
                "partition-spec", Json.compact(IcebergTypes.partitionFields(schema)),
                "partition-spec-id", "0",
                "content", vectors ? "deletes" : "data");
        long length = write(file, IcebergSchemas.manifest(schema.partitionType()), header, records);
        List<Object> fields =
                new ArrayList<>(List.of(spelling.of(file), length, 0, vectors ? 1 : 0, snapshotId, oldest, snapshotId));
        List<Entry.Status> counted = List.of(Entry.Status.ADDED, Entry.Status.EXISTING, Entry.Status.DELETED);
        counted.forEach(status -> fields.add(files[status.number()]));
        counted.forEach(status -> fields.add(rows[status.number()]));
        List<BinaryRow> partitions =
                lines.stream().map(line -> line.item().partition()).distinct().toList();
        fields.add(IntStream.range(0, schema.partitionKeys().size())
                .mapToObj(position -> summary(partitions, position))
                .toList());
        return new ListedManifest(fields);
    }

    /** Paimon fails on a summary without bounds, so a column of NULLs gets some, which can only cost a reader time. */
    private List<?> summary(List<BinaryRow> partitions, int position) {
        DataType type = schema.partitionType().field(position).type();
        List<@Nullable Object> values =
                partitions.stream().map(row -> row.value(position, type)).toList();
        List<Object> ordered = values.stream()
                .filter(value -> value != null && !IcebergTypes.isNaN(value))
                .sorted(Scalars.ORDER)
                .toList();
        return List.of(
                values.stream().anyMatch(Objects::isNull),
                values.stream().anyMatch(IcebergTypes::isNaN),
                ordered.isEmpty() ? IcebergTypes.anyBound(type) : IcebergTypes.bound(ordered.get(0)),
                ordered.isEmpty() ? IcebergTypes.anyBound(type) : IcebergTypes.bound(ordered.get(ordered.size() - 1)));
    }

    private long write(Location file, Schema type, Map<String, String> header, List<? extends List<?>> records) {
        TableOptions options = schema.options();
        Map<String, String> versioned = new HashMap<>(header);
        versioned.put("format-version", Integer.toString(IcebergRules.formatVersion(options)));
        byte[] content = AvroRows.encode(
                type,
                AvroCodec.named(options.string("metadata.iceberg.manifest-compression", "snappy"), 1),
                versioned,
                records);
        written.add(file);
        try (OutputStream out = folder.table().io().create(file)) {
            out.write(content);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e.getMessage(), e);
        }
        return content.length;
    }
}
