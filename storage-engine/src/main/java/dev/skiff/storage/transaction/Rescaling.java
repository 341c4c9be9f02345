package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites partitions with another number of buckets, in one OVERWRITE snapshot. The option {@code bucket} stays as it is, and so
 * do pending files. If another writer changes one of the partitions meanwhile, it fails with CONFLICT.
 */
public final class Rescaling {

    /** Each bucket is a folder with files of its own, so a higher number is a slip. */
    private static final int MOST_BUCKETS = 1 << 20;

    private final @Nullable Integer wanted;
    private final List<? extends Map<String, ? extends @Nullable Object>> specs;
    private final TaskContext context;
    private @Nullable Draft draft;

    /** The files that were rewritten, those that took their place, and the number of buckets that these have. */
    public record Result(List<ManifestEntry> before, List<ManifestEntry> after, int buckets) {}

    private Rescaling(
            @Nullable Integer wanted,
            List<? extends Map<String, ? extends @Nullable Object>> specs,
            TaskContext context) {
        this.wanted = wanted;
        this.specs = specs;
        this.context = context;
    }

    /**
     * Rescales and commits.
     *
     * @param buckets by default as many as the table's options say
     * @param partitions as in a {@link CompactionRequest}
     */
    public static Result run(
            TableHandle store,
            @Nullable Integer buckets,
            List<? extends Map<String, ? extends @Nullable Object>> partitions,
            TaskContext context) {
        Rescaling rescaling = new Rescaling(buckets, partitions, context);
        TrackedTable workspace = new TrackedTable(store);
        TableState committed;
        try {
            committed = workspace.committer(context).commit(rescaling::propose).orElseThrow();
        } finally {
            workspace.discardAll(context::warn);
        }
        Draft done = Objects.requireNonNull(rescaling.draft);
        FileChanges changes = done.changes();
        new Upkeep(store, Map.of(), context).afterCommit(committed, Level0.buckets(changes.added()), true);
        return new Result(changes.removed(), changes.added(), rescaling.count(done.base()));
    }

    private Commit propose(TableState latest) {
        if (draft == null) {
            draft = rewrite(latest);
        } else {
            TableState base = draft.base();
            SchemaCheck.check(base.schema(), latest);
            NamedPartitions partitions = draft.cleared();
            if (!PendingRows.realFiles(partitions, base, context)
                            .equals(PendingRows.realFiles(partitions, latest, context))
                    || !Set.copyOf(partitions.index(base.indexEntries()))
                            .equals(Set.copyOf(partitions.index(latest.indexEntries())))) {
                throw Conflicts.conflict(latest, "another writer changed a partition that was being rescaled");
            }
            checkJobs(latest, draft.changes().removed());
        }
        Draft onLatest = new Draft(latest, draft.changes(), draft.cleared());
        return Overwrites.commitOf(SnapshotOrder.stamp(onLatest, context), latest.schema(), context);
    }

    private Draft rewrite(TableState state) {
        TableSchema schema = state.schema();
        Features.checkStoredOptions(schema, state.store().paths().branch());
        Features.checkWritable(schema);
        int buckets = count(state);
        NamedPartitions chosen =
                specs.isEmpty() ? NamedPartitions.all(schema) : NamedPartitions.matching(schema, specs);
        List<ManifestEntry> files = PendingFiles.without(chosen.liveFiles(state, context));
        if (files.isEmpty()) {
            throw invalid(
                    state, specs.isEmpty() ? "it has no rows in buckets" : "no such partition has rows in buckets");
        }
        checkJobs(state, files);
        context.tally().planRows(Section.storedRows(files));
        NamedPartitions partitions = NamedPartitions.holding(schema, Level0.buckets(files));
        FileChanges removal =
                new FileChanges(List.of(), files, List.of(), List.of(), partitions.index(state.indexEntries()));
        Draft emptied = new Draft(state.withSchema(schema.withBucketCount(buckets)), removal, partitions);
        return new Draft(state, new Replay(emptied, 0, context).rowsOf(files).changes(), partitions);
    }

    private int count(TableState state) {
        TableSchema schema = state.schema();
        if (schema.bucketCount() == -1) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot rescale " + state.store().name() + ": with 'bucket' = '-1' it has no number of buckets");
        }
        if (wanted == null && schema.bucketMode() == BucketMode.POSTPONE) {
            throw invalid(state, "its buckets are postponed, so bucket_num must give their number");
        }
        int buckets = wanted == null ? schema.bucketCount() : wanted;
        if (buckets < 1 || buckets > MOST_BUCKETS) {
            throw invalid(state, "bucket_num must be from 1 to " + MOST_BUCKETS + ", not " + buckets);
        }
        if (buckets > 1 && schema.bucketKeyPositions().isEmpty()) {
            throw invalid(state, "it has no 'bucket-key'");
        }
        return buckets;
    }

    private void checkJobs(TableState state, List<ManifestEntry> files) {
        for (JobPresence job : JobPresence.at(state, context)) {
            if (!job.files(files).isEmpty()) {
                throw job.refusal("rescale", "it would go on with the old number of buckets");
            }
        }
    }

    private static SkiffException invalid(TableState state, String reason) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT, "Cannot rescale " + state.store().name() + ": " + reason);
    }
}
