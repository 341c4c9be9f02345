package dev.skiff.storage.compact;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;

/** Compacts buckets of one state of a table. Several threads may use it. */
public sealed interface Compactor
        permits EvolutionCompactor,
                FileIndexer,
                KeyedCompactor,
                ClusteredKeyCompactor,
                AppendCompactor,
                SortingCompactor,
                IncrementalClusterer {
    static Compactor of(TableState state, Effort effort, TaskContext context) {
        TableSchema schema = state.schema();
        if (RowTracking.spreadsRows(schema)) {
            return new EvolutionCompactor(state, effort, context);
        }
        if (schema.hasPrimaryKey()) {
            return schema.overridesKeyOrder()
                    ? new ClusteredKeyCompactor(state, effort, context)
                    : new KeyedCompactor(state, effort, context);
        }
        return schema.options().flag("clustering.incremental")
                ? new IncrementalClusterer(state, effort, context)
                : new AppendCompactor(state, effort, context);
    }

    static Compactor of(TableState state, CompactionRequest request, TaskContext context) {
        return switch (request.strategy()) {
            case FULL -> of(state, Effort.FULL, context);
            case MINOR -> of(state, Effort.DUE, context);
            case ORDER, ZORDER, HILBERT -> SortingCompactor.of(state, request, context);
        };
    }

    /** Compacts the buckets of the given files, which are all that those buckets have. */
    FileChanges compact(List<ManifestEntry> files);

    /** As {@link #compact}, and drops the records that have expired. Whoever commits that must tell the user. */
    default Compacted compactAndExpire(List<ManifestEntry> files) {
        return new Compacted(compact(files), 0);
    }
}
