package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Attempt;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.compact.Effort;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What a {@link JointCommit} does to each of its tables. */
final class JointSteps {
    private JointSteps() {}

    static void checkReads(TableTransaction table, TaskContext context) {
        table.reads().checkUnchanged(table.draft().base(), context);
    }

    /** Throws what a commit would throw now, and otherwise does as much of its work as it can. */
    static void getReady(TableTransaction table, TaskContext context) {
        table.checkIdle();
        table.attempting(committer -> committer.onLatest(latest -> table.fitOnto(latest, context)), context);
    }

    /** Commits a snapshot that changes nothing, on a state that the changes fit. No writer of Skiff's follows it unasked. */
    static TableState hold(TableTransaction table, Share share, TaskContext context) {
        return table.attempting(
                        committer -> committer.commit(latest -> {
                            table.fitOnto(latest, context);
                            return new Commit(CommitKind.COMPACT, FileChanges.NONE).as(share);
                        }),
                        context)
                .orElseThrow();
    }

    /** The snapshots that are to follow the one that holds the table: the changes, and any that brings them into view. */
    static List<Attempt> prepareAfter(
            TableTransaction table, TableState held, UUID id, Map<String, Long> holds, TaskContext context) {
        Committer committer = table.workspace().committer(context);
        Commit commit = table.propose(held, context);
        boolean lifts = commit.kind() == CommitKind.APPEND && table.lifts(context);
        Attempt first = committer.prepare(held, commit.as(new Share(id, !lifts, holds)));
        if (!lifts) {
            return List.of(first);
        }
        FileChanges lifting = Upkeep.lifting(
                first.result().withSchema(held.schema().withOptions(table.hints())), Effort.AFTER_WRITE, context);
        return List.of(
                first,
                committer.prepare(
                        first.result(), new Commit(CommitKind.COMPACT, lifting).as(new Share(id, true, holds))));
    }
}
