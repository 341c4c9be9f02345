package dev.skiff.storage.maintain;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds the files of one branch that another lacks. That is the rows that it lacks only if neither has ever rewritten or removed a
 * file, so both must be append tables with a whole history of appends.
 */
public final class BranchMerge {
    private final TableHandle source;
    private final TableHandle target;
    private final TaskContext context;
    private List<ManifestEntry> lacking = List.of();

    private BranchMerge(TableHandle source, TableHandle target, TaskContext context) {
        this.source = source;
        this.target = target;
        this.context = context;
    }

    /** Returns the files that the target has gained. */
    public static List<ManifestEntry> run(TableHandle source, TableHandle target, TaskContext context) {
        target.checkMayRewrite("merge the branches of");
        BranchMerge merge = new BranchMerge(source, target, context);
        if (source.paths().branch().equals(target.paths().branch())) {
            throw merge.refusal("they are the same");
        }
        Intents.settle(source, context);
        Commits.run(target, context, merge::propose);
        return merge.lacking;
    }

    private Commit propose(TableState latest) {
        TableState from = TableState.latest(source);
        Features.checkWritable(from.schema());
        checkOnlyAppends(from);
        checkOnlyAppends(latest);
        if (!haveSameLayout(from.schema(), latest.schema())) {
            throw refusal("their columns, partitions, buckets or folders differ");
        }
        Set<ManifestEntry.Identity> present =
                latest.liveFiles(context).stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        lacking = from.liveFiles(context).stream()
                .filter(entry -> !present.contains(entry.identity()))
                .toList();
        List<Long> known = target.schemas().ids();
        lacking.stream().map(entry -> entry.file().schemaId()).distinct().forEach(id -> {
            if (!known.contains(id)
                    || !haveSameLayout(
                            source.schemas().byId(id), target.schemas().byId(id))) {
                throw refusal("some files were written under schema " + id + ", which the two do not share");
            }
        });
        return new Commit(CommitKind.APPEND, FileChanges.ofData(lacking, List.of()));
    }

    private static boolean haveSameLayout(TableSchema one, TableSchema other) {
        return one.rowType().equals(other.rowType())
                && SuccessorSchemas.canShareHistory(one, other)
                && Stream.of("bucket", "bucket-key", "bucket-function.type")
                        .allMatch(key ->
                                one.options().string(key).equals(other.options().string(key)));
    }

    private void checkOnlyAppends(TableState state) {
        Guard.of(state).checkMayManage("merge the branches of");
        String branch = "'" + state.store().paths().branch() + "'";
        if (state.schema().hasPrimaryKey()) {
            throw refusal(branch + " has a primary key");
        }
        if (RowTracking.isOn(state.schema())) {
            throw refusal(branch + " has 'row-tracking.enabled', and each has given out the same row ids");
        }
        if (state.snapshot() == null) {
            throw refusal(branch + " has no snapshot");
        }
        for (long id = Snapshot.FIRST_ID; id < state.nextSnapshotId(); id++) {
            context.checkCancelled();
            Snapshot snapshot = state.store().snapshots().find(id).orElse(null);
            if (snapshot == null) {
                throw refusal(branch + " has no snapshot " + id + ", so its history may hold more than appends");
            }
            // An empty snapshot, such as one that held the table for a transaction, changes no file.
            if (snapshot.commitKind() != CommitKind.APPEND
                    && !state.store()
                            .manifests()
                            .read(snapshot.deltaManifestList())
                            .isEmpty()) {
                throw refusal("snapshot " + id + " of " + branch + " is no APPEND but " + snapshot.commitKind());
            }
        }
        if (state.indexEntries().stream().anyMatch(IndexEntry::isDeletionVectors)) {
            throw refusal(branch + " has deleted rows");
        }
    }

    private SkiffException refusal(String reason) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "Cannot merge the branch '" + source.paths().branch() + "' of " + source.name() + " into '"
                        + target.paths().branch() + "': " + reason);
    }
}
