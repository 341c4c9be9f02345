package dev.skiff.storage.transaction;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.compact.MergeCheck;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.write.WriteBuffer;
import dev.skiff.storage.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on one table, used by one thread at a time. It reads one snapshot and its own writes, and commits as one
 * snapshot, as if it had run at the moment of its commit: if that cannot be, because another writer has changed what it
 * read, it fails with CONFLICT. One that read nothing never fails for a lost race. {@link JointCommit} commits several together.
 */
public final class TableTransaction {
    private final TrackedTable workspace;
    private final TableSchema schema;
    private final ReadSet reads = new ReadSet();
    private final Insertions insertions = new Insertions();
    private final Bookkeeping bookkeeping = new Bookkeeping(this);
    private final NewKeys newKeys;
    private final JobRules jobRules;
    private final WriteBuffer buffer;

    private Draft draft;
    /** The schema with the hints of the statements whose rows are in the buffer, and so of the last one. */
    private TableSchema hinted;

    private @Nullable StatementWriter writer;
    private Consumer<String> warnings;
    private boolean pinned;
    private boolean placedPending;
    private boolean mayGoFirst;
    private boolean wentFirst;
    private boolean changesStoredRows;
    private boolean ended;
    private int rebases;

    private TableTransaction(TableState start, TaskContext context) {
        workspace = new TrackedTable(start.store());
        schema = start.schema();
        draft = Draft.on(new TableState(workspace.store(), schema, start.snapshot()));
        newKeys = new NewKeys(start.store().name(), schema);
        jobRules = new JobRules(schema);
        hinted = schema;
        buffer = new WriteBuffer(context.memory().lasting(), WriteBuffer.limitOf(schema));
        warnings = context.warnings();
    }

    public static TableTransaction begin(TableHandle store, TaskContext context) {
        return on(Intents.honour(TableState.latest(store, context.warnings()), true, context), context);
    }

    /** Begins with a committed state that the caller has chosen. */
    public static TableTransaction on(TableState start, TaskContext context) {
        return new TableTransaction(start, context);
    }

    /**
     * Lets the commit count as having come just before plain inserts of other keys that overtake it, where it would else fail
     * for not having read them. Nobody can tell that from the other order if the transaction is a single statement.
     */
    public void allowGoingFirst() {
        mayGoFirst = true;
    }

    public Bookkeeping bookkeeping() {
        return bookkeeping;
    }

    public TableSchema schema() {
        return schema;
    }

    /**
     * The table with the changes of all finished statements. Scans of it count as reads of this transaction. While a
     * writer is open, rows that an interrupted write left hidden on level 0 are first brought into view.
     */
    public TableState state(TaskContext context) {
        checkOpen();
        showHiddenRows(context);
        pinned = true;
        flush(context);
        return reads.observe(draft);
    }

    void showHiddenRows(TaskContext context) {
        if (!pinned
                && writer != null
                && new Upkeep(workspace.untracked(), Map.of(), context).liftHidden(draft.base())) {
            catchUp(context);
        }
    }

    /** As {@link #state}, for scans that the commit need not repeat. */
    public TableState uncheckedState(TaskContext context) {
        checkIdle();
        flush(context);
        return draft.state();
    }

