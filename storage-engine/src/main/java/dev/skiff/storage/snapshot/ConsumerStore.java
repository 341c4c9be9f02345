package dev.skiff.storage.snapshot;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NamedFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Where each named streaming reader will go on. Snapshots from there on do not expire. */
public final class ConsumerStore {
    private static final String NEXT_SNAPSHOT = "nextSnapshot";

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
        Location file = files.file(consumerId);
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(file, content, json -> json.get(NEXT_SNAPSHOT, Long.class)));
    }

    public void save(String consumerId, long nextSnapshot) {
        Location file = files.file(consumerId);
        io.replace(file, new Json().put(NEXT_SNAPSHOT, nextSnapshot).toBytes());
        io.sync(List.of(file));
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
