package dev.skiff.sql.command.procedure;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.type.SimpleType;
import java.util.List;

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
        store.consumers().save(consumer, next);
        call.report("The consumer '" + consumer + "' of " + store.key() + " will go on at snapshot " + next);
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
        consumers.forEach(store.consumers()::delete);
        call.report("Forgot " + Amounts.named("consumer", consumers) + " of " + store.key());
    }
}
