package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.List;

/** The file {@code _SUCCESS} in a partition's folder, which tells a scheduler that the partition is complete. */
public final class DoneMarks {
    private static final String ACTIONS = "partition.mark-done-action";
    private static final String CREATED = "creationTime";

    private DoneMarks() {}

    /** Writes or renews the marks, and returns the partitions' names. */
    public static List<String> mark(TableHandle store, TableSchema schema, List<BinaryRow> partitions) {
        for (String action : schema.options().list(ACTIONS)) {
            if (!action.equalsIgnoreCase("success-file")) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Skiff marks a partition only by 'success-file', and '" + ACTIONS + "' asks for '" + action
                                + "'");
            }
        }
        List<String> names = partitions.stream()
                .map(store.paths().data(schema)::partitionName)
                .toList();
        for (String name : names) {
            Location folder = store.paths().root();
            for (String part : name.split("/", -1)) {
                folder = folder.resolve(part);
            }
            write(store.io(), folder.resolve("_SUCCESS"));
        }
        return names;
    }

    private static void write(FileIo io, Location file) {
        long now = System.currentTimeMillis();
        // Other engines leave an empty file of this name.
        long created = io.status(file).filter(status -> status.size() > 0).isPresent()
                ? Json.decode(
                        file,
                        io.read(file),
                        json -> json.find(CREATED, Long.class).orElse(now))
                : now;
        io.replace(
                file,
                new Json().put(CREATED, created).put("modificationTime", now).toBytes());
        io.sync(List.of(file));
    }
}
