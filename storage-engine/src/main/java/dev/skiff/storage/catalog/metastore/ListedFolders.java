package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.files.TableFolders;
import dev.skiff.storage.catalog.metastore.Metastore.Place;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's folder and its entry in the metastore together. No order makes the two one step, so each is such that a
 * refusal by the metastore changes nothing, and an interruption loses no file.
 */
final class ListedFolders {
    private final MetastoreLink link;
    private final Metastore metastore;
    private final BiFunction<TableName, Location, TableHandle> handles;

    ListedFolders(MetastoreLink link, BiFunction<TableName, Location, TableHandle> handles) {
        this.link = link;
        this.metastore = link.metastore();
        this.handles = handles;
    }

    Optional<Place> find(TableName name) {
        return metastore.find(name).filter(Place.class::isInstance).map(Place.class::cast);
    }

    /** The folder comes first, so that nobody finds a table without its rows. */
    void create(TableName name, Place usual, TableSchema schema, @Nullable Consumer<Table> rows, TaskContext context) {
        Place place = usual;
        TableHandle table = handles.apply(name, place.folder());
        Optional<TableSchema> stored = table.schemas().findLatest();
        if (stored.isPresent() && place.isExternal() && rows == null) {
            CatalogRules.checkDescribes(schema, stored.get(), place.folder());
            if (!list(table, place)) {
                throw CatalogRules.taken("table", name);
            }
            return;
        }
        if (stored.isPresent() && !place.isExternal() && !namesFolders()) {
            // The folder may be that of a table that was renamed.
            place = new Place(place.folder().parent().resolve(name.table() + "-" + UUID.randomUUID()), false);
            table = handles.apply(name, place.folder());
        }
        if (!foldersOf(table).create(table, schema, rows, context)) {
            throw occupied(name, place.folder());
        }
        listOrDrop(table, place, context);
    }

    /** The entry goes first, since the metastore may refuse. */
    void drop(TableHandle table, TaskContext context) {
        boolean ownsFiles =
                find(table.name()).filter(place -> !place.isExternal()).isPresent()
                        && table.schemas().exists();
        if (ownsFiles) {
            foldersOf(table).checkOurs(table, "drop " + table.name());
        }
        metastore.remove(table.name());
        if (ownsFiles) {
            foldersOf(table).drop(table, context);
        }
    }

    boolean isHalfRenamed(TableHandle from, TableName to) {
        return namesFolders()
                && !to.equals(from.name())
                && find(to).filter(place -> foldersOf(from).isHalfRenamed(from, handles.apply(to, place.folder())))
                        .isPresent();
    }

    void rename(TableHandle table, TableName to, TaskContext context) {
        TableFolders.withBranches(table).forEach(branch -> Intents.settle(branch, context));
        // To a database that ignores case, these would be one entry and one lock.
        boolean isOneName = table.name().toString().equalsIgnoreCase(to.toString());
        link.locked(
                table.paths().root(),
                isOneName ? List.of(table.name()) : List.of(table.name(), to),
                () -> (namesFolders() && !isOneName)
                        ? moveBetweenNames(table, to, context)
                        : renameAndFollow(table, to, context));
    }

    void sweep(String database, long olderThanMillis, TaskContext context) {
        Location folder = metastore.folderOf(database);
        foldersIn(database, folder).sweep(folder, olderThanMillis, context);
    }

    /** Removes the folder of a database that is gone. External and unlisted tables stay in it. */
    void removeIfEmpty(String database, Location folder, TaskContext context) {
        foldersIn(database, folder).removeIfEmpty(folder, context);
    }

    /** Lists a table that is whole in its folder, with its partitions. False if the name is taken. */
    boolean list(TableHandle table, Place place) {
        TableSchema schema = table.schemas().latest();
        if (!metastore.add(table.name(), place, schema)) {
            return false;
        }
        metastore.partitions(table, schema).ifPresent(partitions -> new PartitionSync(table, partitions).addAll());
        return true;
    }

