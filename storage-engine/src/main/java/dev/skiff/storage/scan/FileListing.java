package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns manifests into a list of files in scan order. */
record FileListing(TableHandle store, TableSchema schema, EntrySelection selection) {
    /** Fewer entries than this are not worth a thread, unless each manifest is a request to a remote store. */
    private static final int PARALLEL_ENTRIES = 256;

    /** The files that the manifests and then the changes leave. */
    List<ManifestEntry> live(List<ManifestFile> manifests, List<ManifestEntry> changes, TaskContext context) {
        List<ManifestEntry> entries = read(manifests, context);
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        entries.stream().filter(entry -> !entry.isAdd()).forEach(entry -> deleted.add(entry.identity()));
        Map<ManifestEntry.Identity, ManifestEntry> lastChanges = new LinkedHashMap<>();
        changes.forEach(change -> lastChanges.put(change.identity(), change));
        deleted.addAll(lastChanges.keySet());

        Places places = new Places();
        for (ManifestEntry entry : entries) {
            places.add(entry, entry.isAdd() && (deleted.isEmpty() || !deleted.contains(entry.identity())));
        }
        lastChanges.values().forEach(change -> places.add(change, change.isAdd()));
        // Without buckets every writer numbers its rows from 0, and only the manifests know which came first.
        return places.inOrder(schema.bucketMode() != BucketMode.UNAWARE);
    }

    /** The files that the manifests add, whether or not they are deleted later, within a bucket as they were added. */
    List<ManifestEntry> added(List<ManifestFile> manifests, TaskContext context) {
        Places places = new Places();
        read(manifests, context).forEach(entry -> places.add(entry, entry.isAdd()));
        return places.inOrder(false);
    }

    private List<ManifestEntry> read(List<ManifestFile> manifests, TaskContext context) {
        ManifestStore source = store.manifests();
        List<ManifestFile> kept = manifests.stream().filter(selection::mayMatch).toList();
        long entryCount = kept.stream().mapToLong(ManifestFile::entryCount).sum();
        boolean parallel =
                entryCount >= PARALLEL_ENTRIES || store.paths().root().isRemote();
        List<ManifestEntry> entries = new ArrayList<>();
        try (MemoryPool.Reservation memory = context.memory().newReservation()) {
            int readers = parallel ? Math.min(context.threads(), kept.size()) : 1;
            long each = parallel ? source.bytesToRead(kept) : 0;
            while (readers > 1 && !memory.tryResize(readers * each)) {
                readers /= 2;
            }
            memory.resize(readers * each);
            context.workers()
                    .map(kept, Math.max(1, readers), manifest -> {
                        context.checkCancelled();
                        return select(source, manifest);
                    })
                    .forEach(entries::addAll);
        }
        return entries;
    }

    /** The entries that may match, the deletions that may bear on them, and the first of each partition for its place. */
    private List<ManifestEntry> select(ManifestStore source, ManifestFile manifest) {
        List<ManifestEntry> kept = new ArrayList<>();
        Set<BinaryRow> placed = new HashSet<>();
        source.forEach(manifest, selection.partitions(), entry -> {
            if (selection.mayMatchPlace(entry)
                    && (placed.add(entry.partition()) || !entry.isAdd() || selection.mayMatch(entry))) {
                kept.add(entry);
            }
        });
        return kept;
    }

    /** Files by partition and bucket. A partition takes its place with its first entry, even if that file is gone. */
    private final class Places {
        private final Map<BinaryRow, Map<Integer, List<ManifestEntry>>> partitions = new LinkedHashMap<>();

        void add(ManifestEntry entry, boolean live) {
            Map<Integer, List<ManifestEntry>> buckets =
                    partitions.computeIfAbsent(entry.partition(), partition -> new TreeMap<>());
            if (live && selection.mayMatch(entry)) {
                buckets.computeIfAbsent(entry.bucket(), bucket -> new ArrayList<>())
                        .add(entry);
            }
        }

        List<ManifestEntry> inOrder(boolean bySequence) {
            List<BinaryRow> order = new ArrayList<>(partitions.keySet());
            if (schema.options().flag("scan.plan-sort-partition")) {
                order.sort(BinaryRow.comparator(schema.partitionType().types()));
            }
            List<ManifestEntry> files = new ArrayList<>();
            for (BinaryRow partition : order) {
                for (List<ManifestEntry> bucket :
                        partitions.getOrDefault(partition, Map.of()).values()) {
                    if (bySequence) {
                        bucket.sort(
                                Comparator.comparingLong(entry -> entry.file().minSequenceNumber()));
                    }
                    files.addAll(bucket);
                }
            }
            return files;
        }
    }
}
