package dev.skiff.sql.command.procedure;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.LedgerReset;
import dev.skiff.storage.maintain.Restoration;
import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The procedures that take a table back to an earlier state. */
final class RollbackProcedures {
    private static final String PREVIOUS = "previous_snapshot_id";
    private static final String CURRENT = "current_snapshot_id";

    static final List<Procedure> ALL = List.of(
            Procedure.onTable("rollback_to", "Takes a table back to a tag or snapshot, and removes the later ones.")
                    .optional("tag")
                    .optional("snapshot_id", SimpleType.BIGINT)
                    .returns(PREVIOUS, SimpleType.BIGINT)
                    .returns(CURRENT, SimpleType.BIGINT)
                    .row(RollbackProcedures::inFlinksWords),
            Procedure.onTable("rollback", "Spark's name for rollback_to.")
                    .optional("version")
                    .optional("snapshot", SimpleType.BIGINT)
                    .optional("tag")
                    .returns(PREVIOUS, SimpleType.BIGINT)
                    .returns(CURRENT, SimpleType.BIGINT)
                    .row(RollbackProcedures::inSparksWords),
            Procedure.onTable(
                            "rollback_to_timestamp",
                            "Rolls back to the last snapshot up to a time, given in milliseconds.")
                    .required("timestamp", SimpleType.BIGINT)
                    .returns(PREVIOUS, SimpleType.BIGINT)
                    .returns(CURRENT, SimpleType.BIGINT)
                    .row(call -> upTo(call, "timestamp", snapshot -> Optional.of(snapshot.timeMillis()))),
            Procedure.onTable(
                            "rollback_to_watermark", "Rolls back to the last snapshot that has not passed a watermark.")
                    .required("watermark", SimpleType.BIGINT)
                    .returns("result", StringType.STRING)
                    .row(call -> List.of("Success roll back to snapshot: "
                            + upTo(call, "watermark", Snapshot::eventTime).get(1) + " .")),
            Procedure.onTable(
                            "rollback_to_as_latest",
                            "Commits the rows of a tag or snapshot again, and keeps the later ones.")
                    .optional("tag")
                    .optional("snapshot_id", SimpleType.BIGINT)
                    .returns(PREVIOUS, SimpleType.BIGINT)
                    .returns("rolled_back_snapshot_id", SimpleType.BIGINT)
                    .returns(CURRENT, SimpleType.BIGINT)
                    .row(RollbackProcedures::restore),
            Procedure.onTable(
                            "reset_ledger",
                            "Sets a table's loaded files and consumers' positions to those that a snapshot wrote, or with 0 forgets them.")
                    .required("snapshot_id", SimpleType.BIGINT)
                    .does(RollbackProcedures::resetLedger));

    private RollbackProcedures() {}

    private static List<Long> inFlinksWords(ProcedureCall call) {
        TableHandle store = call.table().store();
        String given = onlyOne(call, "tag", "snapshot_id");
        String value = call.text(given);
        // Flink has a form with the snapshot's id in second place, where this one has the tag.
        boolean byId = given.equals("snapshot_id")
                || (isId(value) && store.tags().find(value).isEmpty());
        return rollBack(call, store, value, byId);
    }

    private static List<Long> inSparksWords(ProcedureCall call) {
        String given = onlyOne(call, "version", "snapshot", "tag");
        String value = call.text(given);
        return rollBack(
                call,
                call.table().store(),
                value,
                given.equals("snapshot") || (given.equals("version") && isId(value)));
    }

    private static List<Long> upTo(ProcedureCall call, String parameter, Function<Snapshot, Optional<Long>> timeOf) {
        TableHandle store = call.table().store();
        long time = call.arguments().longInteger(parameter, 0);
        Snapshot target = store.snapshots()
                .lastMatching(snapshot -> timeOf.apply(snapshot).orElse(Long.MIN_VALUE) <= time)
                .filter(snapshot -> timeOf.apply(snapshot).isPresent())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "The table " + store.key() + " has no snapshot at or before the " + parameter + " " + time));
        return rollBack(call, store, Long.toString(target.id()), true);
    }

    private static List<Long> rollBack(ProcedureCall call, TableHandle store, String target, boolean byId) {
        Rollback.Result result = byId
                ? Rollback.toSnapshot(store, Long.parseLong(target), call.context())
                : Rollback.toTag(store, target, call.context());
        call.tellCatalog(store);
        call.report(
                "Rolled " + store.key() + " back from snapshot " + result.previousId() + " to " + result.currentId());
        return List.of(result.previousId(), result.currentId());
    }

    private static List<Long> restore(ProcedureCall call) {
        TableHandle store = call.table().store();
        boolean byId = onlyOne(call, "tag", "snapshot_id").equals("snapshot_id");
        Intents.settle(store, call.context());
        Tag target = byId
                ? Restoration.tag(store, call.arguments().longInteger("snapshot_id", 0))
                : store.tags().byName(call.text("tag"));
        TableState restored;
        try {
            restored = Restoration.run(store, target, call.context());
        } catch (SkiffException e) {
            if (byId && e.code() != ErrorCode.COMMIT_UNKNOWN) {
                store.tags().delete(target.name());
            }
            throw e;
        }
        long id = restored.nextSnapshotId() - 1;
        call.report("Gave " + store.key() + " the rows of snapshot "
                + target.snapshot().id() + ": " + Amounts.replacedBy(restored)
                + (byId ? ". The new tag '" + target.name() + "' keeps the old files until you delete it" : ""));
        return List.of(id - 1, target.snapshot().id(), id);
    }

    private static void resetLedger(ProcedureCall call) {
        TableHandle store = call.table().store();
        long id = call.arguments().longInteger("snapshot_id", 0);
        LedgerReset.run(store, id, call.context());
        call.report("Gave " + store.key() + (id == 0 ? " an empty ledger" : " the ledger of snapshot " + id));
    }

    /** The one of the parameters that is given. */
    private static String onlyOne(ProcedureCall call, String... parameters) {
        List<String> given = Stream.of(parameters).filter(call.arguments()::has).toList();
        if (given.size() != 1) {
            throw call.invalid("takes either a " + String.join(" or a ", parameters));
        }
        return given.get(0);
    }

    private static boolean isId(String text) {
        return text.matches("\\d{1,18}");
    }
}
