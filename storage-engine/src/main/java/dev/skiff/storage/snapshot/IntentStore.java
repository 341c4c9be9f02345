package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The warehouse's folder of transactions that are committing. Each has an announcement, which names the tables that it
 * writes, and one over several tables then gets its {@link Intent}. Both go when it ends.
 */
public final class IntentStore {
    private static final String FOLDER = ".transactions";
    private static final String ANNOUNCEMENT = "announced-";
    private static final String DECISION = "decided-";
    private static final Pattern FILE_NAME = Pattern.compile(
            "(" + ANNOUNCEMENT + "|" + DECISION + ")(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");
    private static final long VERSION = 1;

    private final FileIo io;
    private final Location folder;
    private final Function<TableName, TableHandle> tables;

    /** A file of the folder. */
    public record Entry(UUID id, boolean isDecision, long modifiedMillis) {}

    /** The function finds the tables that a transaction names, which need not exist. */
    public IntentStore(FileIo io, Location warehouse, Function<TableName, TableHandle> tables) {
        this.io = io;
        this.folder = warehouse.resolve(FOLDER);
        this.tables = tables;
    }

    public TableHandle tableOf(Intent.Part part) {
        return tables.apply(part.table()).onBranch(part.branch());
    }

    public List<Entry> list() {
        List<Entry> entries = new ArrayList<>();
        for (FileStatus file : io.list(folder)) {
            Matcher name = FILE_NAME.matcher(file.location().name());
            if (name.matches()) {
                entries.add(new Entry(
                        UUID.fromString(name.group(2)), name.group(1).equals(DECISION), file.modifiedMillis()));
            }
        }
        return entries;
    }

    /** The tables are given by {@link TableHandle#key}. */
    public void announce(UUID id, List<String> writtenTables) {
        io.createIfAbsent(
                announcement(id),
                new Json().put("version", VERSION).put("writes", writtenTables).toBytes());
    }

    /** The tables that the transaction writes; none once it has withdrawn. */
    public List<String> announced(UUID id) {
        return read(announcement(id), json -> json.list("writes", String.class)).orElse(List.of());
    }

    public void withdraw(UUID id) {
        io.delete(announcement(id));
    }

    /** The commit point of a transaction, or its end. The first decision stands, and is returned. */
    public Intent decide(Intent intent) {
        List<Json> parts = intent.parts().stream().map(IntentStore::encode).toList();
        byte[] content = new Json().put("version", VERSION).put("tables", parts).toBytes();
        while (!io.createIfAbsent(decision(intent.id()), content)) {
            Optional<Intent> earlier = find(intent.id());
            if (earlier.isPresent()) {
                return earlier.get();
            }
        }
        return intent;
    }

    public Optional<Intent> find(UUID id) {
        Location file = decision(id);
        return read(
                file,
                json -> new Intent(
                        id,
                        json.list("tables", Json.class).stream()
                                .map(part -> decode(file, part))
                                .toList()));
    }

    /** Removes both files of a transaction that has ended. */
    public void forget(UUID id) {
        withdraw(id);
        io.delete(decision(id));
    }

    private <T> Optional<T> read(Location file, Function<Json, T> decoder) {
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(file, content, json -> {
                    if (json.get("version", Long.class) > VERSION) {
                        throw new SkiffException(
                                ErrorCode.UNSUPPORTED,
                                "The transaction " + file + " is of a later Skiff, which must finish it");
                    }
                    return decoder.apply(json);
                }));
    }

    private static Json encode(Intent.Part part) {
        return new Json()
                .put("database", part.table().database())
                .put("table", part.table().table())
                .put("branch", part.branch())
                .put(
                        "snapshots",
                        part.snapshots().stream().map(SnapshotJson::encode).toList());
    }

    private static Intent.Part decode(Location file, Json json) {
        return new Intent.Part(
                new TableName(json.get("database", String.class), json.get("table", String.class)),
                json.get("branch", String.class),
                json.list("snapshots", Json.class).stream()
                        .map(snapshot -> SnapshotJson.decode(file, snapshot))
                        .toList());
    }

    private Location announcement(UUID id) {
        return folder.resolve(ANNOUNCEMENT + id);
    }

    private Location decision(UUID id) {
        return folder.resolve(DECISION + id);
    }
}
