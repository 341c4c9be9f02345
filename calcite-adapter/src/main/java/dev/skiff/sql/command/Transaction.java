package dev.skiff.sql.command;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.HistoryWatch;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.JointCommit;
import dev.skiff.storage.transaction.ReadCut;
import dev.skiff.storage.transaction.Savepoint;
import dev.skiff.storage.transaction.TableTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a transaction has touched, each as of its first use. In auto-commit a statement has one to itself,
 * which is why it sees one snapshot of each table.
 */
public final class Transaction {
    /** A table, and the transaction's view of it. */
    private record Member(Table table, TableTransaction changes) {
        TableName name() {
            return nameOf(table);
        }

        String wayBack() {
            long before = changes.baseSnapshotId();
            return before == 0
                    ? name() + " had no rows before it"
                    : name() + " was at snapshot " + before + " before it, to which CALL sys.rollback_to('"
                            + name().toString().replace("'", "''") + "', snapshot_id => " + before + ") goes back";
        }
    }

    private enum Kind {
        /** One statement that changes no rows. */
        QUERY,
        /** One statement, or one batch, that commits by itself. */
        CHANGE,
        EXPLICIT
    }

    private final Kind kind;
    /** Whether it may finish another's transaction that it comes across. */
    private final BooleanSupplier mayWrite;

    private final Map<TableName, Table> tables = new HashMap<>();
    private final Map<TableName, Member> members = new LinkedHashMap<>();
    /** What was last read of each table. */
    private final Map<TableName, TableState> states = new HashMap<>();

    /** Under READ COMMITTED, the members that the statement has not yet moved to their latest snapshots. */
    private final Set<TableName> behind = new HashSet<>();

    private final Savepoints savepoints = new Savepoints();

    /** For a statement whose reads are not checked, the open transaction whose changes it sees. */
    private final @Nullable Transaction owner;

    private @Nullable ReadCut cut;
    private @Nullable Consumption consumption;

    private Transaction(Kind kind, BooleanSupplier mayWrite, @Nullable Transaction owner) {
        this.owner = owner;
        this.kind = kind;
        this.mayWrite = mayWrite;
    }

    /** For the transactions that a user begins and ends, one after the other. */
    public static Transaction explicit(BooleanSupplier mayWrite) {
        return new Transaction(Kind.EXPLICIT, mayWrite, null);
    }

    /** For one statement that changes rows. */
    public static Transaction forWriting(BooleanSupplier mayWrite) {
        return new Transaction(Kind.CHANGE, mayWrite, null);
    }

    /** For one statement that changes no rows. It needs no ending. */
    public static Transaction forReading(BooleanSupplier mayWrite) {
        return new Transaction(Kind.QUERY, mayWrite, null);
    }

    /** For a look at the tables that must not even finish another's transaction, such as describing a statement. */
    public static Transaction forReading() {
        return forReading(() -> false);
    }

    /** Lets the next statement see what has been committed until it runs, as READ COMMITTED does. */
    public void refresh() {
        tables.keySet().retainAll(members.keySet());
        behind.addAll(members.keySet());
        states.clear();
        cut = null;
    }

    /** For one statement that sees this transaction's changes, and whose reads its commit does not check. */
    public Transaction withUncheckedReads() {
        return new Transaction(Kind.QUERY, mayWrite, this);
    }

    /** The name that finds the table again, which for a branch says so. */
    public static TableName nameOf(Table table) {
        return table.name().onBranch(table.store().paths().branch());
    }

    /** The table of this exact name, if the transaction has touched it. */
    public Optional<Table> find(TableName name) {
        return Optional.ofNullable(tables.get(name))
                .or(() -> changedByOwner(name).map(Member::table));
    }

    /** The table's uncommitted changes, if it has any. */
    Optional<TableTransaction> changed(TableName name) {
        return Optional.ofNullable((owner == null ? members : owner.members).get(name))
                .map(Member::changes)
                .filter(TableTransaction::hasChanges);
    }

    /** Runs the part of a statement whose queries feed the table that it writes. */
    public <T> T consuming(Consumption statement, Supplier<T> work) {
        consumption = statement;
        try {
            return work.get();
        } finally {
            consumption = null;
        }
    }

