package dev.skiff.storage.table.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The history of Spark's COPY INTO: in the table's folder {@code copy-into/history}, a small JSON file for each loaded file,
 * named after a hash of its path. Spark writes it after the commit, and no rollback removes it.
 */
public final class SparkLoads {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int HASH_BYTES = 8;

    /** Ends the names of the records that only repeat Skiff's own memory. Spark looks at a name's start alone. */
    private static final String OURS = "-skiff-v1";

    private final TableHandle store;
    private final Location folder;
    private @Nullable Map<String, List<String>> namesByPrefix;

    public SparkLoads(TableHandle store) {
        this.store = store;
        folder = store.paths().root().resolve("copy-into").resolve("history");
    }

    /** What Spark has loaded from a file's path. */
    public enum Loaded {
        NOTHING,
        ANOTHER_VERSION,
        THIS_VERSION
    }

    /** Several threads may ask. The folder is listed for the first. */
    public Loaded from(FileStatus file) {
        Map<String, List<String>> names = names();
        if (names.isEmpty()) {
            return Loaded.NOTHING;
        }
        return spellings(file.location()).stream()
                .flatMap(uri -> names.getOrDefault(prefix(uri), List.of()).stream())
                .filter(name -> !name.endsWith(OURS))
                .map(this::read)
                .filter(record -> !isRolledBack(record))
                .map(record -> record.path("fileSize").asLong() == file.size()
                                && record.path("lastModified").asLong() == file.modifiedMillis()
                        ? Loaded.THIS_VERSION
                        : Loaded.ANOTHER_VERSION)
                .max(Comparator.naturalOrder())
                .orElse(Loaded.NOTHING);
    }

    /** Tells Spark of committed loads, if it has ever loaded into the table. Other tables are spared a file for each file. */
    public void tell(List<LoadedFile> loads) {
        if (names().isEmpty()) {
            return;
        }
        long snapshotId = latestId();
        for (LoadedFile load : loads.stream().filter(LoadedFile::hasLanded).toList()) {
            for (String uri : spellings(new Location(load.path()))) {
                ObjectNode record = JSON.createObjectNode()
                        .put("filePath", uri)
                        .put("fileSize", load.size())
                        .put("lastModified", load.modifiedMillis())
                        .put("loadedAt", load.loadedMillis())
                        .put("snapshotId", snapshotId)
                        .put("rowsLoaded", load.rowsLoaded());
                store.io()
                        .replace(
                                folder.resolve(prefix(uri) + load.loadedMillis() + OURS),
                                record.toString().getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    /** The history does not tell branches apart, so it counts only for the main one. */
    private synchronized Map<String, List<String>> names() {
        if (namesByPrefix == null) {
            int length = prefix("").length();
            List<String> names = store.paths().branchRoot().equals(store.paths().root())
                    ? store.io().names(folder)
                    : List.of();
            namesByPrefix = names.stream()
                    .filter(name -> name.length() > length)
                    .collect(Collectors.groupingBy(name -> name.substring(0, length)));
        }
        return namesByPrefix;
    }

    /** The record names the snapshot that was the latest after the load. If that is to come, or came later, the load was undone. */
    private boolean isRolledBack(JsonNode record) {
        long id = record.path("snapshotId").asLong();
        return store.snapshots()
                .find(id)
                .map(snapshot -> snapshot.timeMillis() > record.path("loadedAt").asLong())
                .orElseGet(() -> id > latestId());
    }

    private long latestId() {
        return store.snapshots().latest().map(Snapshot::id).orElse(0L);
    }

    private JsonNode read(String name) {
        Location file = folder.resolve(name);
        try {
            return JSON.readTree(store.io().read(file));
        } catch (IOException e) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    file
                            + " is Spark's record of a loaded file, and is damaged. Delete it to have that file loaded again",
                    e);
        }
    }

    /** Hadoop knows a bucket under two schemes. */
    private static Set<String> spellings(Location file) {
        String uri = file.toUri();
        return Stream.of(uri, uri.replaceFirst("^s3:", "s3a:"), uri.replaceFirst("^s3a:", "s3:"))
                .collect(Collectors.toSet());
    }

    private static String prefix(String uri) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(uri.getBytes(StandardCharsets.UTF_8));
            return "load-" + HexFormat.of().formatHex(hash, 0, HASH_BYTES) + "-";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
