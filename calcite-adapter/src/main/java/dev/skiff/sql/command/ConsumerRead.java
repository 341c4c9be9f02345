package dev.skiff.sql.command;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.ConsumerStore.Binding;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.stream.NetChanges;
import dev.skiff.storage.stream.Position;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes that a consumer has yet to apply. Its position is in the ledger of its target. The consumer's file in the
 * source only says which table that is, and keeps the snapshots that it needs.
 */
final class ConsumerRead {
    private final Execution execution;
    private final TaskContext context;
    private final Table table;
    private final TableHandle source;
    private final String consumer;
    private final ConsumerStore.@Nullable Saved saved;
    private final @Nullable Binding binding;

    private ConsumerRead(Execution execution, Table table, String consumer) {
        this.execution = execution;
        this.context = execution.context();
        this.table = table;
        this.source = table.store();
        this.consumer = consumer;
        this.saved = source.consumers().find(consumer).orElse(null);
        this.binding = saved == null ? null : saved.binding();
    }

    static Relation of(Execution execution, Table table, String consumer) {
        Consumption statement = execution.transaction().consumption();
        return statement == null
                ? new ConsumerRead(execution, table, consumer).preview()
                : statement.read(
                        table, consumer, () -> new ConsumerRead(execution, table, consumer).consume(statement));
    }

    /** What the consumer's next statement would read. */
    private Relation preview() {
        Optional<Ledger> ledger = binding == null ? Optional.of(Ledger.EMPTY) : ledgerOf(binding.target());
        Optional<Position> position = ledger.isPresent() ? positionIn(ledger.get()) : lastHeld();
        TableState now = ChangeFunctions.committed(execution, table);
        Snapshot since = position.filter(found -> isAhead(found, now)).isPresent()
                ? now.snapshot()
                : since(position, firstSnapshot(), now);
        return table.changes(since, now, context);
    }

    private Consumption.Move consume(Consumption statement) {
        TableName target = statement.isForNewTable()
                ? execution.catalog().resolve(statement.target()).orElse(statement.target())
                : statement.target();
        if (TemporaryObjects.isTemporary(target) || TemporaryObjects.isTemporary(source.name())) {
            throw refusal(
                    ErrorCode.UNSUPPORTED,
                    "a consumer outlasts the session, and a temporary table does not. Use a lasting table, or read a range of snapshots");
        }
        Ledger ledger = statement.ledger();
        Optional<Position> position = positionIn(ledger);
        boolean changesTarget = binding != null && !binding.target().equals(target);
        Long first = binding != null && (changesTarget || isForAnotherTable(statement)) ? null : firstSnapshot();
        if (position.isEmpty()) {
            if (first == null) {
                checkNotForgotten(statement, ledger);
            }
            checkNotRenamed(ledger);
        } else if (saved != null && binding == null) {
            throw refusal(
                    ErrorCode.IN_USE,
                    "a stream, another engine or sys.reset_consumer has saved a second position under that name,"
                            + " beside the one in " + target + ". Give any such stream another name, and CALL"
                            + " sys.reset_consumer" + arguments(""));
        }
        if (binding != null
                && changesTarget
                && ledgerOf(binding.target()).flatMap(this::positionIn).isPresent()) {
            throw refusal(
                    ErrorCode.IN_USE,
                    "it feeds " + binding.target() + ", and a consumer has one target. Use another name for " + target);
        }
        TableState now = ChangeFunctions.committed(execution, table);
        if (position.filter(found -> isAhead(found, now)).isPresent()) {
            throw Conflicts.conflict(now, "another writer applied later changes than this one has read");
        }
        Snapshot since = since(position, first, now);
        return new Consumption.Move(
                source,
                consumer,
                position.orElse(null),
                first,
                now.snapshot(),
                now.schema().id(),
                table.changes(since, now, context));
    }

    /** Whether the target is new, or has been made again since the consumer first moved. */
    private boolean isForAnotherTable(Consumption statement) {
        Long first = firstSnapshot();
        return statement.isForNewTable()
                || (statement.isForUnwrittenTable() && saved != null && first != null && saved.nextSnapshot() >= first);
    }

