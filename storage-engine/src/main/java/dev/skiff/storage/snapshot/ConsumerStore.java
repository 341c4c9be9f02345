package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NamedFiles;
import dev.skiff.storage.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where each named streaming reader will go on. Snapshots from there on do not expire. */
public final class ConsumerStore {
    private static final String NEXT_SNAPSHOT = "nextSnapshot";

    /** A member of Skiff's, which Paimon passes over. */
    private static final String BINDING = "skiff";

    private static final long VERSION = 1;

    /** What a consumer's file says. */
    public record Saved(long nextSnapshot, @Nullable Binding binding) {}

    /**
     * Says that the consumer's position is in the ledger of another table. Its next snapshot is then the last that it has applied,
     * since that has the old values of the changes to come.
     *
     * @param firstSnapshot where it starts while that ledger has no position; null for the whole table
     * @param held the snapshots that the position may be at, whose files outlast a rollback
     */
    public record Binding(TableName target, @Nullable Long firstSnapshot, List<Snapshot> held) {}

    private final FileIo io;
    private final NamedFiles files;

    public ConsumerStore(FileIo io, NamedFiles files) {
        this.io = io;
        this.files = files;
    }

    /** The next snapshot of every consumer, by its id. */
    public Map<String, Long> all() {
        Map<String, Long> positions = new TreeMap<>();
        files.names(io).forEach(id -> nextSnapshot(id).ifPresent(next -> positions.put(id, next)));
        return positions;
    }

    public Optional<Long> nextSnapshot(String consumerId) {
        return find(consumerId).map(Saved::nextSnapshot);
    }

    public Optional<Saved> find(String consumerId) {
        Location file = files.file(consumerId);
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(
                        file,
                        content,
                        json -> new Saved(
                                json.get(NEXT_SNAPSHOT, Long.class),
                                json.find(BINDING, Json.class)
                                        .map(binding -> decode(file, binding))
                                        .orElse(null))));
    }

    /** The snapshots of all {@link Binding}s. */
    public List<Snapshot> held() {
        return files.names(io).stream()
                .flatMap(id -> find(id).map(Saved::binding).stream())
                .flatMap(binding -> binding.held().stream())
                .toList();
    }

    /** Before a rollback to the snapshot: the consumers that are to take later rows back need its files too. */
    public void holdFrom(long snapshotId) {
        for (String id : files.names(io)) {
            find(id).filter(saved -> saved.binding() != null && saved.nextSnapshot() > snapshotId)
                    .ifPresent(saved -> save(id, new Saved(snapshotId, saved.binding())));
        }
    }

    public void save(String consumerId, long nextSnapshot) {
        Location file = files.file(consumerId);
        io.replace(file, new Json().put(NEXT_SNAPSHOT, nextSnapshot).toBytes());
        io.sync(List.of(file));
    }

    /** A power cut leaves the old file or the new. */
    public void save(String consumerId, Saved saved) {
        Binding binding = saved.binding();
        MetadataFiles.replace(
                io,
                files.file(consumerId),
                new Json()
                        .put(NEXT_SNAPSHOT, saved.nextSnapshot())
                        .put(BINDING, binding == null ? null : encode(binding))
                        .toBytes());
    }

    private static Json encode(Binding binding) {
        return new Json()
                .put("version", VERSION)
                .put("database", binding.target().database())
                .put("table", binding.target().table())
                .put("firstSnapshot", binding.firstSnapshot())
                .put("held", binding.held().stream().map(SnapshotJson::encode).toList());
    }

    private static Binding decode(Location file, Json json) {
        if (json.get("version", Long.class) > VERSION) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "The file " + file + " is of a later Skiff");
        }
        return new Binding(
                new TableName(json.get("database", String.class), json.get("table", String.class)),
                json.find("firstSnapshot", Long.class).orElse(null),
                json.list("held", Json.class).stream()
                        .map(snapshot -> SnapshotJson.decode(file, snapshot))
                        .toList());
    }

    public void delete(String consumerId) {
        io.delete(files.file(consumerId));
    }

    /** The consumers that have not saved a position since the given time. */
    public List<String> idleSince(long timeMillis) {
        return files.names(io).stream()
                .filter(id -> io.status(files.file(id))
                        .filter(file -> file.modifiedMillis() < timeMillis)
                        .isPresent())
                .toList();
    }
}
