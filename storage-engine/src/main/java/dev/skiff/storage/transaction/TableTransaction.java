package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.WriteBuffer;
import dev.skiff.storage.write.WriteOptions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on one table, used by one thread at a time. It reads one snapshot and its own writes, and commits as one
 * snapshot, as if it had run at the moment of its commit: if that cannot be, because another writer has changed what it
 * read, it fails with CONFLICT. One that read nothing never fails for a lost race.
 */
public final class TableTransaction {
    private final Workspace workspace;
    private final TableSchema schema;
    private final ReadSet reads = new ReadSet();
    private final WriteBuffer buffer;

    private Draft draft;
    /** The schema with the hints of the statements whose rows are in the buffer, and so of the last one. */
    private TableSchema hinted;

    private @Nullable StatementWriter writer;
    private Consumer<String> warnings;
    private boolean pinned;
    private boolean changesStoredRows;
    private boolean ended;
    private int rebases;

    private TableTransaction(TableStore store, TaskContext context) {
        workspace = Workspace.of(store);
        TableState latest = TableState.latest(store, context.warnings());
        schema = latest.schema();
        draft = Draft.on(new TableState(workspace.store(), schema, latest.snapshot()));
        hinted = schema;
        buffer = new WriteBuffer(context.memory(), WriteBuffer.limitOf(schema));
        warnings = context.warnings();
    }

    public static TableTransaction begin(TableStore store, TaskContext context) {
        return new TableTransaction(store, context);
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
        if (!pinned
                && writer != null
                && schema.hidesLevel0()
                && !draft.base().level0Files(context).isEmpty()) {
            new Upkeep(workspace.untracked(), Map.of(), context).liftLevel0();
            catchUp(context);
        }
        pinned = true;
        flush(context);
        return draft.state().observedBy(reads::add);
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
        writer = new StatementWriter(this, statementSchema, context);
        return writer;
    }

    public boolean hasChanges() {
        return !ended && !(draft.isEmpty() && buffer.isEmpty());
    }

    /** Throws what a commit would throw now for a conflict, and otherwise gets as ready for one as it can. */
    public void checkConflicts(TaskContext context) {
        checkIdle();
        workspace.committer(context).onLatest(latest -> {
            moveOnto(latest, context);
            flush(context);
            return latest;
        });
    }

    /**
     * Commits, and ends the transaction whatever comes of it. After any error but COMMIT_UNKNOWN the table is unchanged.
     */
    public void commit(TaskContext context) {
        checkIdle();
        Upkeep upkeep = new Upkeep(workspace.untracked(), hints(), context);
        Optional<TableState> committed;
        try {
            committed = hasChanges()
                    ? workspace.committer(context).commit(latest -> propose(latest, context))
                    : Optional.empty();
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CONFLICT && schema.hidesLevel0()) {
                upkeep.afterConflict();
            }
            throw e;
        } finally {
            warnings = context.warnings();
            rollback();
        }
        committed.ifPresent(state -> upkeep.afterCommit(state, draft.changes().buckets(), changesStoredRows));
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

    Workspace workspace() {
        return workspace;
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
                if (new Conflicts(start.base(), latest, context).isSameSnapshot()) {
                    throw e;
                }
                if (pinned) {
                    throw Conflicts.expired(latest);
                }
                return step.apply(moved(start, latest, context));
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

    /** Holds in every file that the transaction's scans have read. */
    Predicate scanned(TaskContext context) {
        return context.allows(FastPath.FILE_PRUNING) ? Predicate.or(reads.scans()) : Predicate.always();
    }

    void noteRead(Predicate scan) {
        reads.add(scan);
    }

    /** Removes the files that are new since the given ones, unless the transaction has taken them. */
    void endStatement(Set<Location> filesBefore) {
        writer = null;
        workspace.discardAllBut(filesBefore, draft, warnings);
    }

    private Commit propose(TableState latest, TaskContext context) {
        workspace.discardAllBut(Set.of(), draft, context::warn);
        moveOnto(latest, context);
        flush(context);
        return Overwrites.commitOf(draft, latest.schema().withOptions(hints()), context);
    }

    private void catchUp(TaskContext context) {
        workspace.committer(context).onLatest(latest -> moveOnto(latest, context));
    }

    private Draft moveOnto(TableState latest, TaskContext context) {
        draft = moved(draft, latest, context);
        return draft;
    }

    private Draft moved(Draft start, TableState latest, TaskContext context) {
        SchemaCheck.check(schema, latest);
        Conflicts conflicts = new Conflicts(start.base(), latest, context);
        conflicts.checkReads(reads.scans());
        return conflicts.isSameSnapshot()
                ? start
                : new Rebase(start, latest.withSchema(schema), rebases++, context).run();
    }

    private void flush(TaskContext context) {
        if (!buffer.isEmpty()) {
            draft = extend(draft, start -> start.flush(buffer.rows(), hinted, 0, context), context);
            buffer.close();
        }
    }

    private Map<String, String> hints() {
        return hinted.options().overridesOf(schema.options());
    }

    private void checkIdle() {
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
