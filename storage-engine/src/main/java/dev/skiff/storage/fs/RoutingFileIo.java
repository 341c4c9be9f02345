package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.hadoop.HadoopFileIo;
import dev.skiff.storage.fs.s3.Provider;
import dev.skiff.storage.fs.s3.S3FileIo;
import dev.skiff.storage.fs.s3.Sdk;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The file systems of one connection, since a table may keep its data files on another than the warehouse. Each remote one
 * is set up at first use, and shared with no other connection.
 */
final class RoutingFileIo extends ForwardingFileIo {
    /** Hadoop's file systems that are the local disk, or can be put on top of it by a path alone. */
    private static final Set<String> LOCAL_IN_DISGUISE = Set.of("file", "har");

    private final FileIo local;
    private final Predicate<Location> mayBeLocal;
    private final StorageProperties properties;
    private final Map<String, FileIo> remote = new HashMap<>();
    private boolean closed;

    RoutingFileIo(FileIo local, Predicate<Location> mayBeLocal, StorageProperties properties) {
        this.local = local;
        this.mayBeLocal = mayBeLocal;
        this.properties = properties;
    }

    @Override
    protected FileIo next(Location location) {
        RemoteName name = location.path().startsWith("/") ? null : RemoteName.parse(location.path());
        if (name != null && !LOCAL_IN_DISGUISE.contains(name.scheme())) {
            return remote(name);
        }
        if (name != null || !mayBeLocal.test(location)) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    "A table of a remote warehouse or catalog cannot use the local file " + location);
        }
        return local;
    }

    @Override
    public Optional<LastFile> watch(Location file, Location successor) {
        return next(file).watch(file, successor);
    }

    @Override
    public synchronized void close() {
        closed = true;
        remote.values().forEach(FileIo::close);
        remote.clear();
    }

    private synchronized FileIo remote(RemoteName name) {
        if (closed) {
            throw new SkiffException(
                    ErrorCode.IO_ERROR, "The connection to " + name.scheme() + "://" + name.authority() + " is closed");
        }
        return remote.computeIfAbsent(
                name.scheme().replaceFirst("^s3a$", "s3") + "://" + name.authority(),
                key -> Provider.of(name)
                        .filter(provider -> !provider.goesThroughHadoop(properties))
                        .map(provider -> {
                            Sdk.checkPresent(name.scheme());
                            return S3FileIo.connect(provider, name, properties);
                        })
                        .orElseGet(() -> HadoopFileIo.connect(name, properties)));
    }
}
