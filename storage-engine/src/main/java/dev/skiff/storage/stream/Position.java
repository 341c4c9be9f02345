package dev.skiff.storage.stream;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.NamedBy;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotJson;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How far a consumer has applied a table's changes, as an entry in the ledger of the table that it applied them to. It has the whole
 * snapshot, so that its rows can be taken back after a rollback has removed it.
 *
 * @param schemaId the schema with which the rows were read, which may be later than the snapshot's
 * @param isForgotten whether a person has removed the consumer, so that this only says which rows the target has had
 */
public record Position(
        String consumer, TableName source, String branch, Snapshot snapshot, long schemaId, boolean isForgotten) {
    private static final String PREFIX = "consumer ";
    private static final long VERSION = 1;

    public static Position at(String consumer, TableHandle source, Snapshot snapshot, long schemaId) {
        return new Position(consumer, source.name(), source.paths().branch(), snapshot, schemaId, false);
    }

    public Position forgotten() {
        return new Position(consumer, source, branch, snapshot, schemaId, true);
    }

    /** The consumer's positions in all its sources. */
    public static List<Position> allOf(String consumer, Ledger ledger, TableHandle source) {
        Location folder = source.paths().ledgerFolder();
        return ledger.entries().keySet().stream()
                .filter(name -> name.startsWith(PREFIX + consumer))
                .map(name -> ledger.find(name).orElseThrow().text().getBytes(StandardCharsets.UTF_8))
                .map(text -> Json.decode(folder, text, json -> decode(folder, json)))
                .filter(position -> position.consumer.equals(consumer))
                .toList();
    }

    /** The consumer's position in the table, which may have had another name then. */
    public static Optional<Position> find(String consumer, Ledger ledger, TableHandle source) {
        List<Position> all = allOf(consumer, ledger, source).stream()
                .filter(position -> position.branch.equals(source.paths().branch()))
                .toList();
        return all.stream()
                .filter(position -> position.source.equals(source.name()))
                .findFirst()
                .or(() -> all.stream().filter(position -> position.isOf(source)).findFirst());
    }

    public String entryName() {
        return PREFIX + consumer + " of " + source.onBranch(branch);
    }

    public Ledger.Entry entry() {
        Json json = new Json()
                .put("version", VERSION)
                .put("consumer", consumer)
                .put("database", source.database())
                .put("table", source.table())
                .put("branch", branch)
                .put("schemaId", schemaId)
                .put("forgotten", isForgotten)
                .put("snapshot", SnapshotJson.encode(snapshot));
        return new Ledger.Entry(Json.compact(json), List.of());
    }

    public boolean isInHistoryOf(TableHandle table) {
        return NetChanges.isInHistory(snapshot, table);
    }

    /** Whether the rows at the position can still be compared with those of the state. */
    public boolean canBeRead(TableState now, TaskContext context) {
        TableHandle table = now.store();
        if (isInHistoryOf(table)) {
            return true;
        }
        Set<Location> needed = new HashSet<>();
        return isOf(table)
                && NamedBy.unlessGone(() -> {
                    needed.addAll(files(new TableState(table, now.schema(), snapshot), context));
                    needed.removeAll(files(now, context));
                })
                && !context.map(List.copyOf(needed), table.io()::exists).contains(false);
    }

    /** No two tables have a manifest list of the same name. */
    private boolean isOf(TableHandle table) {
        return table.io()
                .exists(table.manifests().location(snapshot.deltaManifestList().fileName()));
    }

    private static Set<Location> files(TableState state, TaskContext context) {
        DataPaths paths = state.store().paths().data(state.schema());
        Set<Location> files = new HashSet<>();
        for (ManifestEntry entry : state.liveFiles(context)) {
            files.add(entry.location(paths));
        }
        state.indexEntries().forEach(entry -> files.add(entry.location(paths)));
        return files;
    }

    private static Position decode(Location folder, Json json) {
        if (json.get("version", Long.class) > VERSION) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "A later Skiff has stored this consumer's position");
        }
        return new Position(
                json.get("consumer", String.class),
                new TableName(json.get("database", String.class), json.get("table", String.class)),
                json.get("branch", String.class),
                SnapshotJson.decode(folder, json.get("snapshot", Json.class)),
                json.get("schemaId", Long.class),
                json.get("forgotten", Boolean.class));
    }
}
