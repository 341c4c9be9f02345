package dev.skiff.storage.iceberg;

import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes Iceberg's snapshot of a state from the one before. It compares all the files and does not trust a delta, so it
 * also mends what a crash or another writer has left out. Only the manifests that lose a file are written again.
 */
record SnapshotBuilder(MetadataFolder folder, Spelling spelling, ManifestOutput output, TaskContext context) {
    private static final int SMALL_ENTRIES = ManifestOutput.MOST_ENTRIES / 4;

    IcebergSnapshot build(TableState state, @Nullable IcebergSnapshot previous) {
        Snapshot snapshot = Objects.requireNonNull(state.snapshot());
        long id = snapshot.id();
        PublishedFiles files = new PublishedFiles(state, spelling);
        Map<Entry.Key, PublishedFiles.Item> live = files.live(context);
        Map<Entry.Key, PublishedFiles.Item> unlisted = new LinkedHashMap<>(live);
        List<ListedManifest> before = previous == null ? List.of() : folder.manifests(previous);
        boolean merges = before.stream()
                        .filter(manifest -> folder.liveEntries(manifest).size() < SMALL_ENTRIES)
                        .count()
                >= state.schema().options().integer("metadata.iceberg.compaction.max.file-num", 50);

        List<ListedManifest> manifests = new ArrayList<>();
        List<ManifestOutput.Line> lines = new ArrayList<>();
        List<Entry> gone = new ArrayList<>();
        for (ListedManifest manifest : before) {
            List<Entry> entries = folder.liveEntries(manifest);
            List<ManifestOutput.Line> staying = new ArrayList<>();
            for (Entry entry : entries) {
                PublishedFiles.Item item = unlisted.remove(entry.key());
                if (item == null) {
                    gone.add(entry);
                } else {
                    staying.add(new ManifestOutput.Line(entry.kept(), item));
                }
            }
            if (staying.size() == entries.size() && entries.size() >= (merges ? SMALL_ENTRIES : 1)) {
                manifests.add(manifest);
            } else {
                lines.addAll(staying);
            }
        }
        Map<Entry.Key, PublishedFiles.Item> removed = gone.isEmpty() ? Map.of() : files.removed();
        for (Entry entry : gone) {
            PublishedFiles.Item item = removed.get(entry.key());
            if (item != null) {
                lines.add(new ManifestOutput.Line(entry.deletedBy(id), item));
            }
        }
        unlisted.forEach((key, item) -> lines.add(new ManifestOutput.Line(Entry.added(key, id), item)));
        manifests.addAll(output.manifests(lines, id));

        boolean onlyAdds = gone.isEmpty() && unlisted.keySet().stream().noneMatch(Entry.Key::isVector);
        boolean sameRows = snapshot.commitKind() == CommitKind.COMPACT
                && !state.schema().hasPrimaryKey()
                && previous != null
                && previous.id() == id - 1;
        return new IcebergSnapshot(
                id,
                previous == null ? null : previous.id(),
                snapshot.timeMillis(),
                summary(onlyAdds ? "append" : sameRows ? "replace" : "overwrite", unlisted, live),
                output.list(manifests, id),
                state.schema().id());
    }

    /** Engines take their estimates from the totals. */
    private static Map<String, String> summary(
            String operation, Map<Entry.Key, PublishedFiles.Item> added, Map<Entry.Key, PublishedFiles.Item> live) {
        Map<String, String> summary = new LinkedHashMap<>(Map.of("operation", operation));
        Map.of("added", added, "total", live).forEach((which, items) -> {
            summary.put(which + "-data-files", sum(items, false, item -> 1));
            summary.put(which + "-records", sum(items, false, PublishedFiles.Item::rows));
            summary.put(which + "-files-size", sum(items, false, PublishedFiles.Item::bytes));
            summary.put(which + "-delete-files", sum(items, true, item -> 1));
            summary.put(which + "-position-deletes", sum(items, true, PublishedFiles.Item::rows));
            summary.put(which + "-equality-deletes", "0");
        });
        return summary;
    }

    private static String sum(
            Map<Entry.Key, PublishedFiles.Item> items, boolean vectors, ToLongFunction<PublishedFiles.Item> measure) {
        return Long.toString(items.entrySet().stream()
                .filter(item -> item.getKey().isVector() == vectors)
                .map(Map.Entry::getValue)
                .mapToLong(measure)
                .sum());
    }
}
