package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.stream.Position;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The procedures that move and forget streaming readers. */
final class ConsumerProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable(
                            "reset_consumer",
                            "Sets the snapshot at which a streaming reader goes on or, without one, forgets the reader.")
                    .required("consumer_id")
                    .alias("consumerId")
                    .optional("next_snapshot_id", SimpleType.BIGINT)
                    .alias("nextSnapshotId")
                    .does(ConsumerProcedures::reset),
            Procedure.onTable(
                            "clear_consumers",
                            "Forgets all streaming readers, or those that regular expressions choose.")
                    .optional("including_consumers")
                    .alias("includingConsumers")
                    .optional("excluding_consumers")
                    .alias("excludingConsumers")
                    .does(ConsumerProcedures::clear));

    private ConsumerProcedures() {}

    private static void reset(ProcedureCall call) {
        TableHandle store = call.table().store();
        String consumer = call.text("consumer_id");
        Long next = call.arguments().longInteger("next_snapshot_id").orElse(null);
        if (next == null) {
            forget(call, store, List.of(consumer));
            return;
        }
        long latest = store.snapshots().latest().map(Snapshot::id).orElse(0L);
        if (next != latest + 1 && store.snapshots().find(next).isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT, "The table " + store.name() + " has no snapshot " + next);
        }
        removePosition(call, store, consumer);
        store.consumers().save(consumer, next);
        call.report("The consumer '" + consumer + "' of " + store.key() + " will go on at snapshot " + next);
    }

    /** A consumer of {@code changes()} has its position in the ledger of its target. */
    private static void removePosition(ProcedureCall call, TableHandle source, String consumer) {
        TableName target = source.consumers()
                .find(consumer)
                .map(ConsumerStore.Saved::binding)
                .map(ConsumerStore.Binding::target)
                .filter(call.execution().catalog()::hasTable)
                .orElse(null);
        if (target == null) {
            return;
        }
        TableHandle store = call.execution()
                .tableToAlter(new QualifiedName(target.database(), target.table()))
                .store();
        Commits.run(store, call.context(), latest -> {
                    Ledger ledger = LedgerSearch.at(latest, call.context());
                    return Commit.NOTHING.withLedger(Position.find(consumer, ledger, source)
                            .map(position -> ledger.with(Map.of(position.entryName(), Optional.empty())))
                            .orElse(null));
                })
                .ifPresent(state -> call.report("Removed the position of '" + consumer + "' from " + target
                        + ", which keeps the rows that it has had from it"));
    }

    private static void clear(ProcedureCall call) {
        TableHandle store = call.table().store();
        forget(
                call,
                store,
                store.consumers().all().keySet().stream()
                        .filter(call.matcher("including_consumers", true))
                        .filter(call.matcher("excluding_consumers", false).negate())
                        .toList());
    }

    private static void forget(ProcedureCall call, TableHandle store, List<String> consumers) {
        for (String consumer : consumers) {
            removePosition(call, store, consumer);
            store.consumers().delete(consumer);
        }
        call.report("Forgot " + Amounts.named("consumer", consumers) + " of " + store.key());
    }
}