    /** A consumer that was removed starts with the whole table, which must not come on top of the rows that it has brought. */
    private void checkNotForgotten(Consumption statement, Ledger ledger) {
        Optional<Position> forgotten = Position.find(consumer, ledger, source);
        if (forgotten.isPresent() && statement.targetHasRows()) {
            long id = forgotten.get().snapshot().id();
            throw refusal(
                    ErrorCode.INVALID_STATEMENT,
                    "it was removed, but " + statement.target() + " has had its changes up to snapshot " + id
                            + ", and would get them twice. To go on from there, CALL sys.reset_consumer"
                            + arguments(", " + (id + 1))
                            + ". To start with the whole table, TRUNCATE the target or use a new"
                            + " consumer's name");
        }
    }

    /** Where a target without a position starts, if a stream or {@code sys.reset_consumer} has said. */
    private @Nullable Long firstSnapshot() {
        return saved == null ? null : binding == null ? Long.valueOf(saved.nextSnapshot()) : binding.firstSnapshot();
    }

    private @Nullable Snapshot since(Optional<Position> position, @Nullable Long first, TableState now) {
        if (position.isEmpty() && (first == null || first <= Snapshot.FIRST_ID)) {
            return null;
        }
        long id = position.map(found -> found.snapshot().id()).orElse(first == null ? 0 : first - 1);
        Snapshot since = position.map(found -> found.canBeRead(now, context) ? found.snapshot() : null)
                .or(() -> position.isPresent()
                        ? Optional.empty()
                        : source.snapshots().find(id))
                .orElseThrow(() -> lost(
                        id,
                        "the rows of that snapshot are gone: it has expired, or was rolled back and cleaned up, or the"
                                + " table was made again"));
        NetChanges.obstacle(since, position.map(Position::schemaId).orElse(since.schemaId()), now)
                .ifPresent(reason -> {
                    throw lost(id, reason);
                });
        return since;
    }

    /** Whether the transaction's view of the source is older than the position, which is not the same as a rollback. */
    private boolean isAhead(Position position, TableState now) {
        return position.snapshot().id() >= now.nextSnapshotId() && position.isInHistoryOf(source);
    }

    /** A position in a table that has gone may be one in this table, under its old name, whose snapshot has expired. */
    private void checkNotRenamed(Ledger ledger) {
        for (Position other : Position.allOf(consumer, ledger, source)) {
            if (!other.isForgotten() && !execution.catalog().hasTable(other.source())) {
                throw lost(other.snapshot().id(), "that was in " + other.source() + ", which no longer exists");
            }
        }
    }

    private Optional<Position> positionIn(Ledger ledger) {
        return Position.find(consumer, ledger, source).filter(position -> !position.isForgotten());
    }

    /** For a target that was renamed or dropped. */
    private Optional<Position> lastHeld() {
        return Optional.ofNullable(binding)
                .flatMap(found -> found.held().stream().reduce((one, next) -> next))
                .map(snapshot -> Position.at(consumer, source, snapshot, snapshot.schemaId()));
    }

    /** With the open transaction's changes; none if there is no such table. */
    private Optional<Ledger> ledgerOf(TableName target) {
        return execution
                .transaction()
                .changed(target)
                .map(changes -> changes.bookkeeping().ledger(context))
                .or(() -> execution
                        .catalog()
                        .findTable(target)
                        .map(found -> LedgerSearch.at(
                                Intents.honour(TableState.latest(found.store()), false, context), context)));
    }

    private SkiffException lost(long snapshotId, String reason) {
        return refusal(
                ErrorCode.UNKNOWN_OBJECT,
                "it stopped at snapshot " + snapshotId + ", and " + reason + ". Build its target again: with CREATE OR"
                        + " REPLACE TABLE, or by emptying it and using a new consumer's name, after CALL"
                        + " sys.reset_consumer" + arguments(""));
    }

    private String arguments(String more) {
        return "('" + source.key().replace("'", "''") + "', '" + consumer.replace("'", "''") + "'" + more + ")";
    }

    private SkiffException refusal(ErrorCode code, String problem) {
        return new SkiffException(
                code,
                "Cannot read the changes of " + source.key() + " for the consumer '" + consumer + "': " + problem);
    }
}
