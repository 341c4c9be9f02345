package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction commits to a table beside its rows: the kind of its statements, and changes to the {@link Ledger}. Each counts
 * once the statement that made it has finished. Of two transactions that change one entry, the later fails with CONFLICT.
 */
public final class Bookkeeping {
    /** A new value for an entry, and the committed one that it stands on. */
    private record Edit(Optional<Ledger.Entry> before, Optional<Ledger.Entry> after) {}

    /** What some statements have noted. */
    static final class Notes {
        private final Map<String, Edit> edits = new HashMap<>();
        private final List<Runnable> afterCommit = new ArrayList<>();
        private Operation operation = Operation.WRITE;

        boolean changesLedger() {
            return !edits.isEmpty();
        }

        private Notes add(Notes later) {
            edits.putAll(later.edits);
            afterCommit.addAll(later.afterCommit);
            add(later.operation);
            return this;
        }

        private void add(Operation kind) {
            operation = kind.compareTo(operation) > 0 ? kind : operation;
        }
    }

    private final TableTransaction transaction;
    private Notes finished = new Notes();
    private Notes open = new Notes();
    private @Nullable LedgerSearch search;
    /** The committed ledger as the open statement first read it. */
    private @Nullable Ledger seen;

    Bookkeeping(TableTransaction transaction) {
        this.transaction = transaction;
    }

    public void note(Operation kind) {
        open.add(kind);
    }

    /** The ledger with the changes of the finished statements, for a statement that only shows it. */
    public Ledger ledger(TaskContext context) {
        return edited(committedAt(transaction.draft().base(), context));
    }

    /**
     * As {@link #ledger}, for the open statement to decide what it writes. The rows that the ledger accounts for are first brought
     * into view, since the statement may find nothing left to do.
     */
    public Ledger ledgerToChange(TaskContext context) {
        return edited(seen(context));
    }

    /** Replaces an entry or, given null, removes it. */
    public void put(String name, Ledger.@Nullable Entry entry, TaskContext context) {
        Edit earlier = finished.edits.get(name);
        open.edits.put(
                name,
                new Edit(earlier == null ? seen(context).find(name) : earlier.before(), Optional.ofNullable(entry)));
    }

    /** A name for a file that an entry is to name. Made through {@link #io}, it is synced with the commit, or else removed. */
    public Location newFile() {
        return new LedgerStore(transaction.workspace().store()).newAttachment();
    }

    public FileIo io() {
        return transaction.workspace().io();
    }

    /** Adds work for when the commit has landed. A crash may prevent it, and its failure is only a warning. */
    public void afterCommit(Runnable work) {
        open.afterCommit.add(work);
    }

    void finishStatement() {
        finished.add(open);
    }

    void endStatement() {
        open = new Notes();
        seen = null;
    }

    boolean changesLedger() {
        return finished.changesLedger();
    }

    Notes save() {
        return new Notes().add(finished);
    }

    void restore(Notes saved) {
        finished = new Notes().add(saved);
    }

    /** Throws CONFLICT if another writer has changed an entry that this one changes. */
    void check(TableState latest, TaskContext context) {
        if (changesLedger()) {
            checked(latest, context);
        }
    }

    /** The commit, for the latest state, with all that was noted. */
    Commit complete(Commit commit, TableState latest, TaskContext context) {
        Commit named = commit.madeBy(finished.operation);
        return changesLedger() ? named.withLedger(edited(checked(latest, context))) : named;
    }

    void committed(TaskContext context) {
        for (Runnable work : finished.afterCommit) {
            try {
                work.run();
            } catch (SkiffException e) {
                context.warn("The change was committed, but a step after it failed: " + e.getMessage());
            }
        }
    }

    private Ledger seen(TaskContext context) {
        if (seen == null) {
            transaction.showHiddenRows(context);
            seen = committedAt(transaction.draft().base(), context);
        }
        return seen;
    }

    private Ledger checked(TableState latest, TaskContext context) {
        Ledger committed = committedAt(latest, context);
        finished.edits.forEach((name, edit) -> {
            if (!committed.find(name).equals(edit.before())) {
                throw Conflicts.conflict(latest, "another writer, or a rollback, changed its record of " + name);
            }
        });
        return committed;
    }

    private Ledger edited(Ledger committed) {
        Map<String, Optional<Ledger.Entry>> values = new HashMap<>();
        finished.edits.forEach((name, edit) -> values.put(name, edit.after()));
        return committed.with(values);
    }

    private Ledger committedAt(TableState state, TaskContext context) {
        search = search == null ? new LedgerSearch() : search;
        return search.ledgerAt(state, context);
    }
}
