package dev.skiff.storage.catalog.files;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Cache;
import java.util.Map;
import java.util.function.Consumer;

/** The way to a {@link Warehouse}, which is only its file system. */
public final class FolderLink implements CatalogLink {
    private final Storage storage;
    private final Map<String, String> properties;

    public FolderLink(Storage storage, Map<String, String> properties) {
        this.storage = storage;
        this.properties = properties;
    }

    @Override
    public Catalog catalog(Cache cache) {
        return Warehouse.open(storage.io(), storage.location(), CatalogProperties.tableDefaults(properties), cache);
    }

    @Override
    public void greet(Consumer<String> warnings) {
        if (!storage.io().exists(storage.location())) {
            warnings.accept("The warehouse " + address() + " does not exist yet; the first CREATE will make it");
        }
    }

    @Override
    public String address() {
        return storage.location().toString();
    }

    @Override
    public boolean isRemote() {
        return storage.location().isRemote();
    }

    @Override
    public int usualThreads() {
        return Storage.usualThreads(isRemote());
    }

    @Override
    public StorageProperties userStorage() {
        return new StorageProperties(properties);
    }

    @Override
    public void close() {
        storage.io().close();
    }
}
