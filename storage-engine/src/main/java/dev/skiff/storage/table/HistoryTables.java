package dev.skiff.storage.table;

import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Map;

/** The system tables that show a table's definition and history. They work on tables that cannot be read, too. */
final class HistoryTables {
    private HistoryTables() {}

    static Relation snapshots(String name, TableHandle store) {
        return new ListedRelation<Snapshot>(name, context -> allSnapshots(store, context))
                .bigint("snapshot_id", Snapshot::id)
                .bigint("schema_id", Snapshot::schemaId)
                .text("commit_user", Snapshot::commitUser)
                .bigint("commit_identifier", Snapshot::commitIdentifier)
                .text("commit_kind", Snapshot::commitKind)
                .time("commit_time", Snapshot::timeMillis)
                .text(
                        "base_manifest_list",
                        snapshot -> snapshot.baseManifestList().fileName())
                .text(
                        "delta_manifest_list",
                        snapshot -> snapshot.deltaManifestList().fileName())
                .text(
                        "changelog_manifest_list",
                        snapshot -> snapshot.changelogManifestList() == null
                                ? null
                                : snapshot.changelogManifestList().fileName())
                .bigint("total_record_count", Snapshot::totalRecordCount)
                .bigint("delta_record_count", Snapshot::deltaRecordCount)
                .bigint("changelog_record_count", Snapshot::changelogRecordCount)
                .bigint("watermark", Snapshot::watermark)
                .bigint("next_row_id", Snapshot::nextRowId)
                .text("operation", Snapshot::operation);
    }

    static Relation schemas(String name, TableHandle store) {
        return new ListedRelation<TableSchema>(name, context -> store.schemas().all())
                .bigint("schema_id", TableSchema::id)
                .text("fields", schema -> Json.compact(TypeJson.encodeFields(schema.rowType())))
                .text("partition_keys", schema -> Json.compact(schema.partitionKeys()))
                .text("primary_keys", schema -> Json.compact(schema.primaryKeys()))
                .text("options", schema -> Json.compact(Json.of(schema.options().asMap())))
                .text("comment", TableSchema::comment)
                .time("update_time", TableSchema::timeMillis);
    }

    static Relation options(String name, TableSchema schema) {
        return new ListedRelation<Map.Entry<String, String>>(
                        name, context -> List.copyOf(schema.options().asMap().entrySet()))
                .text("key", Map.Entry::getKey)
                .text("value", Map.Entry::getValue);
    }

    static Relation tags(String name, TableHandle store) {
        return new ListedRelation<Tag>(name, context -> store.tags().all())
                .text("tag_name", Tag::name)
                .bigint("snapshot_id", tag -> tag.snapshot().id())
                .bigint("schema_id", tag -> tag.snapshot().schemaId())
                .time("commit_time", tag -> tag.snapshot().timeMillis())
                .bigint("record_count", tag -> tag.snapshot().totalRecordCount())
                .time("create_time", Tag::createTime)
                .text("time_retained", Tag::timeRetained);
    }

    static Relation branches(String name, TableHandle store) {
        return new ListedRelation<String>(name, context -> store.branchNames())
                .text("branch_name", branch -> branch)
                .time(
                        "create_time",
                        branch -> store.io()
                                .status(store.paths().branches().file(branch))
                                .map(FileStatus::modifiedMillis)
                                .orElse(null));
    }

    static Relation consumers(String name, TableHandle store) {
        return new ListedRelation<Map.Entry<String, Long>>(
                        name, context -> List.copyOf(store.consumers().all().entrySet()))
                .text("consumer_id", Map.Entry::getKey)
                .bigint("next_snapshot_id", Map.Entry::getValue);
    }

    static Relation aggregationFields(String name, TableSchema schema) {
        return new ListedRelation<Field>(name, context -> schema.rowType().fields())
                .text("field_name", Field::name)
                .text("field_type", column -> column.type() + (column.nullable() ? "" : " NOT NULL"))
                .text(
                        "function",
                        column -> optionsOf(column, schema).stream()
                                .map(Map.Entry::getValue)
                                .toList())
                .text(
                        "function_options",
                        column -> optionsOf(column, schema).stream()
                                .map(Map.Entry::getKey)
                                .toList())
                .text("comment", Field::comment);
    }

    private static List<Snapshot> allSnapshots(TableHandle store, TaskContext context) {
        List<Snapshot> all = store.snapshots().all();
        for (int i = 1; i < all.size(); i++) {
            long previous = all.get(i - 1).id();
            if (all.get(i).id() > previous + 1 && store.snapshots().exists(previous)) {
                context.warn("The file " + store.paths().snapshots().file(previous + 1) + " is missing");
            }
        }
        return all;
    }

    private static List<Map.Entry<String, String>> optionsOf(Field column, TableSchema schema) {
        return schema.options().asMap().entrySet().stream()
                .filter(option -> option.getKey().startsWith("fields." + column.name() + "."))
                .toList();
    }
}
