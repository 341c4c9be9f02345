package dev.skiff.storage.compact;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Joins the small files of an append table. Only neighbours are joined where a bucket's rows have an order. */
final class AppendCompactor implements Compactor {
    /** A write does not pay for rewriting files of this size, which a bulk load leaves by the dozen. */
    private static final long MOST_BYTES_AFTER_WRITE = 32 << 20;

    /** Rewriting a file of this size costs less than keeping it. */
    private static final long TRIVIAL_BYTES = 256 << 10;

    private final TableState state;
    private final Effort effort;
    private final TaskContext context;
    private final TableOutput output;
    private final BucketReader reader;
    private final int minFiles;
    private final boolean ordered;

    AppendCompactor(TableState state, Effort effort, TaskContext context) {
        this.state = state;
        this.effort = effort;
        this.context = context;
        output = new TableOutput(state.store(), state.schema());
        reader = new BucketReader(state, context);
        minFiles = Math.max(2, state.schema().options().positive("compaction.min.file-num", 5));
        ordered = state.schema().bucketMode() == BucketMode.FIXED;
    }

    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        List<List<ManifestEntry>> groups = new ArrayList<>();
        FileScan.byBucket(files).values().forEach(bucket -> groups.addAll(groups(bucket)));
        groups.forEach(group -> context.tally().planRows(Section.storedRows(group)));
        return DeletionVectorEditor.dropWithFiles(state, FileChanges.union(context.map(groups, this::join)));
    }

    static void forEachBatch(BucketReader reader, List<ManifestEntry> files, Consumer<Batch> action) {
        for (ManifestEntry entry : files) {
            try (BatchReader batches = reader.rows(entry)) {
                for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                    action.accept(rows);
                }
            }
        }
    }

    private List<List<ManifestEntry>> groups(List<ManifestEntry> bucket) {
        List<ManifestEntry> files = new ArrayList<>(bucket);
        if (ordered) {
            files.sort(Comparator.comparingLong(entry -> entry.file().minSequenceNumber()));
        }
        List<List<ManifestEntry>> stretches = new ArrayList<>();
        stretches.add(new ArrayList<>());
        for (ManifestEntry entry : files) {
            if (isCandidate(entry)) {
                stretches.get(stretches.size() - 1).add(entry);
            } else if (ordered) {
                stretches.add(new ArrayList<>());
            }
        }
        if (effort == Effort.FULL) {
            return stretches.stream()
                    .filter(group -> group.size() > 1 || group.stream().anyMatch(this::hasDeletedRows))
                    .toList();
        }
        return stretches.stream()
                .map(AppendCompactor::dueTail)
                .filter(group -> group.size() >= minFiles)
                .toList();
    }

    /** Files above level 0 were clustered, and joining them would undo that. */
    private boolean isCandidate(ManifestEntry entry) {
        double limit = KeyedCompactor.LARGE_SHARE * output.targetFileSize();
        boolean small = entry.file().fileSize()
                < (effort == Effort.AFTER_WRITE ? Math.min(limit, MOST_BYTES_AFTER_WRITE) : limit);
        return entry.file().level() == 0 && (small || (effort == Effort.FULL && hasDeletedRows(entry)));
    }

    private boolean hasDeletedRows(ManifestEntry entry) {
        return state.deletedRows(entry) > 0;
    }

    /**
     * The longest tail whose first file is not far larger than the rest together. A row is then rewritten only
     * logarithmically often, and the files that stay grow geometrically, so there are few.
     */
    static List<ManifestEntry> dueTail(List<ManifestEntry> files) {
        long rest = files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        for (int first = 0; first < files.size(); first++) {
            long size = files.get(first).file().fileSize();
            rest -= size;
            if (size <= Math.max(TRIVIAL_BYTES, rest)) {
                return files.subList(first, files.size());
            }
        }
        return List.of();
    }

    private FileChanges join(List<ManifestEntry> files) {
        try (RollingWriter writer = output.rewrittenFiles(files.get(0), 0, context)
                .numberedFrom(files.get(0).file().minSequenceNumber())) {
            forEachBatch(reader, files, writer::write);
            return FileChanges.ofData(writer.finish(), files);
        }
    }
}
