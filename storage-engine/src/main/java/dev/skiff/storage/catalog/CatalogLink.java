package dev.skiff.storage.catalog;

import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Cache;
import java.util.function.Consumer;

/** What a connection keeps open to reach its catalog: file systems, and the client of a server. Several threads may use it. */
public interface CatalogLink extends AutoCloseable {
    /** The catalog, which keeps what it has decoded in the cache. This makes no request. */
    Catalog catalog(Cache cache);

    /** Makes a first request, so that a wrong address or key fails the connection and not its first statement. */
    void greet(Consumer<String> warnings);

    /** What answers the first request, for messages. It holds no secret. */
    String address();

    /** Whether requests wait for a network. */
    boolean isRemote();

    /** The number of threads that suits the tables' stores, unless the user chooses. */
    int usualThreads();

    /** The user's own settings for stores, with which a statement reaches the files that it names. */
    StorageProperties userStorage();

    @Override
    void close();
}
