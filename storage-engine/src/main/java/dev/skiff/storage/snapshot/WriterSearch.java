package dev.skiff.storage.snapshot;

import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a branch's {@link OtherWriters}. It remembers its last answer, so that a commit which has lost a race to a job reads
 * only the job's new snapshots before it tries again.
 */
final class WriterSearch {
    private static final int MOST_READS_AT_ONCE = 64;

    private record Answer(Snapshot snapshot, OtherWriters writers) {}

    private volatile @Nullable Answer last;

    OtherWriters at(TableHandle store, Snapshot newest, TaskContext context) {
        Deque<Snapshot> foreign = new ArrayDeque<>();
        OtherWriters writers = walkBack(store, newest, foreign, context);
        if (!foreign.isEmpty() && isInherited(store, foreign.getFirst())) {
            foreign.removeFirst();
        }
        for (Snapshot snapshot : foreign) {
            writers = writers.after(snapshot);
        }
        last = new Answer(newest, writers);
        return writers;
    }

    /** Collects snapshots, oldest first, back to one whose writers are known, and returns those. */
    private OtherWriters walkBack(TableHandle store, Snapshot newest, Deque<Snapshot> foreign, TaskContext context) {
        List<Optional<Snapshot>> step = List.of(Optional.of(newest));
        while (!step.isEmpty()) {
            for (Optional<Snapshot> found : step) {
                Optional<OtherWriters> known =
                        found.isEmpty() ? Optional.of(OtherWriters.NONE) : known(store, found.get());
                if (known.isPresent()) {
                    return known.get();
                }
                foreign.addFirst(found.orElseThrow());
            }
            List<Long> ids = LongStream.iterate(
                            foreign.getFirst().id() - 1, id -> id >= Snapshot.FIRST_ID, id -> id - 1)
                    .limit(Math.min(foreign.size(), MOST_READS_AT_ONCE))
                    .boxed()
                    .toList();
            step = context.map(ids, store.snapshots()::find);
        }
        return OtherWriters.NONE;
    }

    private Optional<OtherWriters> known(TableHandle store, Snapshot snapshot) {
        Answer answer = last;
        return answer != null && answer.snapshot().equals(snapshot)
                ? Optional.of(answer.writers())
                : SnapshotNotes.of(snapshot)
                        .filter(notes -> notes.branch().equals(store.paths().branch()))
                        .map(SnapshotNotes::others);
    }

    /** A branch starts with a copy of a tagged snapshot, whose job does not write the branch. */
    private static boolean isInherited(TableHandle store, Snapshot snapshot) {
        return !store.paths().isMain()
                && StreamingJob.made(snapshot)
                && !store.snapshots().exists(snapshot.id() - 1)
                && store.onBranch(TablePaths.MAIN_BRANCH).tags().all().stream()
                        .anyMatch(tag -> tag.snapshot().equals(snapshot));
    }
}
