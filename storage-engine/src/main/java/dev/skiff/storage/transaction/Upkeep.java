package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.compact.Effort;
import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.maintain.AutomaticTags;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.ChangelogProducer;
import dev.skiff.storage.write.FileChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a writer does for a table beside writing to it: compaction, automatic tags, and the expiry of partitions and snapshots. */
final class Upkeep {
    /** Other writers compact too, so one whose plans they keep spoiling leaves the work to them. */
    private static final int MOST_OPTIONAL_PLANS = 2;

    private final TableHandle store;
    private final Map<String, String> hints;
    private final TaskContext context;

    Upkeep(TableHandle store, Map<String, String> hints, TaskContext context) {
        this.store = store;
        this.hints = hints;
        this.context = context;
    }

    /**
     * Follows a commit that has landed, and so fails only if its rows cannot be brought into view.
     *
     * @param mustShow whether the rows must show even in a {@code write-only} table
     */
    void afterCommit(TableState committed, Set<BucketId> written, boolean mustShow) {
        TableSchema schema = committed.schema().withOptions(hints);
        boolean writeOnly = schema.isWriteOnly();
        if (lifts(committed.schema(), mustShow)) {
            context.engine().admission().runUpkeep(false, () -> show(committed, written));
        } else if (committed.schema().hidesLevel0()) {
            context.warn("The table " + store.name() + " is 'write-only', so its new rows show only after sys.compact");
        } else if (!writeOnly) {
            optionally("compact", () -> compact(committed.withSchema(schema), written));
        }
        expire(committed);
        if (schema.options().has(AutomaticTags.OPTION)) {
            optionally("tag", () -> AutomaticTags.followBatch(store, schema.options(), context));
            IcebergMetadata.publish(store, committed.schema().options(), context);
        }
    }

    /** Whether a commit is followed by a compaction without which its rows do not show to readers of the stored schema. */
    boolean lifts(TableSchema stored, boolean mustShow) {
        return stored.hidesLevel0() && (mustShow || !stored.withOptions(hints).isWriteOnly());
    }

    /** The files on level 0, but for those that a running job will lift. */
    static List<ManifestEntry> hiddenFiles(TableState state, TaskContext context) {
        return JobPresence.compactedBy(JobPresence.at(state, context)).negate().files(state.level0Files(context));
    }

    /** The changes that lift the {@link #hiddenFiles}. */
    static FileChanges lifting(TableState state, Effort effort, TaskContext context) {
        Set<BucketId> buckets = Level0.buckets(hiddenFiles(state, context));
        return Compactor.of(state, effort, context).compact(state.liveFiles(buckets, context));
    }

    /** Runs a step of a commit. Hidden rows may be the cause of a conflict, and would be so again at each try. */
    <T> T liftingAfterConflict(TableSchema schema, Supplier<T> step) {
        try {
            return step.get();
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CONFLICT && schema.hidesLevel0()) {
                optionally("compact", this::liftLevel0);
            }
            throw e;
        }
    }

    /** Lifts what an interrupted write has left hidden in the state, and says whether there was any. */
    boolean liftHidden(TableState state) {
        boolean any =
                state.schema().hidesLevel0() && !hiddenFiles(state, context).isEmpty();
        if (any) {
            liftLevel0();
        }
        return any;
    }

    /** Lifts all of level 0 in one snapshot, so that each commit that waits there shows whole. */
    void liftLevel0() {
        liftLevel0(bucket -> false);
    }

    private void liftLevel0(BucketTest needed) {
        Set<ManifestEntry.Identity> awaited = new HashSet<>();
        new Compaction(store, hints, context).run((state, jobs) -> {
            if (!jobs.isEmpty()
                    && !JobPresence.compactedBy(jobs)
                            .files(needed.files(state.level0Files(context)))
                            .isEmpty()) {
                throw new SkiffException(ErrorCode.IN_USE, "A streaming job has opened its partition meanwhile");
            }
            List<ManifestEntry> hidden = hiddenFiles(state, context);
            if (awaited.isEmpty()) {
                hidden.forEach(entry -> awaited.add(entry.identity()));
            }
            boolean waiting = hidden.stream().anyMatch(entry -> awaited.contains(entry.identity()));
            return plan(state, waiting ? Level0.buckets(hidden) : Set.of());
        });
    }

    void expire(TableState committed) {
        TableSchema schema = committed.schema().withOptions(hints);
        if (!schema.isWriteOnly() && schema.options().has(AutomaticTags.OPTION)) {
            optionally(
                    "tag",
                    () -> AutomaticTags.of(schema.options())
                            .filter(tags -> tagger(committed, context).isEmpty())
                            .ifPresent(tags -> tags.create(store, context)));
        }
        if (!schema.isWriteOnly() && schema.options().has(PartitionExpiry.OPTION)) {
            optionally(
                    "expire the partitions of",
                    () -> new PartitionExpiry(store, hints, context).afterCommit(committed));
        }
        // Iceberg's readers must have the new files before expiry takes the old.
        IcebergMetadata.publish(store, committed.schema().options(), context);
        SnapshotExpiry.afterCommit(store, schema, context);
        IcebergMetadata.publish(store, committed.schema().options(), context);
    }

    /**
     * A running job that does the upkeep tags every writer's snapshots. If its clock is in another zone it names them otherwise,
     * and would fail on one that has a tag already.
     */
    static Optional<JobPresence> tagger(TableState state, TaskContext context) {
        return JobPresence.at(state, context).stream()
                .filter(JobPresence::compacts)
                .findFirst();
    }

    private void show(TableState committed, Set<BucketId> written) {
        try {
            // The commit cannot be taken back, so it is too late to cancel.
            new Upkeep(store, hints, context.withCancellation(new Cancellation())).liftLevel0(written::contains);
        } catch (RuntimeException | OutOfMemoryError e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The change to " + store.name() + " is stored in snapshot "
                            + Objects.requireNonNull(committed.snapshot()).id()
                            + ", but may show only after the next write or sys.compact. " + e.getMessage(),
                    e);
        }
    }

    private void compact(TableState committed, Set<BucketId> written) {
        ChangelogProducer producer = ChangelogProducer.of(committed.schema());
        boolean owesChangelog = producer == ChangelogProducer.LOOKUP || producer == ChangelogProducer.FULL_COMPACTION;
        int[] plans = {0};
        Runnable compaction = () -> new Compaction(store, hints, context).run((state, jobs) -> {
            if (!owesChangelog && (++plans[0] > MOST_OPTIONAL_PLANS || !jobs.isEmpty())) {
                return plan(state, Set.of());
            }
            BucketTest free = JobPresence.compactedBy(jobs).negate();
            return plan(state, written.stream().filter(free::accepts).collect(Collectors.toSet()));
        });
        context.engine().admission().runUpkeep(!owesChangelog, compaction);
    }

    private Compaction.Work plan(TableState state, Set<BucketId> buckets) {
        List<ManifestEntry> files = buckets.isEmpty() ? List.of() : state.liveFiles(buckets, context);
        return new Compaction.Work(files, Compactor.of(state, Effort.AFTER_WRITE, context));
    }

    private void optionally(String action, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            context.warn("Could not " + action + " " + store.name() + "; a later write will. " + e.getMessage());
        }
    }
}
