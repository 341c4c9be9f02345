package dev.skiff.storage.schema;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * Saves each statement on a remote table the request for its schema. An id comes again when a table is dropped and made
 * again, so a schema is known by its file's size and time too, as a fresh listing gives them.
 */
final class RemoteSchemas {
    private static final int MAX_SCHEMAS = 256;
    /** Stores tell a file's time to the second, so a younger file could yet be replaced by one that looks the same. */
    private static final long SETTLED_MILLIS = 2000;

    private static final Map<FileIo, Map<FileStatus, TableSchema>> KNOWN = new WeakHashMap<>();

    private RemoteSchemas() {}

    static TableSchema get(FileIo io, FileStatus file, Supplier<TableSchema> reader) {
        if (!file.location().isRemote() || System.currentTimeMillis() - file.modifiedMillis() < SETTLED_MILLIS) {
            return reader.get();
        }
        Map<FileStatus, TableSchema> known;
        synchronized (KNOWN) {
            known = KNOWN.computeIfAbsent(io.holderOf(file.location()), holder -> new LinkedHashMap<>(16, 0.75f, true));
            TableSchema schema = known.get(file);
            if (schema != null) {
                return schema;
            }
        }
        TableSchema schema = reader.get();
        synchronized (KNOWN) {
            known.put(file, schema);
            if (known.size() > MAX_SCHEMAS) {
                known.remove(known.keySet().iterator().next());
            }
        }
        return schema;
    }
}
