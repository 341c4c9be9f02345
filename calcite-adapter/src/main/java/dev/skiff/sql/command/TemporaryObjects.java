package dev.skiff.sql.command;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.fs.ScratchFileIo;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.task.TaskContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What ends with a session: its temporary tables and views, and its variables. Until it has a table or view, they cost nothing. */
public final class TemporaryObjects implements AutoCloseable {
    /** Laid over each write of a temporary table. Its history would fill the heap with names, and open results keep their files. */
    public static final Map<String, String> SHORT_HISTORY =
            Map.of("snapshot.num-retained.min", "1", "snapshot.num-retained.max", "10");

    private final Catalog warehouse;
    private final Variables variables = new Variables();
    private Catalog catalog;
    private @Nullable ScratchFileIo files;

    public TemporaryObjects(Catalog warehouse) {
        this.warehouse = warehouse;
        catalog = warehouse;
    }

    public static boolean isTemporary(TableName name) {
        return name.database().equals(TemporaryDatabase.NAME);
    }

    /** The warehouse's catalog, with the temporary database once that is open. */
    public Catalog catalog() {
        return catalog;
    }

    public Variables variables() {
        return variables;
    }

    /** For a statement that is about to name the temporary database. */
    public void open(TaskContext context) {
        if (files == null) {
            files = new ScratchFileIo(context.settings().tempDirectory());
            catalog = new TemporaryDatabase(warehouse, files, context.engine().cache());
        }
    }

    public boolean isOpen() {
        return files != null;
    }

    /** Whether the name, as it is written, means a temporary table or view, or a branch or system table of one. */
    public boolean has(QualifiedName name) {
        String database = name.database();
        if (files == null || TemporaryDatabase.NAME.equals(database)) {
            return files != null;
        }
        boolean aliased = QualifiedName.TEMP.equalsIgnoreCase(database);
        return (database == null || aliased)
                && catalog.resolve(new TableName(
                                TemporaryDatabase.NAME, name.name().replaceFirst("\\$.*", "")))
                        .isPresent()
                && !(aliased && warehouse.resolveDatabase(QualifiedName.TEMP).isPresent());
    }

    /** Keeps the files of the tables' present rows until the returned action has run. */
    Runnable keepFiles() {
        return files == null ? () -> {} : files.keepFiles();
    }

    @Override
    public void close() {
        if (files != null) {
            files.close();
        }
    }
}
