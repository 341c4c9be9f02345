package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.TableDraft;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaStep;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The rows of a table that does not exist yet. The server tells a table's folder only once it has made the table, which
 * everyone then sees. So the rows are written to a scratch folder first, and a query that fails takes no name.
 */
final class FirstRows implements AutoCloseable {
    private static final int COPY_BYTES = 8 << 20;

    private final Storage scratch;
    private final TableSchema schema;
    private final TableDraft draft;
    private final TaskContext context;
    private FileChanges files = FileChanges.NONE;

    /** The file system reaches the places that the table's options name for data files. */
    FirstRows(TableName name, TableSchema schema, FileIo elsewhere, TaskContext context) {
        this.schema = schema;
        this.context = context;
        scratch = Storage.of(privateFolder(context.settings().tempDirectory()).toString());
        FileIo io = new ForwardingFileIo() {
            @Override
            protected FileIo next(Location location) {
                return isScratch(location) ? scratch.io() : elsewhere;
            }
        };
        draft = new TableDraft(FileHistory.tableAt(name, io, scratch.location()), context);
    }

    void write(Consumer<Table> rows) {
        files = draft.write(schema, rows);
    }

    /** Copies the files into the new table, and commits them. */
    void moveInto(Table table) {
        TrackingFileIo io = new TrackingFileIo(table.store().io());
        TableHandle store = table.store().withIo(io);
        checkFit(table.name(), table.schema());
        Set<Location> written = files.addedLocations(draft.store().paths().data(schema));
        try {
            context.map(
                    written.stream().filter(this::isScratch).toList(),
                    file -> copy(
                            file,
                            io,
                            file.moved(scratch.location(), store.paths().root())));
            // Those that lie elsewhere are the table's from here on, if the commit may land.
            draft.io().sync(written.stream().filter(file -> !isScratch(file)).toList());
            draft.io().release(written);
            new Committer(store, io, context).commit(latest -> {
                if (latest.snapshot() != null) {
                    throw Conflicts.conflict(latest, "another writer was the first to commit to it");
                }
                checkFit(table.name(), latest.schema());
                return draft.complete(
                        new Commit(CommitKind.APPEND, files).inheriting(Inheritance.ofFirstRows(latest.schema())));
            });
        } finally {
            io.discard(io.unpublished(), context::warn);
        }
    }

    @Override
    public void close() {
        draft.close();
        try {
            scratch.io().deleteTree(scratch.location());
        } catch (SkiffException e) {
            context.warn(e.getMessage());
        }
    }

    private void checkFit(TableName name, TableSchema stored) {
        if (stored.id() != schema.id()
                || !stored.rowType().equals(schema.rowType())
                || !SuccessorSchemas.canShareHistory(schema, stored)
                || new SchemaStep(schema, stored).obstacle().isPresent()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The catalog has made " + name + " otherwise than asked, with the options "
                            + stored.options().overridesOf(schema.options()).keySet()
                            + ", so the rows do not fit it. Create the table first, and then INSERT");
        }
    }

    private Location copy(Location file, FileIo io, Location target) {
        try (InputStream in = Files.newInputStream(Path.of(file.path()));
                OutputStream out = io.create(target)) {
            for (byte[] part = in.readNBytes(COPY_BYTES); part.length > 0; part = in.readNBytes(COPY_BYTES)) {
                context.checkCancelled();
                out.write(part);
            }
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot copy " + file + " to " + target + ": " + e, e);
        }
        return target;
    }

    private boolean isScratch(Location location) {
        return (location.path() + "/").startsWith(scratch.location().path() + "/");
    }

    private static Path privateFolder(Path parent) {
        try {
            return Files.createTempDirectory(Files.createDirectories(parent), "skiff-rows-");
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot make a folder in " + parent + ": " + e, e);
        }
    }
}
