package dev.skiff.sql.command;

import dev.skiff.storage.catalog.Warehouse;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The tables that a transaction has touched, each as of its first use. In auto-commit a statement has one to itself,
 * which is why it sees one snapshot of each table.
 */
public final class Transaction {
    /** A table, and the transaction's view of it. */
    record Member(TableName name, Table table, TableTransaction changes) {}

    private final Map<TableName, Member> members = new LinkedHashMap<>();

    private final Map<TableStore, Long> snapshotsRead = new HashMap<>();

    Member join(Warehouse warehouse, TableName name, TaskContext context) {
        return members.computeIfAbsent(name, key -> {
            Table table = warehouse.table(name);
            return new Member(name, table, TableTransaction.begin(table.store(), context));
        });
    }

    /** The member's rows as this transaction sees them. */
    TableState read(Member member, TaskContext context) {
        TableState state = member.changes().state(context);
        if (state.snapshot() != null) {
            snapshotsRead.put(member.table().store(), state.snapshot().id());
        }
        return state;
    }

    /** Whether a snapshot that was read has since expired, which explains why a file of it is missing. */
    public boolean outlivedSnapshot() {
        return snapshotsRead.entrySet().stream()
                .anyMatch(read -> !read.getKey().snapshots().exists(read.getValue()));
    }

    boolean has(TableName name) {
        return members.containsKey(name);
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
            member.changes().rollback();
        }
    }

    /** The table and its branches. */
    private List<Member> family(TableName name) {
        return members.values().stream()
                .filter(member -> member.name().equals(name)
                        || member.table().store().name().equals(name))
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
        snapshotsRead.clear();
        ended.forEach(member -> member.changes().rollback());
    }
}
