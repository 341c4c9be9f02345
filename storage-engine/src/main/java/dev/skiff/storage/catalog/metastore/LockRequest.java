package dev.skiff.storage.catalog.metastore;

/** One request for a metastore's lock. */
public interface LockRequest {
    /** Asks the server, without waiting. It is not asked again after a true. */
    boolean isGranted();

    /** Releases the lock, or stops waiting for it. After a false or a failure, it must be called again later. */
    boolean withdraw();
}
