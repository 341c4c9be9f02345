package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.Partitions;
import java.util.Map;

/** Compaction as a job of its own, which works on {@code write-only} tables too. */
public final class CompactionJob {
    private CompactionJob() {}

    /** Compacts and commits, with the hints laid over the table's options. Then snapshots expire. */
    public static void run(
            TableStore store, CompactionRequest request, Map<String, String> hints, TaskContext context) {
        new Compaction(store, hints, context)
                .run(state -> {
                    Partitions partitions = request.partitions().isEmpty()
                            ? Partitions.all(state.schema())
                            : Partitions.matching(state.schema(), request.partitions());
                    return Compaction.Plan.of(
                            state, partitions.liveFiles(state, context), Compactor.of(state, request, context));
                })
                .ifPresent(new Upkeep(store, hints, context)::expire);
    }
}