    @Nullable
    Consumption consumption() {
        return consumption;
    }

    private Optional<Member> changedByOwner(TableName name) {
        return Optional.ofNullable(owner == null ? null : owner.members.get(name))
                .filter(member -> member.changes().hasChanges());
    }

    public TableTransaction changes(Table table, TaskContext context) {
        tables.putIfAbsent(nameOf(table), table);
        TableTransaction changes = members.computeIfAbsent(
                        nameOf(table), name -> new Member(table, begin(table, context)))
                .changes();
        if (behind.remove(nameOf(table))) {
            changes.advanceTo(choose(TableState.latest(table.store(), context.warnings()), context), context);
        }
        return changes;
    }

    /** The table's rows as this transaction sees them. */
    public TableState read(Table table, TaskContext context) {
        tables.putIfAbsent(nameOf(table), table);
        if (kind != Kind.QUERY) {
            states.put(nameOf(table), changes(table, context).state(context));
        }
        return states.computeIfAbsent(
                nameOf(table),
                name -> owner != null && changedByOwner(name).isPresent()
                        ? owner.changes(table, context).uncheckedState(context)
                        : choose(latest(table, context), context));
    }

    /** Whether it reads nothing but committed snapshots. */
    boolean onlyReads() {
        return kind == Kind.QUERY
                && (owner == null
                        || owner.members.values().stream()
                                .noneMatch(member -> member.changes().hasChanges()));
    }

    /** Whether {@link #read} gives the state that it gave an earlier statement for a main branch, perhaps in another transaction. */
    @SuppressWarnings("ReferenceEquality")
    boolean readsAgain(Table table, TableState earlier, @Nullable HistoryWatch watch, TaskContext context) {
        Table known = tables.get(table.name());
        if (known != null) {
            return known == table && read(table, context) == earlier;
        }
        if (!onlyReads() || watch == null || !watch.isUnchanged()) {
            return false;
        }
        TableState chosen = cut().choose(earlier);
        tables.put(table.name(), table);
        states.put(table.name(), chosen);
        return chosen == earlier;
    }

    /** The result, with the files of this transaction's own rows kept until it is closed, and with causes for missing ones. */
    public Outcome.Rows guard(Outcome.Rows rows, TemporaryObjects temporary, TaskContext context) {
        List<Runnable> kept = new ArrayList<>();
        for (Member member : (owner == null ? members : owner.members).values()) {
            kept.add(member.changes().keepFiles(context));
        }
        if (temporary.isOpen() && states.keySet().stream().anyMatch(TemporaryObjects::isTemporary)) {
            kept.add(temporary.keepFiles());
        }
        return new Outcome.Rows(
                rows.columns(), new SnapshotRows(rows.batches(), List.copyOf(states.values()), kept), rows.endless());
    }

    /** The error with its cause, if that is a snapshot which has gone since it was read. */
    public SkiffException explain(SkiffException error) {
        return SnapshotRows.explain(error, List.copyOf(states.values()));
    }

    private TableTransaction begin(Table table, TaskContext context) {
        TableTransaction changes =
                TableTransaction.on(choose(TableState.latest(table.store(), context.warnings()), context), context);
        if (kind == Kind.CHANGE) {
            changes.allowGoingFirst();
        }
        savepoints.join(changes, context);
        return changes;
    }

    private TableState choose(TableState latest, TaskContext context) {
        return cut().choose(Intents.honour(latest, mayWrite.getAsBoolean(), context));
    }

    private ReadCut cut() {
        if (owner != null) {
            return owner.cut();
        }
        cut = cut == null ? new ReadCut() : cut;
        return cut;
    }

    /**
     * On a remote store the schema that came with the table serves, unless a commit with a newer one has landed since. On a local
     * disk another table can take the name between two reads, so the schema is read again after the snapshot.
     */
    private static TableState latest(Table table, TaskContext context) {
        TableHandle store = table.store();
        Optional<Snapshot> snapshot =
                store.paths().root().isRemote() ? store.snapshots().latest(context.warnings()) : Optional.empty();
        return snapshot.filter(found -> found.schemaId() <= table.schema().id())
                .map(found -> new TableState(store, table.schema(), found))
                .orElseGet(() -> TableState.latest(store, context.warnings()));
    }

