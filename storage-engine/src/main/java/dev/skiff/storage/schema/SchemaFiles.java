package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.Cache;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** The schema files of one branch. It keeps none by its id, since a table can be dropped and made again. */
public final class SchemaFiles implements SchemaStore {
    /** Stores tell a file's time to the second, so a younger file could yet be replaced by one that looks the same. */
    private static final long SETTLED_MILLIS = 2000;

    private static final int HEAP_BYTES_PER_STORED_BYTE = 8;

    private final FileIo io;
    private final TableName table;
    private final NumberedFiles files;
    private final Cache cache;

    /** Each statement reads its table's schema anew, and nearly always finds the same bytes. */
    private record Content(Location file, ByteBuffer bytes) implements Cache.Key<TableSchema> {}

    public SchemaFiles(FileIo io, TableName table, TablePaths paths, Cache cache) {
        this.io = io;
        this.cache = cache;
        this.table = table;
        this.files = paths.schemas();
    }

    @Override
    public TableName table() {
        return table;
    }

    /** A table exists if it has a schema. */
    @Override
    public boolean exists() {
        return io.exists(files.file(0)) || !ids().isEmpty();
    }

    @Override
    public List<Long> ids() {
        return files.ids(io);
    }

    @Override
    public Optional<TableSchema> findLatest() {
        return Optional.ofNullable(files.list(io).lastEntry()).map(last -> listed(last.getKey(), last.getValue()));
    }

    @Override
    public TableSchema byId(long id) {
        Location file = files.file(id);
        try {
            return read(file);
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.FILE_NOT_FOUND && !exists() ? gone() : e;
        }
    }

    @Override
    public Optional<TableSchema> find(long id) {
        Location file = files.file(id);
        try {
            return Optional.of(read(file));
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.FILE_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** What the schema's file would hold. */
    public static String toText(TableSchema schema) {
        return new String(SchemaJson.encode(schema), StandardCharsets.UTF_8);
    }

    /** Reads what {@link #toText} gave, and was kept in the given file. */
    public static TableSchema fromText(Location file, String text) {
        return SchemaJson.decode(file, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Stores a schema unless its id is taken. The caller has validated it. */
    public boolean publish(TableSchema schema) {
        return io.createIfAbsent(files.file(schema.id()), SchemaJson.encode(schema));
    }

    /** As {@link #publish}, for the schema after the given one, which must still be the table's. */
    public boolean publishAfter(TableSchema previous, TableSchema next) {
        if (!publish(next)) {
            return false;
        }
        // Writing the file makes the folder of a table that was dropped meanwhile again, where it would bring a ghost.
        if (!holds(previous) && holds(next)) {
            io.delete(files.file(next.id()));
            throw gone();
        }
        return true;
    }

    /**
     * Saves each statement on a remote table the request for its schema. An id comes again when a table is dropped and
     * made again, so a schema is known by its file's size and time too, as a fresh listing gives them.
     */
    private TableSchema listed(long id, FileStatus file) {
        if (!file.location().isRemote() || System.currentTimeMillis() - file.modifiedMillis() < SETTLED_MILLIS) {
            return byId(id);
        }
        return cache.get(
                FileKey.of(io, file.location(), "schema", file),
                () -> byId(id),
                schema -> HEAP_BYTES_PER_STORED_BYTE * file.size());
    }

    private TableSchema read(Location file) {
        byte[] content = io.read(file);
        return cache.get(
                new Content(file, ByteBuffer.wrap(content)),
                () -> SchemaJson.decode(file, content),
                schema -> (1L + HEAP_BYTES_PER_STORED_BYTE) * content.length);
    }

    private boolean holds(TableSchema schema) {
        return find(schema.id())
                .filter(stored -> stored.timeMillis() == schema.timeMillis())
                .isPresent();
    }
}
