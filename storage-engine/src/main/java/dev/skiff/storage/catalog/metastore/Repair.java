package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.metastore.Metastore.Place;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a metastore agree with the files: it lists the tables that it lacks, and describes the others anew. */
final class Repair {
    private final MetastoreLink link;
    private final Metastore metastore;
    private final ListedFolders folders;
    private final BiFunction<TableName, Location, TableHandle> handles;
    private final TaskContext context;
    private @Nullable Set<Location> listedFolders;

    Repair(
            MetastoreLink link,
            ListedFolders folders,
            BiFunction<TableName, Location, TableHandle> handles,
            TaskContext context) {
        this.link = link;
        this.metastore = link.metastore();
        this.folders = folders;
        this.handles = handles;
        this.context = context;
    }

    /** Without a table it takes all of the database, and without that the whole warehouse. */
    void run(@Nullable String database, @Nullable String table) {
        if (database == null) {
            Stream<String> inFolders = namesIn(Catalog.DEFAULT_DATABASE, metastore.home()).stream()
                    .filter(name -> name.endsWith(TablePaths.DATABASE_SUFFIX))
                    .map(name -> name.substring(0, name.length() - TablePaths.DATABASE_SUFFIX.length()));
            Stream.concat(metastore.databases().stream(), inFolders.filter(this::canBeListed))
                    .distinct()
                    .forEach(this::repairDatabase);
        } else if (table == null) {
            if (!repairDatabase(metastore.spelling(database))) {
                throw CatalogRules.unknownDatabase(database);
            }
        } else {
            TableName name = new TableName(metastore.spelling(database), metastore.spelling(table));
            if (!repairTable(name)) {
                throw CatalogRules.unknown("table", name);
            }
        }
    }

    private boolean repairDatabase(String database) {

        Set<String> names = new TreeSet<>(metastore.names(database));
        namesIn(database, metastore.folderOf(database)).stream()
                .filter(this::canBeListed)
                .forEach(names::add);
        for (String name : names) {
            context.checkCancelled();
            repairTable(new TableName(database, name));
        }
        return metastore.hasDatabase(database);
    }

    /** False if there is no such table. A folder that is listed under another name is that table's. */
    private boolean repairTable(TableName name) {
        Metastore.Entry entry = metastore.find(name).orElse(null);
        if (entry instanceof Place place) {
            TableHandle table = handles.apply(name, place.folder());
            Optional<TableSchema> schema = table.schemas().findLatest();
            schema.ifPresentOrElse(
                    found -> folders.bringInStep(table, found),
                    () -> context.warn("The folder of " + name + " holds no table; DROP TABLE removes its name"));
            return true;
        }
        if (entry != null || metastore.findView(name).isPresent()) {
            return false;
        }
        Place place = metastore.placeFor(name, TableOptions.NONE);
        TableHandle table = handles.apply(name, place.folder());
        if (!table.schemas().exists() || listedFolders().contains(place.folder())) {
            return false;
        }
        if (!metastore.hasDatabase(name.database())) {
            metastore.addDatabase(name.database(), Map.of());
        }
        if (folders.list(table, place)) {
            context.warn("The catalog now lists " + name);
        }
        return true;
    }

    /** Those of every database, since a rename can leave a table in the folder of another. */
    private Set<Location> listedFolders() {
        if (listedFolders == null) {
            listedFolders = metastore.databases().stream()
                    .flatMap(listed -> metastore.entries(listed, name -> true).values().stream())
                    .flatMap(entry -> entry instanceof Place place ? Stream.of(place.folder()) : Stream.empty())
                    .collect(Collectors.toSet());
        }
        return listedFolders;
    }

    private boolean canBeListed(String name) {
        return !name.isEmpty()
                && !name.startsWith(".")
                && metastore.spelling(name).equals(name);
    }

    private List<String> namesIn(String database, Location folder) {
        return link.io(new TableName(database, database), folder).list(folder).stream()
                .filter(FileStatus::isDirectory)
                .map(entry -> entry.location().name())
                .toList();
    }
}
