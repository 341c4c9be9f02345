package dev.skiff.sql.command;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    }

    private final boolean writable;
    private final Map<TableName, Table> tables = new HashMap<>();
    private final Map<TableName, Member> members = new LinkedHashMap<>();
    /** What was last read of each table. */
    private final Map<TableName, TableState> states = new HashMap<>();

    private Transaction(boolean writable) {
        this.writable = writable;
    }

    public static Transaction forWriting() {
        return new Transaction(true);
    }

    /** For one statement that changes no rows. It needs no ending. */
    public static Transaction forReading() {
        return new Transaction(false);
    }

    /** The name that finds the table again, which for a branch says so. */
    static TableName nameOf(Table table) {
        TablePaths paths = table.store().paths();
        TableName name = table.name();
        return paths.isMain() ? name : new TableName(name.database(), name.table() + "$branch_" + paths.branch());
    }

    /** The table of this exact name, if the transaction has touched it. */
    Optional<Table> find(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    TableTransaction changes(Table table, TaskContext context) {
        tables.putIfAbsent(nameOf(table), table);
        return members.computeIfAbsent(nameOf(table), name -> new Member(table, table.begin(context)))
                .changes();
    }

    /** The table's rows as this transaction sees them. */
    TableState read(Table table, TaskContext context) {
        tables.putIfAbsent(nameOf(table), table);
        if (writable) {
            states.put(nameOf(table), changes(table, context).state(context));
        }
        return states.computeIfAbsent(nameOf(table), name -> latest(table, context));
    }

    /** The schema that came with the table serves, unless a commit with a newer one has landed since. */
    private static TableState latest(Table table, TaskContext context) {
        Snapshot snapshot = table.store().snapshots().latest(context.warnings()).orElse(null);
        boolean outdated =
                snapshot != null && snapshot.schemaId() > table.schema().id();
        return outdated ? TableState.latest(table.store()) : new TableState(table.store(), table.schema(), snapshot);
    }

    /** Whether a snapshot that was read has since expired, which explains why a file of it is missing. */
    public boolean outlivedSnapshot() {
        return states.values().stream()
                .anyMatch(state -> state.snapshot() != null
                        && !state.store().snapshots().exists(state.snapshot().id()));
    }

    /** Lets go of a table that is about to be altered, so that later statements see the result. */
    void release(TableName name) {
        for (Member member : family(name)) {
            if (member.changes().hasChanges()) {
                throw new SkiffException(
                        ErrorCode.INVALID_TRANSACTION_STATE,
                        "This statement takes effect at once, and the open transaction has changed " + member.name()
                                + "; commit or roll back first");
            }
        }
        discard(name);
    }

    /** Forgets a table that is being dropped, with any changes to it. */
    void discard(TableName name) {
        for (Member member : family(name)) {
            members.remove(member.name());
            tables.remove(member.name());
            states.remove(member.name());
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

    /** Paimon has no commit across tables, so all are checked before the first is published. This ends the transaction. */
    public void commit(TaskContext context) {
        List<Member> changed = members.values().stream()
                .filter(member -> member.changes().hasChanges())
                .toList();
        List<TableName> landed = new ArrayList<>();
        try {
            if (changed.size() > 1) {
                changed.forEach(member -> member.changes().checkConflicts(context));
            }
            for (Member member : changed) {
                // Once one table has landed, stopping would do more harm than going on.
                member.changes().commit(landed.isEmpty() ? context : context.withCancellation(new Cancellation()));
                landed.add(member.name());
                members.remove(member.name());
            }
        } catch (SkiffException e) {
            throw landed.isEmpty() ? e : partlyCommitted(e, landed, changed);
        } finally {
            rollback();
        }
    }

    /** Never CONFLICT, which would invite running again what has partly landed. */
    private static SkiffException partlyCommitted(SkiffException cause, List<TableName> landed, List<Member> changed) {
        List<TableName> rest =
                changed.stream().map(Member::name).skip(landed.size()).toList();
        return new SkiffException(
                ErrorCode.COMMIT_UNKNOWN,
                "The transaction was committed only in part. Committed: " + landed + ". Failed: " + rest.get(0)
                        + (rest.size() > 1 ? ". Rolled back: " + rest.subList(1, rest.size()) : "") + ". The cause: "
                        + cause.getMessage(),
                cause);
    }

    public void rollback() {
        List<Member> ended = List.copyOf(members.values());
        members.clear();
        tables.clear();
        states.clear();
        ended.forEach(member -> member.changes().rollback());
    }
}
