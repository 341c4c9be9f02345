package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.FileIndexer;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.write.NamedPartitions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds and drops a table's indexes, each time in one commit. */
public final class IndexJobs {
    private IndexJobs() {}

    /**
     * Returns the number of data files whose indexes changed. To a running job this is a compaction, since it replaces entries.
     *
     * @param partitions as in {@link CompactionRequest}
     */
    public static long rewriteFileIndexes(
            TableHandle store, List<Map<String, @Nullable Object>> partitions, TaskContext context) {
        context.awaitTurn(Turn.Size.LONG);
        return new Compaction(store, Map.of(), context)
                .run((state, jobs) -> new Compaction.Work(
                        CompactionJob.notLeftTo(jobs, named(state, partitions).liveFiles(state, context), context),
                        new FileIndexer(state, context)))
                .map(committed ->
                        store
                                .manifests()
                                .read(Objects.requireNonNull(committed.snapshot())
                                        .deltaManifestList())
                                .stream()
                                .mapToLong(ManifestFile::addedFiles)
                                .sum())
                .orElse(0L);
    }

    static NamedPartitions named(TableState state, List<Map<String, @Nullable Object>> partitions) {
        return partitions.isEmpty()
                ? NamedPartitions.all(state.schema())
                : NamedPartitions.matching(state.schema(), partitions);
    }
}