    /** Whether a snapshot that was read has since expired, which explains why a file of it is missing. */
    public boolean outlivedSnapshot() {
        return states.values().stream()
                .anyMatch(state -> state.snapshot() != null
                        && !state.store().snapshots().exists(state.snapshot().id()));
    }

    /** Lets go of a table that is about to be altered, so that later statements see the result. */
    public void release(TableName name) {
        if (owner != null) {
            owner.release(name);
        }
        for (Member member : family(name)) {
            if (member.changes().hasChanges() || savepoints.haveChangesOf(member.changes())) {
                throw new SkiffException(
                        ErrorCode.INVALID_TRANSACTION_STATE,
                        "This statement takes effect at once, and the open transaction has changed " + member.name()
                                + "; commit or roll back first");
            }
        }
        discard(name);
    }

    /** Forgets a table that is being dropped, with any changes to it. */
    public void discard(TableName name) {
        if (owner != null) {
            owner.discard(name);
        }
        for (Member member : family(name)) {
            members.remove(member.name());
            tables.remove(member.name());
            states.remove(member.name());
            behind.remove(member.name());
            savepoints.forget(member.changes());
            cut().forget(member.table().store());
            member.changes().rollback();
        }
    }

    /** The table and its branches. */
    private List<Member> family(TableName name) {
        return members.values().stream()
                .filter(member ->
                        member.name().equals(name) || member.table().name().equals(name))
                .toList();
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    public Savepoints.Mark setSavepoint(@Nullable String name, TaskContext context) {
        return savepoints.set(
                name, members.values().stream().map(Member::changes).toList(), context);
    }

    /** Undoes the changes since the savepoint, which stays. If that fails, all are undone, so that none of them can be committed. */
    public void rollbackTo(Savepoints.Mark mark, TaskContext context) {
        Map<TableTransaction, Savepoint> points = savepoints.backTo(mark);
        try {
            savepoints.alteredSince(mark).forEach(this::discard);
            points.forEach((changes, point) -> changes.rollBackTo(point, context));
        } catch (SkiffException e) {
            rollback();
            throw new SkiffException(
                    e.code(),
                    "The whole transaction was rolled back, and not only to the savepoint. " + e.getMessage(),
                    e);
        }
    }

    /** Commits all the tables or none, ends the transaction, and says of each changed table where its old rows are. */
    public List<String> commit(TaskContext context) {
        try {
            List<Member> stored = members.values().stream()
                    .filter(member -> !TemporaryObjects.isTemporary(member.name()))
                    .toList();
            List<Member> changed = stored.stream()
                    .filter(member -> member.changes().hasChanges())
                    .toList();
            List<TableTransaction> temporary = members.values().stream()
                    .filter(member -> TemporaryObjects.isTemporary(member.name()))
                    .map(Member::changes)
                    .toList();
            // Nobody else writes those, so once their rows are in files only a full disk can keep them from following.
            temporary.forEach(changes -> changes.uncheckedState(context));
            JointCommit.run(stored.stream().map(Member::changes).toList(), kind == Kind.EXPLICIT, context);
            commitTemporary(temporary, !changed.isEmpty(), context);
            return changed.stream().map(Member::wayBack).toList();
        } finally {
            rollback();
        }
    }

    private static void commitTemporary(List<TableTransaction> tables, boolean afterWarehouse, TaskContext context) {
        try {
            if (!tables.isEmpty()) {
                JointCommit.run(tables, false, afterWarehouse ? context.withCancellation(new Cancellation()) : context);
            }
        } catch (SkiffException e) {
            throw afterWarehouse
                    ? new SkiffException(
                            ErrorCode.COMMIT_UNKNOWN,
                            "The transaction was committed to the warehouse, but not to its temporary tables. "
                                    + e.getMessage(),
                            e)
                    : e;
        }
    }

    public void rollback() {
        List<Member> ended = List.copyOf(members.values());
        members.clear();
        behind.clear();
        savepoints.clear();
        tables.clear();
        states.clear();
        cut = null;
        ended.forEach(member -> member.changes().rollback());
    }
}
