package dev.skiff.storage.iceberg;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.snapshot.TableHandle;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** The folder of a table's Iceberg metadata. Files in it are found by their names, wherever their paths say that it is. */
record MetadataFolder(TableHandle table, Location location) {
    private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");
    /** About what an entry of a list or a manifest takes in memory. */
    private static final long ENTRY_BYTES = 500;

    static MetadataFolder of(TableHandle table, TableOptions options) {
        Location root = table.paths().root();
        String place = options.string("metadata.iceberg.storage-location")
                .orElseGet(() -> options.string(IcebergRules.STORAGE, ""));
        if (place.strip().equalsIgnoreCase("table-location")) {
            return new MetadataFolder(table, root.resolve("metadata"));
        }
        String database = root.parent().name();
        if (!database.endsWith(TablePaths.DATABASE_SUFFIX)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Its folder is not in a warehouse's, so it needs 'metadata.iceberg.storage-location' = 'table-location'");
        }
        return new MetadataFolder(
                table,
                root.parent()
                        .parent()
                        .resolve("iceberg")
                        .resolve(database.substring(0, database.length() - TablePaths.DATABASE_SUFFIX.length()))
                        .resolve(root.name())
                        .resolve("metadata"));
    }

    boolean isInTable() {
        return location.parent().equals(table.paths().root());
    }

    /** The numbers of the versions, ascending. */
    List<Long> versions() {
        List<String> names = table.io().names(location);
        // Other catalogs than Hadoop's name their versions otherwise.
        checkOwn(names.stream()
                .noneMatch(name -> name.endsWith(".metadata.json")
                        && !VERSION.matcher(name).matches()));
        return names.stream()
                .map(VERSION::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.valueOf(name.group(1)))
                .sorted()
                .toList();
    }

    Location versionFile(long version) {
        return location.resolve("v" + version + ".metadata.json");
    }

    TableVersion read(long version) {
        Location file = versionFile(version);
        TableVersion read = Json.decode(file, table.io().read(file), TableVersion::of);
        Location root = table.paths().root();
        checkOwn(read.location().endsWith("/" + root.parent().name() + "/" + root.name()));
        return read;
    }

    /** Makes the hint, from which readers start to look for the newest version, name this one. */
    void hint(long version) {
        Location file = location.resolve("version-hint.text");
        byte[] content = Long.toString(version).getBytes(StandardCharsets.UTF_8);
        if (!table.io().exists(file) || !Arrays.equals(table.io().read(file), content)) {
            table.io().replace(file, content);
        }
    }

    Location file(String path) {
        return location.resolve(path.substring(path.lastIndexOf('/') + 1));
    }

    List<ListedManifest> manifests(IcebergSnapshot snapshot) {
        return records(file(snapshot.manifestList()), record -> new ListedManifest(AvroRows.fieldsOf(record)));
    }

    /** The snapshot's list and its manifests. */
    Stream<Location> files(IcebergSnapshot snapshot) {
        return Stream.concat(
                manifests(snapshot).stream().map(manifest -> file(manifest.path())),
                Stream.of(file(snapshot.manifestList())));
    }

    List<Entry> liveEntries(ListedManifest manifest) {
        return records(file(manifest.path()), record -> entry(record, manifest)).stream()
                .filter(entry -> entry.status() != Entry.Status.DELETED)
                .toList();
    }

    private <T> List<T> records(Location file, Function<GenericRecord, T> decoder) {
        FileKey<List<T>> key = FileKey.of(table.io(), file, "Iceberg's records");
        return table.cache()
                .get(
                        key,
                        () -> AvroRows.decode(file, table.io().read(file), decoder),
                        all -> ENTRY_BYTES * (1 + all.size()));
    }

    private static Entry entry(GenericRecord record, ListedManifest manifest) {
        GenericRecord file = (GenericRecord) record.get("data_file");
        String path = file.get("file_path").toString();
        return new Entry(
                Entry.Status.of((Integer) record.get("status")),
                manifest.hasDeletions()
                        ? new Entry.Key(file.get("referenced_data_file").toString(), path)
                        : new Entry.Key(path, null),
                Objects.requireNonNullElse((Long) record.get("snapshot_id"), manifest.snapshotId()),
                Objects.requireNonNullElse((Long) record.get("sequence_number"), manifest.sequenceNumber()),
                Objects.requireNonNullElse((Long) record.get("file_sequence_number"), manifest.sequenceNumber()));
    }

    private void checkOwn(boolean own) {
        if (!own && !isInTable()) {
            throw new SkiffException(
                    ErrorCode.ALREADY_EXISTS, "The folder " + location + " belongs to another table of Iceberg's");
        }
    }
}
