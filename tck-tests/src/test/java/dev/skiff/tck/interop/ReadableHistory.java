package dev.skiff.tck.interop;

import dev.skiff.tck.Paimon;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;

/** All that Paimon's reader finds in the snapshots, tags and changelogs of every branch of the table t. */
record ReadableHistory(Map<Part, Optional<List<String>>> rows) {
    enum Kind {
        SNAPSHOT,
        TAG,
        /** The changes of a snapshot, which may outlive it. */
        CHANGES
    }

    /** The delta list tells the snapshots of one id apart. */
    record Part(String table, Kind kind, String tag, long id, String deltaList) {}

    static ReadableHistory of(Paimon paimon) throws Exception {
        Map<Part, Optional<List<String>>> rows = new HashMap<>();
        Map<List<Object>, Optional<List<String>>> shared = new HashMap<>();
        for (String name : tables(paimon)) {
            FileStoreTable table = (FileStoreTable) paimon.table(name);
            boolean logs = table.options().containsKey("changelog-producer");
            Function<ScanMode, Function<Snapshot, Optional<List<String>>>> reader =
                    mode -> snapshot -> shared.computeIfAbsent(
                            List.of(name, mode, snapshot.deltaManifestList()), key -> read(table, snapshot, mode));
            List<Snapshot> changes = new ArrayList<>(table.changelogManager().safelyGetAllChangelogs());
            for (Snapshot snapshot : table.snapshotManager().safelyGetAllSnapshots()) {
                rows.put(
                        part(name, Kind.SNAPSHOT, "", snapshot),
                        reader.apply(ScanMode.ALL).apply(snapshot));
                changes.add(snapshot);
            }
            changes.removeIf(snapshot -> logs
                    ? snapshot.changelogManifestList() == null
                    : snapshot.commitKind() != Snapshot.CommitKind.APPEND
                            || !table.coreOptions().changelogLifecycleDecoupled());
            for (Snapshot snapshot : changes) {
                rows.put(
                        part(name, Kind.CHANGES, "", snapshot),
                        reader.apply(logs ? ScanMode.CHANGELOG : ScanMode.DELTA).apply(snapshot));
            }
            for (String tag : table.tagManager().tagNames(any -> true)) {
                Snapshot snapshot = table.tagManager().getOrThrow(tag).trimToSnapshot();
                rows.put(
                        part(name, Kind.TAG, tag, snapshot),
                        reader.apply(ScanMode.ALL).apply(snapshot));
            }
        }
        return new ReadableHistory(rows);
    }

    /** The names of main and of the branches. */
    static List<String> tables(Paimon paimon) throws Exception {
        List<String> names = new ArrayList<>(List.of("t"));
        ((FileStoreTable) paimon.table("t"))
                .branchManager().branches().stream().sorted().forEach(branch -> names.add("t$branch_" + branch));
        return names;
    }

    /** Oldest first. */
    List<Part> parts(String table, Kind kind) {
        return rows.keySet().stream()
                .filter(part -> part.table.equals(table) && part.kind == kind)
                .sorted(Comparator.comparingLong(Part::id).thenComparing(Part::tag))
                .toList();
    }

    Part latest(String table) {
        List<Part> snapshots = parts(table, Kind.SNAPSHOT);
        return snapshots.get(snapshots.size() - 1);
    }

    /** The snapshots and tags that cannot be read. */
    List<Part> broken() {
        return rows.keySet().stream()
                .filter(part -> part.kind != Kind.CHANGES && rows.get(part).isEmpty())
                .toList();
    }

    private static Part part(String table, Kind kind, String tag, Snapshot snapshot) {
        return new Part(table, kind, tag, snapshot.id(), snapshot.deltaManifestList());
    }

    private static Optional<List<String>> read(FileStoreTable branch, Snapshot snapshot, ScanMode mode) {
        try {
            FileStoreTable table = branch.copy(
                    branch.schemaManager().schema(snapshot.schemaId()).copy(branch.options()));
            var scan = table.newSnapshotReader().withSnapshot(snapshot).withMode(mode);
            if (mode == ScanMode.ALL
                    && table.coreOptions().batchScanSkipLevel0()
                    && !table.primaryKeys().isEmpty()) {
                scan.withLevelFilter(level -> level > 0);
            }
            List<Split> splits = scan.read().splits();
            List<String> rows = new ArrayList<>();
            table.newRead().createReader(splits).forEachRemaining(row -> rows.add(Paimon.text(row, table.rowType())));
            return Optional.of(rows.stream().sorted().toList());
        } catch (Exception e) {
            return Optional.empty();
        }
    }
}
