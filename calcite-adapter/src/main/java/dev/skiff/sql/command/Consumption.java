package dev.skiff.sql.command;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.ConsumerStore.Binding;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.stream.Position;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.Bookkeeping;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.RowType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The consumers whose changes one statement writes into a table, however deep in its views and subqueries. Their positions move in
 * that table's ledger when the statement finishes, and so in the same commit as its rows.
 */
public final class Consumption {
    /**
     * One consumer's step.
     *
     * @param from null the first time
     * @param firstSnapshot see {@link Binding#firstSnapshot}
     * @param to null if the source has no snapshot yet
     * @param schemaId the schema with which the changes are read
     */
    record Move(
            TableHandle source,
            String consumer,
            @Nullable Position from,
            @Nullable Long firstSnapshot,
            @Nullable Snapshot to,
            long schemaId,
            Relation changes) {}

    private TableName target;
    private final @Nullable TableTransaction existing;
    private final TaskContext context;
    private final Map<List<String>, Move> moves = new LinkedHashMap<>();

    /** @param existing null for a table that the statement makes */
    public Consumption(TableName target, @Nullable TableTransaction existing, TaskContext context) {
        this.target = target;
        this.existing = existing;
        this.context = context;
    }

    TableName target() {
        return target;
    }

    boolean isForNewTable() {
        return existing == null;
    }

    boolean isForUnwrittenTable() {
        return existing == null || existing.baseSnapshotId() == 0;
    }

    boolean targetHasRows() {
        return existing != null && !existing.state(context).liveFiles(context).isEmpty();
    }

    Ledger ledger() {
        return existing == null ? Ledger.EMPTY : existing.bookkeeping().ledgerToChange(context);
    }

    /** The same rows for every call in the statement. */
    Relation read(Table source, String consumer, Supplier<Move> step) {
        return new Consumed(moves.computeIfAbsent(List.of(source.store().key(), consumer), key -> step.get())
                .changes());
    }

    /** Moves the positions with the next statement that finishes in the transaction. */
    public void moveIn(TableTransaction changes) {
        Bookkeeping books = changes.bookkeeping();
        for (Move move : moves.values()) {
            Snapshot to = move.to();
            Position from = move.from();
            if (to == null) {
                continue;
            }
            Position next = Position.at(move.consumer(), move.source(), to, move.schemaId());
            Runnable release = () -> hold(move, to.id(), List.of(to));
            if (from != null
                    && from.snapshot().isSameCommit(to)
                    && from.entryName().equals(next.entryName())) {
                // A run that was killed after its commit may still hold the old snapshots.
                if (!changes.hasChanges()) {
                    release.run();
                }
                continue;
            }
            holdBoth(move, to);
            if (from != null) {
                books.put(from.entryName(), null, context);
            }
            books.put(next.entryName(), next.entry(), context);
            // A new table's commit is only a draft, which may yet fail to take the old one's place.
            if (existing != null) {
                books.afterCommit(release);
            }
        }
    }

    /** As {@link #moveIn}, once the rows are written to the table, whose name may be spelt otherwise than the statement's. */
    public void moveInNewTable(Table table, TableTransaction changes) {
        if (!moves.isEmpty()) {
            target = table.name();
            try (TableWriter writer = changes.newWriter(Map.of(), context)) {
                moveIn(changes);
                writer.finish();
            }
        }
    }

    /** Until the commit has landed, the next run may start at either end. */
    private void holdBoth(Move move, Snapshot to) {
        Position from = move.from();
        long oldest = Math.min(from == null ? to.id() : from.snapshot().id(), to.id());
        long held = move.source().consumers().nextSnapshot(move.consumer()).orElse(oldest);
        Long first = from == null ? move.firstSnapshot() : null;
        hold(
                move,
                Math.min(first == null ? held : Math.max(first - 1, Snapshot.FIRST_ID), oldest),
                from == null ? List.of(to) : List.of(from.snapshot(), to));
    }

    private void hold(Move move, long oldestId, List<Snapshot> snapshots) {
        move.source()
                .consumers()
                .save(
                        move.consumer(),
                        new ConsumerStore.Saved(oldestId, new Binding(target, move.firstSnapshot(), snapshots)));
    }

    private record Consumed(Relation changes) implements Relation {
        @Override
        public String name() {
            return changes.name();
        }

        @Override
        public RowType rowType() {
            return changes.rowType();
        }

        @Override
        public boolean isConsumed() {
            return true;
        }

        @Override
        public RelationStatistics statistics(Predicate predicate, TaskContext context) {
            return changes.statistics(predicate, context);
        }

        @Override
        public ScanPlan plan(ScanRequest request, TaskContext context) {
            return changes.plan(request, context);
        }
    }
}
