package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the files of one state that a predicate needs, and says which of them must be merged. */
public final class FileScan {
    private final TableState state;
    private final FileFilter filter;
    private final TaskContext context;
    private final Optional<Integer> onlyBucket;

    public FileScan(TableState state, Predicate predicate, TaskContext context) {
        this.state = state;
        this.filter = new FileFilter(state, context.allows(FastPath.FILE_PRUNING) ? predicate : Predicate.always());
        this.context = context;
        this.onlyBucket = state.schema().options().integer("scan.bucket");
    }

    /** The files of each bucket, with the buckets in the order in which they first come. */
    public static Map<BucketId, List<ManifestEntry>> byBucket(List<ManifestEntry> files) {
        return files.stream()
                .collect(Collectors.groupingBy(ManifestEntry::bucketId, LinkedHashMap::new, Collectors.toList()));
    }

    /** The number of live files before any pruning, from the manifest lists alone. */
    public long totalFiles() {
        return state.manifests().stream()
                        .mapToLong(manifest -> manifest.addedFiles() - manifest.deletedFiles())
                        .sum()
                + state.changes().stream()
                        .mapToLong(change -> change.isAdd() ? 1 : -1)
                        .sum();
    }

    /** The live files on the given levels that may bear on a match. */
    public List<ManifestEntry> files(Levels levels) {
        return onLevels(state.liveFiles(filter, context), levels);
    }

    private List<ManifestEntry> onLevels(List<ManifestEntry> live, Levels levels) {
        int lowest = levels.lowest(state.schema());
        Set<String> uncommitted = levels == Levels.VISIBLE
                ? state.changes().stream()
                        .map(change -> change.file().fileName())
                        .collect(Collectors.toSet())
                : Set.of();
        return live.stream()
                .filter(this::isInReadBucket)
                .filter(entry -> entry.file().level() >= lowest
                        || uncommitted.contains(entry.file().fileName()))
                .toList();
    }

    /** The files that some delta or changelog manifests add, and that may bear on a match. */
    public List<ManifestEntry> addedBy(List<ManifestFile> manifests) {
        List<ManifestEntry> added = new FileListing(state.store(), state.schema(), filter)
                .added(manifests, context).stream().filter(this::isInReadBucket).toList();
        return ColumnChanges.without(added, state.store(), state.schema());
    }

    /** Only {@link #sections} can have pending files. */
    private boolean isInReadBucket(ManifestEntry entry) {
        return !PendingFiles.isPending(entry) && entry.bucket() == onlyBucket.orElse(entry.bucket());
    }

    /**
     * The {@link #files} in sections, pruned by their values where that cannot bring an old version back.
     *
     * @param wholeRecords whether every merged row is one of the stored records
     */
    public List<Section> sections(Levels levels, boolean wholeRecords) {
        TableSchema schema = state.schema();
        List<ManifestEntry> live = state.liveFiles(filter, context);
        List<ManifestEntry> files = onLevels(live, levels);
        if (!schema.hasPrimaryKey()) {
            return List.of(Section.raw(filter.matching(files)));
        }
        boolean oneLiveRecordAboveZero = schema.hidesLevel0() || schema.hasDeletionVectors();
        List<Section> sections = new ArrayList<>();
        if (levels == Levels.VISIBLE && onlyBucket.isEmpty() && schema.mergesPendingOnRead()) {
            files = mergeWithPending(files, PendingFiles.in(live), sections);
        }
        for (List<ManifestEntry> bucket : byBucket(files).values()) {
            for (Section section : UnsortedFiles.sections(schema, bucket)) {
                List<ManifestEntry> members = section.files();
                boolean raw = !section.merged()
                        || (oneLiveRecordAboveZero
                                && members.stream()
                                        .allMatch(entry -> entry.file().level() > 0));
                if (raw && context.allows(FastPath.RAW_READ)) {
                    sections.add(Section.raw(
                            members.stream().filter(filter::mayMatchValues).toList()));
                } else if (!wholeRecords || members.stream().anyMatch(filter::mayMatchValues)) {
                    sections.add(new Section(section.runs(), true));
                }
            }
        }
        return sections;
    }

    /** Adds a section for each partition that has pending files, and returns the files of the other partitions. */
    private static List<ManifestEntry> mergeWithPending(
            List<ManifestEntry> files, List<ManifestEntry> pending, List<Section> sections) {
        Map<BinaryRow, List<ManifestEntry>> partitions = new LinkedHashMap<>();
        pending.forEach(entry -> partitions
                .computeIfAbsent(entry.partition(), key -> new ArrayList<>())
                .add(entry));
        List<ManifestEntry> others = new ArrayList<>();
        files.forEach(
                entry -> partitions.getOrDefault(entry.partition(), others).add(entry));
        partitions.values().forEach(partition -> sections.add(UnsortedFiles.merging(partition)));
        return others;
    }
}
