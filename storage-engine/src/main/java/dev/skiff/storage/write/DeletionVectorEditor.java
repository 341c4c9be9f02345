package dev.skiff.storage.write;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.index.IndexFiles;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the index files that change the deletion vectors of a state of a table. Several threads may use it. */
public final class DeletionVectorEditor {
    private final IndexFiles files;
    private final boolean oneFilePerBucket;
    private final Map<BucketId, List<IndexEntry>> buckets;

    public DeletionVectorEditor(TableState state) {
        files = new IndexFiles(state.store(), state.schema());
        oneFilePerBucket = state.schema().bucketMode() != BucketMode.UNAWARE;
        buckets = byBucket(state.indexEntries());
    }

    /** The files of deletion vectors among the entries. */
    private static Map<BucketId, List<IndexEntry>> byBucket(List<IndexEntry> entries) {
        return entries.stream()
                .filter(IndexEntry::isDeletionVectors)
                .collect(Collectors.groupingBy(IndexEntry::bucketId));
    }

    /** The names of the bucket's data files that have deleted rows. */
    public Set<String> maskedFiles(BucketId bucket) {
        return buckets.getOrDefault(bucket, List.of()).stream()
                .flatMap(DeletionVectorEditor::dataFiles)
                .collect(Collectors.toSet());
    }

    /** The changes, and the removal of the deletion vectors of the files that they remove. */
    public static FileChanges dropWithFiles(TableState state, FileChanges changes) {
        DeletionVectorEditor vectors = new DeletionVectorEditor(state);
        List<FileChanges> parts = new ArrayList<>(List.of(changes));
        FileScan.byBucket(changes.removed())
                .forEach((bucket, files) -> parts.add(vectors.edit(
                        bucket,
                        Map.of(),
                        files.stream().map(entry -> entry.file().fileName()).collect(Collectors.toSet()))));
        return FileChanges.union(parts);
    }

    /**
     * Adds deleted rows to the vectors of some of a bucket's data files, and drops the vectors of those that leave it.
     *
     * @param deletions by the names of their data files
     */
    public FileChanges edit(BucketId bucket, Map<String, DeletionVector> deletions, Set<String> leavingFiles) {
        List<IndexEntry> all = buckets.getOrDefault(bucket, List.of());
        List<IndexEntry> touched = all.stream()
                .filter(entry ->
                        dataFiles(entry).anyMatch(name -> deletions.containsKey(name) || leavingFiles.contains(name)))
                .toList();
        if (touched.isEmpty() && deletions.isEmpty()) {
            return FileChanges.NONE;
        }
        List<IndexEntry> replaced = oneFilePerBucket ? all : touched;
        Map<String, DeletionVector> vectors = new TreeMap<>();
        replaced.forEach(entry -> vectors.putAll(files.readVectors(entry)));
        deletions.forEach((name, rows) -> vectors.merge(name, rows, DeletionVector::union));
        vectors.keySet().removeAll(leavingFiles);
        return FileChanges.ofIndex(
                vectors.isEmpty() ? List.of() : List.of(files.writeVectors(bucket, vectors)), replaced);
    }

    private static Stream<String> dataFiles(IndexEntry entry) {
        return entry.vectors().stream().map(IndexEntry.VectorRange::dataFileName);
    }
}
