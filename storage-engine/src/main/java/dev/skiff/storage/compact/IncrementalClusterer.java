package dev.skiff.storage.compact;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.write.Clustering;
import dev.skiff.storage.write.DeletionVectorEditor;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.List;

/**
 * Compacts an append table with {@code clustering.incremental}. Each level above 0 is a run that was sorted as a whole, and runs
 * are picked as in a primary-key table. A write leaves its files alone, since each sort would soon be done again.
 */
final class IncrementalClusterer implements Compactor {

    private final TableState state;
    private final Effort effort;
    private final UniversalPolicy policy;
    private final TaskContext context;

    IncrementalClusterer(TableState state, Effort effort, TaskContext context) {
        this.state = state;
        this.effort = effort;
        this.context = context;
        policy = UniversalPolicy.of(state.schema());
    }

    @Override
    public FileChanges compact(List<ManifestEntry> files) {
        if (effort == Effort.AFTER_WRITE) {
            return FileChanges.NONE;
        }
        Clustering clustering = Clustering.of(state.schema())
                .orElseThrow(
                        () -> new SkiffException(
                                ErrorCode.INVALID_ARGUMENT,
                                "Cannot compact " + state.store().name()
                                        + ": 'clustering.incremental' needs 'clustering.columns', and a strategy other than 'none'"));
        SortingCompactor sorter = new SortingCompactor(state, clustering, context);
        List<FileChanges> changes = new ArrayList<>();
        for (List<ManifestEntry> bucket : FileScan.byBucket(files).values()) {
            List<SortedRun> runs = SortedRun.of(bucket);
            int count = effort == Effort.DUE ? policy.due(runs) : runs.size();
            if (count > 0 && !isSettled(runs)) {
                changes.add(sorter.sort(SortedRun.filesOf(runs.subList(0, count)), policy.outputLevel(runs, count)));
            }
        }
        return DeletionVectorEditor.dropWithFiles(state, FileChanges.union(changes));
    }

    private boolean isSettled(List<SortedRun> runs) {
        TableSchema schema = state.schema();
        return runs.size() == 1
                && runs.get(0).level() >= schema.levelCount() - 1
                && runs.get(0).files().stream()
                        .allMatch(file -> state.deletedRows(file) == 0
                                && clusteringIds(state.schemaOf(file)).equals(clusteringIds(schema)));
    }

    private static List<Integer> clusteringIds(TableSchema schema) {
        return schema.rowType().project(schema.clusteringPositions()).fields().stream()
                .map(Field::id)
                .toList();
    }
}
