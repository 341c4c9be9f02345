package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.task.Cache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The way to a {@link MetastoreCatalog}: its server, its lock, and the stores of its tables. */
public final class MetastoreLink implements CatalogLink {
    private final Metastore metastore;
    private final String warehouse;
    private final Map<String, String> properties;
    private final CatalogLock lock;
    private final FileIo stores;
    private final FileIo storesUnderLock;

    public MetastoreLink(Metastore metastore, String warehouse, Map<String, String> properties) {
        this.metastore = metastore;
        this.warehouse = warehouse;
        this.properties = properties;
        lock = new CatalogLock(metastore, CatalogKind.of(properties), new TableOptions(properties));
        Map<String, String> alone = new HashMap<>(properties);
        alone.put(StorageProperties.SINGLE_WRITER, "true");
        stores = Storage.anywhere(userStorage(), metastore.localReach());
        storesUnderLock = Storage.anywhere(new StorageProperties(alone), metastore.localReach());
    }

    @Override
    public Catalog catalog(Cache cache) {
        return new MetastoreCatalog(this, CatalogProperties.tableDefaults(properties), cache);
    }

    @Override
    public void greet(Consumer<String> warnings) {
        metastore.greet(warnings);
    }

    @Override
    public String address() {
        return metastore.address();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    /** Without a warehouse there is no telling, and a server's tables are seldom on this machine. */
    @Override
    public int usualThreads() {
        return Storage.usualThreads(
                warehouse.isEmpty() || Location.ofUri(warehouse).isRemote());
    }

    @Override
    public StorageProperties userStorage() {
        return new StorageProperties(properties);
    }

    @Override
    public void close() {
        try (metastore;
                stores;
                storesUnderLock) {
            lock.withdrawAbandoned();
        }
    }

    Metastore metastore() {
        return metastore;
    }

    /** The file system for what lies in the folder and is locked under the name. */
    FileIo io(TableName name, Location folder) {
        return lock.guards(folder) ? new LockingFileIo(storesUnderLock, lock, name, folder) : stores;
    }

    /** Runs work under the locks of the names, if the writers of a table in the folder take any. */
    <T> T locked(Location folder, List<TableName> names, Supplier<T> work) {
        return lock.holding(lock.guards(folder) ? names : List.of(), work);
    }
}
