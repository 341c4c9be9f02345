package dev.skiff.storage.snapshot;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.FileStats;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestList;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Makes a table's history out of empty data files, for tests of metadata alone. */
public record FakeHistory(TableHandle store, TableSchema schema) {
    public static FakeHistory create(Path warehouse, Map<String, String> options) {
        List<Field> columns = List.of(new Field("k", SimpleType.INT), new Field("v", SimpleType.INT));
        TableHandle store = Warehouse.open(new LocalFileIo(), Location.of(warehouse))
                .createTable(
                        new TableName("default", "t"),
                        new TableDefinition(columns, List.of(), List.of("k"), options, null))
                .store();
        return new FakeHistory(store, store.schemas().latest());
    }

    public static ManifestEntry entry(String name) {
        return ManifestEntry.add(
                new BucketId(BinaryRow.EMPTY, 0),
                -1,
                new DataFile(
                        name,
                        0,
                        1,
                        BinaryRow.EMPTY,
                        BinaryRow.EMPTY,
                        FileStats.EMPTY,
                        FileStats.EMPTY,
                        0,
                        0,
                        0,
                        0,
                        List.of(),
                        DataFile.now(),
                        0L,
                        null,
                        DataFile.Source.APPEND,
                        List.of(),
                        null,
                        null,
                        null));
    }

    public FakeHistory onBranch(String branch) {
        return new FakeHistory(store.onBranch(branch), schema);
    }

    /** The same table without the manifests that were cached. */
    public TableHandle reopened() {
        return FileHistory.tableAt(store.name(), store.io(), store.paths().root())
                .onBranch(store.paths().branch());
    }

    /** Each change is {@code +file}, {@code -file}, {@code ^file} to move it up a level, or {@code ~changelog}. */
    public Snapshot commit(String... changes) {
        List<ManifestEntry> delta = new ArrayList<>();
        List<ManifestEntry> changelog = new ArrayList<>();
        for (String change : changes) {
            ManifestEntry entry = entry(change.substring(1));
            switch (change.charAt(0)) {
                case '-' -> delta.add(entry.asDelete());
                case '^' ->
                    delta.addAll(List.of(
                            entry.asDelete(), entry.withFile(entry.file().withLevel(1))));
                default -> {
                    store.io().replace(entry.location(store.paths().data(schema)), new byte[0]);
                    (change.startsWith("+") ? delta : changelog).add(entry);
                }
            }
        }
        ManifestStore manifests = store.manifests();
        List<ManifestFile> base = store.snapshots()
                .latest()
                .map(last -> last.dataManifests(manifests))
                .orElse(List.of());
        Snapshot snapshot = new Snapshot(
                store.snapshots().latestId().orElse(0) + 1,
                UUID.randomUUID().toString(),
                0,
                manifests.writeList(manifests.merge(base, schema)),
                list(delta),
                changelog.isEmpty() ? null : list(changelog),
                null,
                "test",
                Snapshot.BATCH_IDENTIFIER,
                CommitKind.APPEND,
                System.currentTimeMillis(),
                0,
                0,
                null,
                null,
                null,
                Map.of(),
                0L,
                null);
        store.files().snapshots().publish(snapshot);
        return snapshot;
    }

    /** The names of the data and changelog files on disk. */
    public List<String> filesOnDisk() {
        return store.io().list(store.paths().data(schema).bucketFolder(BinaryRow.EMPTY, 0)).stream()
                .map(file -> file.location().name())
                .sorted()
                .toList();
    }

    private ManifestList list(List<ManifestEntry> entries) {
        return store.manifests().writeList(store.manifests().writeManifests(entries, schema));
    }
}
