package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Commits;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.ConsumerStore.Binding;
import dev.skiff.storage.snapshot.ConsumerStore.Saved;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.stream.Position;
import dev.skiff.storage.type.SimpleType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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
        Optional<Binding> binding = store.consumers().find(consumer).map(Saved::binding);
        if (binding.isPresent()) {
            checkTargetExists(call, store, consumer, binding.get().target());
            move(call, store, consumer, binding.get(), next);
        } else {
            store.consumers().save(consumer, next);
        }
        call.report("The consumer '" + consumer + "' of " + store.key() + " will go on at snapshot " + next);
    }

    /** The consumer's file learns a target's new name only from the next statement that moves the position. */
    private static void checkTargetExists(ProcedureCall call, TableHandle source, String consumer, TableName target) {
        if (!call.execution().catalog().hasTable(target)) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_TABLE,
                    "Cannot move the consumer '" + consumer + "' of " + source.key() + ": its position is kept in its"
                            + " target " + target + ", which has been renamed or dropped. If renamed, give it that"
                            + " name again for this call. If dropped, first call reset_consumer without a snapshot");
        }
    }

    /** A consumer of {@code changes()} has its position in the ledger of its target. */
    private static Optional<Binding> bindingOf(ProcedureCall call, TableHandle source, String consumer) {
        return source.consumers()
                .find(consumer)
                .map(Saved::binding)
                .filter(binding -> call.execution().catalog().hasTable(binding.target()));
    }

    /** The snapshots at both positions are held first, so that the call may be killed at any point. */
    private static void move(ProcedureCall call, TableHandle source, String consumer, Binding binding, long next) {
        Optional<Snapshot> before = source.snapshots().find(next - 1);
        if (before.isEmpty() && next > Snapshot.FIRST_ID) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The consumer '" + consumer + "' cannot go on at snapshot " + next + " of " + source.key()
                            + ": the one before it, which has the old values, has expired");
        }
        long oldest = Math.max(next - 1, Snapshot.FIRST_ID);
        List<Snapshot> held =
                Stream.concat(binding.held().stream(), before.stream()).toList();
        long kept = Math.min(oldest, source.consumers().nextSnapshot(consumer).orElse(oldest));
        source.consumers().save(consumer, new Saved(kept, new Binding(binding.target(), null, held)));
        editPosition(
                call,
                source,
                consumer,
                binding.target(),
                old -> before.map(snapshot -> Position.at(consumer, source, snapshot, snapshot.schemaId())));
        source.consumers()
                .save(
                        consumer,
                        new Saved(
                                oldest,
                                new Binding(
                                        binding.target(), null, before.stream().toList())));
    }

    private static void editPosition(
            ProcedureCall call,
            TableHandle source,
            String consumer,
            TableName target,
            UnaryOperator<Optional<Position>> edit) {
        TableHandle store = call.execution()
                .tableToAlter(new QualifiedName(target.database(), target.table()))
                .store();
        Commits.run(store, call.context(), latest -> {
            Ledger ledger = LedgerSearch.at(latest, call.context());
            Optional<Position> old = Position.find(consumer, ledger, source);
            Map<String, Optional<Ledger.Entry>> edits = new HashMap<>();
            old.ifPresent(position -> edits.put(position.entryName(), Optional.empty()));
            edit.apply(old).ifPresent(position -> edits.put(position.entryName(), Optional.of(position.entry())));
            Ledger edited = ledger.with(edits);
            return Commit.NOTHING.withLedger(edited.equals(ledger) ? null : edited);
        });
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
            bindingOf(call, store, consumer).ifPresent(binding -> {
                // Where a stream had it start no longer counts, even if the call is killed before the file goes.
                long next = store.consumers().nextSnapshot(consumer).orElse(Snapshot.FIRST_ID);
                store.consumers().save(consumer, new Saved(next, new Binding(binding.target(), null, binding.held())));
                editPosition(call, store, consumer, binding.target(), old -> old.map(Position::forgotten));
            });
            store.consumers().delete(consumer);
        }
        call.report("Forgot " + Amounts.named("consumer", consumers) + " of " + store.key());
    }
}
