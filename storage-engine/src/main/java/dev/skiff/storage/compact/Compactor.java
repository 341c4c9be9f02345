package dev.skiff.storage.compact;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;

/** Compacts buckets of one state of a table. Several threads may use it. */
public sealed interface Compactor permits EvolutionCompactor, KeyedCompactor, AppendCompactor, SortingCompactor {
    static Compactor of(TableState state, Effort effort, TaskContext context) {
        if (RowTracking.spreadsRows(state.schema())) {
            return new EvolutionCompactor(state, effort, context);
        }
        return state.schema().hasPrimaryKey()
                ? new KeyedCompactor(state, effort, context)
                : new AppendCompactor(state, effort, context);
    }

    static Compactor of(TableState state, CompactionRequest request, TaskContext context) {
        return switch (request.strategy()) {
            case FULL -> of(state, Effort.FULL, context);
            case MINOR -> of(state, Effort.DUE, context);
            case ORDER, ZORDER -> new SortingCompactor(state, request, context);
        };
    }

    /** Compacts the buckets of the given files, which are all that those buckets have. */
    FileChanges compact(List<ManifestEntry> files);

    /** As {@link #compact}, and drops the records that have expired. Whoever commits that must tell the user. */
    default Compacted compactAndExpire(List<ManifestEntry> files) {
        return new Compacted(compact(files), 0);
    }
}