    /** Gives the metastore the definition and the partitions that the files have. */
    void bringInStep(TableHandle table, TableSchema listed) {
        TableSchema schema = table.schemas().latest();
        metastore.update(table.name(), table.paths().root(), listed, schema);
        metastore.partitions(table, schema).ifPresent(partitions -> new PartitionSync(table, partitions).repair());
    }

    /** As {@link #bringInStep}, after work whose outcome this must not hide. */
    void bringInStepAfterwards(TableHandle table, TableSchema listed, TaskContext context) {
        try {
            bringInStep(table, listed);
        } catch (SkiffException e) {
            context.warn("The metastore may describe " + table.name() + " wrongly until you call sys.repair. "
                    + e.getMessage());
        }
    }

    private void listOrDrop(TableHandle table, Place place, TaskContext context) {
        SkiffException failure = CatalogRules.taken("table", table.name());
        try {
            if (list(table, place)) {
                return;
            }
        } catch (SkiffException e) {
            failure = e;
        }
        // A request whose answer was lost may yet be carried out.
        if (failure.code() != ErrorCode.COMMIT_UNKNOWN
                && !find(table.name()).map(Place::folder).equals(Optional.of(place.folder()))) {
            foldersOf(table).drop(table, context);
        }
        throw failure;
    }

    /** Both names are listed while the folder moves, so that it is never one that the catalog does not know. */
    private boolean moveBetweenNames(TableHandle table, TableName to, TaskContext context) {
        TableSchema schema = table.schemas().latest();
        Place place = metastore.placeFor(to, TableOptions.NONE);
        TableHandle target = handles.apply(to, place.folder());
        boolean resumes = foldersOf(table).isHalfRenamed(table, target);
        if (!resumes && target.schemas().exists()) {
            throw occupied(to, place.folder());
        }
        if (!metastore.add(to, place, schema) && !resumes) {
            throw CatalogRules.taken("table", to);
        }
        try {
            move(table, target, context);
        } catch (SkiffException e) {
            if (table.schemas().exists() && !foldersOf(table).isHalfRenamed(table, target)) {
                metastore.remove(to);
            }
            throw e;
        }
        metastore.remove(table.name());
        return true;
    }

    /** The metastore decides where the table now lies, and may have moved it there. */
    private boolean renameAndFollow(TableHandle table, TableName to, TaskContext context) {
        if (find(table.name()).filter(place -> !place.isExternal()).isPresent()) {
            foldersOf(table).checkOurs(table, "rename " + table.name());
        }
        metastore.rename(table.name(), to);
        Location folder =
                find(to).orElseThrow(() -> CatalogRules.unknown("table", to)).folder();
        if (!folder.equals(table.paths().root()) && table.schemas().exists()) {
            move(table, handles.apply(to, folder), context);
        }
        return true;
    }

    private void move(TableHandle from, TableHandle to, TaskContext context) {
        if (!foldersOf(from).rename(from, to, context)) {
            throw occupied(to.name(), to.paths().root());
        }
    }

    /** Whether a table's folder follows from its name. */
    private boolean namesFolders() {
        return !metastore.ownOptions().contains(Catalog.PATH);
    }

    private TableFolders foldersOf(TableHandle table) {
        return folders(table.io());
    }

    private TableFolders foldersIn(String database, Location folder) {
        return folders(link.io(new TableName(database, database), folder));
    }

    private TableFolders folders(FileIo io) {
        return new TableFolders(io, name -> find(name).map(place -> handles.apply(name, place.folder())));
    }

    private static SkiffException occupied(TableName name, Location folder) {
        return new SkiffException(
                ErrorCode.ALREADY_EXISTS,
                "The table " + name + " already exists in the folder " + folder
                        + ". If the catalog does not list it, CALL" + " sys.repair('" + name
                        + "') does, and then it can be used or dropped");
    }
}
