package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.ddl.CatalogChanges;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Freed;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.Maintenance;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The procedures that make, change and remove tags. */
final class TagProcedures {
    static final List<Procedure> ALL = List.of(
            onSnapshot("create_tag", "Names a snapshot, by default the latest, and keeps its files.")
                    .optional("ignoreIfExists", SimpleType.BOOLEAN)
                    .does(TagProcedures::create),
            onSnapshot("replace_tag", "Moves a tag to a snapshot, by default the latest.")
                    .optional("createIfAbsent", SimpleType.BOOLEAN)
                    .does(TagProcedures::replace),
            fromTime("timestamp", "Tags the first snapshot from a time on, given in milliseconds.")
                    .row(call -> createFrom(call, "timestamp", snapshot -> Optional.of(snapshot.timeMillis()))),
            fromTime("watermark", "Tags the first snapshot that has reached a watermark.")
                    .row(call -> createFrom(call, "watermark", Snapshot::eventTime)),
            Procedure.onTable("rename_tag", "Gives a tag another name.")
                    .required("tagName")
                    .alias("tag")
                    .required("targetTagName")
                    .alias("target_tag")
                    .does(TagProcedures::rename),
            Procedure.onTable("delete_tag", "Deletes tags, with commas between them.")
                    .required("tag")
                    .optional("ignoreIfAbsent", SimpleType.BOOLEAN)
                    .does(TagProcedures::delete),
            Procedure.onTable("expire_tags", "Deletes the tags whose retention is over, or that are older than a time.")
                    .optional("older_than")
                    .returns("expired_tags", StringType.STRING)
                    .rows(TagProcedures::expire),
            Procedure.onTable(
                            "trigger_tag_automatic_creation",
                            "Makes the automatic tags that are due, and deletes expired tags.")
                    .does(TagProcedures::trigger));

    private TagProcedures() {}

    private static Procedure.Builder onSnapshot(String name, String description) {
        return Procedure.onTable(name, description)
                .required("tag")
                .optional("snapshot_id", SimpleType.BIGINT)
                .alias("snapshot")
                .optional("time_retained");
    }

    private static Procedure.Builder fromTime(String parameter, String description) {
        return Procedure.onTable("create_tag_from_" + parameter, description)
                .required("tag")
                .required(parameter, SimpleType.BIGINT)
                .optional("time_retained")
                .returns("tagName", StringType.STRING)
                .returns("snapshot", SimpleType.BIGINT)
                .returns("commit_time", SimpleType.BIGINT)
                .returns("watermark", StringType.STRING);
    }

    private static void create(ProcedureCall call) {
        TableHandle store = call.table().store();
        IfExists ifExists = call.arguments().flag("ignoreIfExists") ? IfExists.SKIP : IfExists.FAIL;
        if ((ifExists == IfExists.SKIP && exists(store, call.text("tag")))
                || !CatalogChanges.create(ifExists, () -> create(call, store, snapshotId(call)))) {
            call.report("The tag '" + call.text("tag") + "' of " + store.key() + " exists already");
        }
    }

    private static boolean exists(TableHandle store, String tag) {
        return store.tags().find(tag).isPresent();
    }

    private static void create(ProcedureCall call, TableHandle store, @Nullable Long snapshotId) {
        Intents.settle(store, call.context());
        Tag tag = Tags.create(store, call.text("tag"), snapshotId, timeRetained(call));
        call.report("Tagged snapshot " + tag.snapshot().id() + " of " + store.key() + " as '" + tag.name() + "'");
    }

    private static List<?> createFrom(ProcedureCall call, String parameter, Function<Snapshot, Optional<Long>> timeOf) {
        TableHandle store = call.table().store();
        long time = call.arguments().longInteger(parameter, 0);
        Snapshot snapshot = Tags.firstHeld(
                        store,
                        one -> timeOf.apply(one).filter(its -> its >= time).isPresent())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "No snapshot of " + store.key() + " has reached the " + parameter + " " + time));
        create(call, store, snapshot.id());
        return List.of(call.text("tag"), snapshot.id(), snapshot.timeMillis(), String.valueOf(snapshot.watermark()));
    }

    private static void replace(ProcedureCall call) {
        TableHandle store = call.table().store();
        if (call.arguments().flag("createIfAbsent")
                && !exists(store, call.text("tag"))
                && CatalogChanges.create(IfExists.SKIP, () -> create(call, store, snapshotId(call)))) {
            return;
        }
        Intents.settle(store, call.context());
        Tag tag = Tags.replace(store, call.text("tag"), snapshotId(call), timeRetained(call), call.context());
        call.report("Moved the tag '" + tag.name() + "' of " + store.key() + " to snapshot "
                + tag.snapshot().id());
    }

    private static void rename(ProcedureCall call) {
        TableHandle store = call.table().store();
        Tags.rename(store, call.text("tagName"), call.text("targetTagName"));
        call.report("Renamed the tag '" + call.text("tagName") + "' of " + store.key() + " to '"
                + call.text("targetTagName") + "'");
    }

    private static void delete(ProcedureCall call) {
        TableHandle store = call.table().store();
        List<String> names = call.arguments().list("tag").stream()
                .filter(name -> !call.arguments().flag("ignoreIfAbsent") || exists(store, name))
                .toList();
        Freed freed = names.stream()
                .map(name -> Tags.delete(store, name, call.context()))
                .reduce(Freed.NOTHING, Freed::plus);
        reportDeleted(call, store, names, freed);
    }

    private static List<List<String>> expire(ProcedureCall call) {
        List<String> names = deleteExpired(call, call.table().store());
        return names.isEmpty()
                ? List.of(List.of("No expired tags."))
                : names.stream().map(List::of).toList();
    }

    private static void trigger(ProcedureCall call) {
        Table table = call.table();
        TableHandle store = table.store();
        TableOptions options = table.schema().options();
        Intents.settle(store, call.context());
        String made = new Maintenance(store, table.schema(), false, call.context())
                .run(Maintenance.Task.CREATE_TAGS)
                .orElse("no tags");
        call.report("Made " + made + " of " + store.key());
        if (options.flag("tag.time-expire-enabled", true)
                && !Tags.expired(store, null).isEmpty()) {
            deleteExpired(call, store);
        }
    }

    private static List<String> deleteExpired(ProcedureCall call, TableHandle store) {
        List<Tag> tags = Tags.expired(store, call.olderThan());
        Freed freed = tags.stream()
                .map(tag -> Tags.delete(store, tag, call.context()))
                .reduce(Freed.NOTHING, Freed::plus);
        List<String> names = tags.stream().map(Tag::name).toList();
        reportDeleted(call, store, names, freed);
        return names;
    }

    private static void reportDeleted(ProcedureCall call, TableHandle store, List<String> names, Freed freed) {
        call.report("Deleted " + Amounts.named("tag", names) + " of " + store.key() + ", with " + freed.describe());
    }

    private static @Nullable Long snapshotId(ProcedureCall call) {
        return call.arguments().longInteger("snapshot_id").orElse(null);
    }

    private static @Nullable Duration timeRetained(ProcedureCall call) {
        return call.arguments().duration("time_retained").orElse(null);
    }
}
