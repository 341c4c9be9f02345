package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Under data evolution an update is an APPEND, of files with new columns for old rows. Readers of changes must tell it from an insert. */
public final class ColumnChanges {
    private ColumnChanges() {}

    /** Whether the snapshot is an APPEND that changed old rows. */
    public static boolean areIn(Snapshot snapshot, TableHandle store, TableSchema schema) {
        if (snapshot.commitKind() != CommitKind.APPEND || !RowTracking.spreadsRows(schema)) {
            return false;
        }
        List<ManifestEntry> added = store.manifests().read(snapshot.deltaManifestList()).stream()
                .flatMap(manifest -> store.manifests().read(manifest).stream())
                .toList();
        return without(added, store, schema).size() < added.size();
    }

    /** Of the files that some commits added, those with new rows. A file's sequence number is the id of its snapshot. */
    static List<ManifestEntry> without(List<ManifestEntry> added, TableHandle store, TableSchema schema) {
        if (!RowTracking.spreadsRows(schema)) {
            return added;
        }
        List<ManifestEntry> inserts = new ArrayList<>();
        added.stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.file().maxSequenceNumber(), TreeMap::new, Collectors.toList()))
                .forEach((id, files) -> {
                    Snapshot previous = store.snapshots().find(id - 1).orElse(null);
                    boolean expired = previous == null && id > Snapshot.FIRST_ID;
                    for (List<ManifestEntry> group : RowSource.overlapping(files)) {
                        if (expired
                                ? hasAllColumns(group, store)
                                : !hasOldRows(group.get(0).file(), previous)) {
                            inserts.addAll(group);
                        }
                    }
                });
        return inserts;
    }

    /** Whether the file is for rows that had their ids in the given snapshot. */
    public static boolean hasOldRows(DataFile file, @Nullable Snapshot snapshot) {
        return file.firstRowId() != null && file.firstRowId() < nextRowId(snapshot);
    }

    /** A table that has replaced one without row tracking may find a ledger's mark in its place. */
    public static long nextRowId(@Nullable Snapshot snapshot) {
        long next = snapshot == null || snapshot.nextRowId() == null ? 0 : snapshot.nextRowId();
        return LedgerEdition.of(snapshot)
                        .filter(edition -> edition.mark() == next)
                        .isPresent()
                ? 0
                : next;
    }

    /** The only sign of an insert once the snapshot before it has expired. */
    private static boolean hasAllColumns(List<ManifestEntry> group, TableHandle store) {
        return store.schemas().byId(group.get(0).file().schemaId()).rowType().names().stream()
                .allMatch(name -> group.stream().anyMatch(entry -> entry.file().holds(name)));
    }
}
