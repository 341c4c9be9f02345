package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.LocalReach;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Cache;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The way to a REST catalog: the client of its server, and the file systems of its tables. */
public final class RestLink implements CatalogLink {
    private static final Set<String> DLF_PROPERTIES = Set.of(
            DlfKeySource.KEY_ID,
            DlfKeySource.KEY_SECRET,
            DlfKeySource.SECURITY_TOKEN,
            DlfKeySource.FILE,
            DlfKeySource.LOADER,
            DlfKeySource.ECS_URL,
            DlfKeySource.ECS_ROLE,
            DlfLogin.REGION,
            DlfLogin.ALGORITHM,
            ServerConfig.OSS_ENDPOINT);

    private final Map<String, String> properties;
    private final RestClient client;
    private final Stores stores;

    private RestLink(String warehouse, Map<String, String> properties) {
        this.properties = Map.copyOf(properties);
        client = new RestClient(warehouse, this.properties);
        stores = new Stores(
                client, this.properties, LocalReach.of(List.of(client.uri().getHost()), warehouse));
    }

    /** The warehouse is a name that the server knows, or empty. */
    public static CatalogLink open(String warehouse, Map<String, String> properties) {
        return new RestLink(warehouse, properties);
    }

    @Override
    public Catalog catalog(Cache cache) {
        return new RestCatalog(client, stores, cache);
    }

    @Override
    public void greet(Consumer<String> warnings) {
        List<String> unfollowed = stores.unfollowed();
        if (!unfollowed.isEmpty() && !client.config().vendsTokens()) {
            warnings.accept("The catalog's settings " + unfollowed + " are not followed, since they could send your own"
                    + " keys elsewhere. If you trust them, give them as properties of the connection");
        }
        properties.keySet().stream()
                .filter(name -> name.startsWith("dlf.") && !DLF_PROPERTIES.contains(name))
                .sorted()
                .forEach(name -> warnings.accept("The property '" + name + "' is unknown, and has no effect"));
        URI uri = client.uri();
        if (properties.containsKey(Login.TOKEN)
                && uri.getScheme().equalsIgnoreCase("http")
                && !LocalReach.isLoopback(uri.getHost())) {
            warnings.accept(
                    "The token is sent to " + uri + " unencrypted. Use an https: address if the catalog has one");
        }
    }

    @Override
    public String address() {
        return client.uri().toString();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public int usualThreads() {
        return Storage.usualThreads(true);
    }

    @Override
    public StorageProperties userStorage() {
        return new StorageProperties(properties);
    }

    @Override
    public void close() {
        client.close();
        stores.close();
    }
}