    /** Goes on from a newer state of the table, unless committing there would fail, as the commit then will. */
    public void advanceTo(TableState latest, TaskContext context) {
        checkIdle();
        try {
            moveOnto(new TableState(workspace.store(), latest.schema(), latest.snapshot()), context);
            pinned = reads.any() || insertions.has(Insertions.Kind.CHECKED_KEYS);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CONFLICT && e.code() != ErrorCode.DUPLICATE_KEY) {
                throw e;
            }
        }
    }

    /** @param depth the number of earlier savepoints that are still in use */
    public Savepoint savepoint(int depth, TaskContext context) {
        checkIdle();
        if (buffer.bytes() > Savepoint.roomAt(depth)) {
            flush(context);
        }
        return new Savepoint(this, buffer.content(), hinted, changesStoredRows);
    }

    /** Undoes the changes since the savepoint, and makes later savepoints useless. The snapshot that is read stays the same. */
    public void rollBackTo(Savepoint point, TaskContext context) {
        checkIdle();
        TableState base = draft.base();
        draft = point.draft.isEmpty()
                ? Draft.on(base)
                : moved(point.draft, base, new Conflicts(point.draft.base(), base, context), context);
        if (!buffer.content().equals(point.rows)) {
            buffer.restore(point.rows);
            newKeys.forgetWaiting();
        }
        hinted = point.hinted;
        changesStoredRows = point.changesStoredRows;
        insertions.keepOnly(point.insertions);
        bookkeeping.restore(point.notes);
        workspace.discardAllBut(point.files, draft, context::warn);
    }

    /** Starts a statement, with hints that are laid over the table's options. Only one can be open. */
    public TableWriter newWriter(Map<String, String> hints, TaskContext context) {
        checkIdle();
        TableSchema statementSchema = schema.withOptions(hints);
        Features.checkStoredOptions(schema, workspace.store().paths().branch());
        Features.checkWritable(statementSchema);
        // A bad value must fail the statement now, not once it has been committed.
        WriteOptions.check(statementSchema);

        if (!statementSchema.equals(hinted)) {
            flush(context);
        }
        warnings = context.warnings();
        Guard guard = Guard.of(workspace.store(), schema);
        writer = new StatementWriter(this, statementSchema, context);
        return guard.isActive() ? new GuardedWriter(writer, guard) : writer;
    }

    /** The snapshot that the changes apply to, or have been committed on; 0 if there is none. */
    public long baseSnapshotId() {
        return draft.base().nextSnapshotId() - 1;
    }

    public boolean hasChanges() {
        return !ended && (!draft.isEmpty() || !buffer.isEmpty() || bookkeeping.changesLedger());
    }

    /**
     * Keeps the files that a result on the transaction's own rows may read, whatever becomes of the transaction, until the
     * returned action has run.
     */
    public Runnable keepFiles(TaskContext context) {
        return workspace.keepFiles(context.warnings());
    }

    /**
     * Commits, and ends the transaction whatever comes of it. After any error but COMMIT_UNKNOWN the table is unchanged.
     */
    public void commit(TaskContext context) {
        land(() -> {}, context).ifPresent(committed -> afterCommit(committed, context));
    }

    /** Ends the transaction and removes its files. It does nothing to one that has ended. */
    public void rollback() {
        if (writer != null) {
            writer.close();
        }
        ended = true;
        buffer.close();
        workspace.discardAll(warnings);
    }

    TrackedTable workspace() {
        return workspace;
    }

    Insertions insertions() {
        return insertions;
    }

    Draft draft() {
        return draft;
    }

    ReadSet reads() {
        return reads;
    }

    /** Checks that a statement's rows add only keys to its draft. Those that others add from now on are the commit's concern. */
    void checkNewKeys(Batch rows, Draft before, TaskContext context) {
        pinned = true;
        newKeys.check(rows, before, context);
    }

    /** As {@link #checkNewKeys}, for the last rows of a statement without files, which go into the buffer next. */
    void admitNewKeys(Batch rows, TaskContext context) {
        if (!newKeys.knowsKeysOf(buffer, rows.size())) {
            settle(context);
        }
        newKeys.checkBeside(rows);
        checkNewKeys(rows, draft, context);
        newKeys.noteWaiting(rows);
    }

    /** As {@link #commit} without the upkeep, and with a check that runs in each attempt. */
    Optional<TableState> land(Runnable check, TaskContext context) {
        checkIdle();
        try {
            return !hasChanges()
                    ? Optional.empty()
                    : attempting(
                            committer -> committer.commit(latest -> {
                                Commit commit = propose(latest, context);
                                check.run();
                                return commit;
                            }),
                            context);
        } finally {
            warnings = context.warnings();
            rollback();
        }
    }

    void afterCommit(TableState committed, TaskContext context) {
        bookkeeping.committed(context);
        jobRules.warnings().forEach(context::warn);
        ChainRules.afterCommit(draft, workspace.untracked(), context);
        upkeep(context).afterCommit(committed, draft.changes().buckets(), changesStoredRows);
    }

    /** Others' pending rows are placed only once: those that arrive later count as written after this transaction. */
    void placePending(TaskContext context) {
        if (!placedPending && PendingRows.placeCommitted(workspace.untracked(), draft.base(), context)) {
            catchUp(context);
        }
        placedPending = true;
        flush(context);
        draft = PendingRows.placeOwn(draft, context);
    }

    /** Flushes the rows of the finished statements if they, or the open one's, have run out of room. */
    void makeRoomFor(WriteBuffer rows, TaskContext context) {
        if (!buffer.isEmpty() && (buffer.isFull() || rows.isFull())) {
            settle(context);
        }
    }

    /** Writes the rows of the finished statements to files, and returns a draft for the open one to build on. */
    Draft settle(TaskContext context) {
        // Without reads nothing ties the transaction to its snapshot, and files that are numbered for a newer one are
        // less likely to need rewriting.
        if (!pinned && draft.isEmpty()) {
            catchUp(context);
        }
        flush(context);
        return draft;
    }

    /** Runs a step on a draft. If the draft's base expires under it, it is run again on the latest state. */
    Draft extend(Draft start, UnaryOperator<Draft> step, TaskContext context) {
        try {
            return step.apply(start);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return workspace.committer(context).onLatest(latest -> {
                Conflicts conflicts = new Conflicts(start.base(), latest, context);
                if (conflicts.isSameSnapshot()) {
                    throw e;
                }
                if (pinned) {
                    throw Conflicts.expired(latest);
                }
                SchemaCheck.check(schema, latest);
                return step.apply(moved(start, latest, conflicts, context));
            });
        }
    }

    /** Makes the open statement part of the transaction: its files, if it has any, and then its rows. */
    void accept(@Nullable Draft withFiles, WriteBuffer rows, TableSchema statementSchema, boolean changedStoredRows) {
        draft = withFiles == null ? draft : withFiles;
        buffer.takeFrom(rows);
        hinted = statementSchema;
        changesStoredRows |= changedStoredRows;
    }

    /** Removes the files that are new since the given ones, unless the transaction has taken them. */
    void endStatement(Set<Location> filesBefore) {
        writer = null;
        workspace.discardAllBut(filesBefore, draft, warnings);
    }

    <T> T attempting(Function<Committer, T> work, TaskContext context) {
        Supplier<T> step = () -> work.apply(workspace.committer(context));
        return upkeep(context).liftingAfterConflict(schema, () -> JobRules.patiently(workspace.store(), step, context));
    }

    Commit propose(TableState latest, TaskContext context) {
        Draft ready = SnapshotOrder.stamp(fitOnto(latest, context), context);
        MergeCheck.check(latest, ready.changes(), context);
        ChainRules.check(ready, context);
        if (!changesStoredRows) {
            PendingRows.warning(ready, context).ifPresent(jobRules.warnings()::add);
        }
        Commit commit = Overwrites.commitOf(ready, latest.schema().withOptions(hints()), context);
        commit = commit.from(reads.any(), insertions.in(commit, ready));
        return bookkeeping.complete(commit.inheriting(Inheritance.ofWrite(latest, hinted.options())), latest, context);
    }

    /** Makes the draft hold all the rows, and be safe to commit on the state. */
    Draft fitOnto(TableState latest, TaskContext context) {
        bookkeeping.check(latest, context);
        workspace.discardAllBut(Set.of(), draft, context::warn);
        List<JobPresence> jobs = JobPresence.at(latest, context);
        boolean lifts = lifts(context);
        if (!jobs.isEmpty()) {
            // A refusal must come before a conflict with the job, after which the statement would only run again.
            flush(context);
            jobRules.check(jobs, draft.changes(), lifts, context);
        }
        moveOnto(latest, context);
        flush(context);
        jobRules.check(jobs, draft.changes(), lifts, context);
        jobRules.noteSilent(StreamingJobs.at(latest.store(), latest.snapshot(), context), context);
        draft = jobRules.admit(jobs, draft, context);
        return draft;
    }

    private void catchUp(TaskContext context) {
        workspace.committer(context).onLatest(latest -> moveOnto(latest, context));
    }

    private Draft moveOnto(TableState latest, TaskContext context) {
        SchemaCheck.check(schema, latest);
        Conflicts conflicts = new Conflicts(draft.base(), latest, context);
        List<Predicate> scans = reads.scans();
        PendingRows.checkNonePlaced(draft.base(), latest, conflicts, scans, context);
        if (mayGoFirst && draft.cleared().isEmpty() && (wentFirst || conflicts.hasChanged(scans))) {
            conflicts.checkHiddenRows(scans);
            flush(context);
            conflicts.checkCouldHaveGoneFirst(draft.changes());
            wentFirst = true;
        } else {
            conflicts.checkReads(scans);
        }
        if (insertions.has(Insertions.Kind.CHECKED_KEYS)
                && !conflicts.changedFiles().isEmpty()) {
            flush(context);
            newKeys.checkRace(draft, latest, conflicts, !insertions.has(Insertions.Kind.UNCHECKED_KEYS), context);
        }
        draft = moved(draft, latest, conflicts, context);
        return draft;
    }

    private Draft moved(Draft start, TableState latest, Conflicts conflicts, TaskContext context) {
        if (conflicts.isSameSnapshot()) {
            return start;
        }
        boolean keysAreApart = wentFirst || (jobRules.hasRenumbered() && !conflicts.sharesKeys(start.changes()));
        return new Rebase(start, latest.withSchema(schema), conflicts, keysAreApart, rebases++, context).run();
    }

    private void flush(TaskContext context) {
        if (!buffer.isEmpty()) {
            draft = extend(draft, start -> start.flush(buffer.rows(context), hinted, 0, context), context);
            buffer.close();
            newKeys.forgetWaiting();
        }
    }

    /** Whether the rows need a second snapshot to come into view. */
    boolean lifts(TaskContext context) {
        return upkeep(context).lifts(schema, changesStoredRows);
    }

    private Upkeep upkeep(TaskContext context) {
        return new Upkeep(workspace.untracked(), hints(), context);
    }

    Map<String, String> hints() {
        return hinted.options().overridesOf(schema.options());
    }

    void checkIdle() {
        checkOpen();
        if (writer != null) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "A statement is still writing to " + workspace.store().name());
        }
    }

    private void checkOpen() {
        if (ended) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "The transaction on " + workspace.store().name() + " has ended");
        }
    }
}
