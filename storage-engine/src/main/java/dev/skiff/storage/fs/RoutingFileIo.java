package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.hadoop.HadoopFileIo;
import dev.skiff.storage.fs.s3.S3FileIo;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file systems of one connection, since a table may keep its data files on another than the warehouse. Each remote one
 * is set up at first use, and shared with no other connection.
 */
final class RoutingFileIo extends ForwardingFileIo {
    private final @Nullable FileIo local;
    private final StorageProperties properties;
    private final Map<String, FileIo> remote = new HashMap<>();
    private boolean closed;

    /** Without a local file system, no table can lead to the local disk. */
    RoutingFileIo(@Nullable FileIo local, StorageProperties properties) {
        this.local = local;
        this.properties = properties;
    }

    @Override
    protected FileIo next(Location location) {
        RemoteName name = location.path().startsWith("/") ? null : RemoteName.parse(location.path());
        if (name != null) {
            return remote(name);
        }
        if (local == null) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED, "A table of a remote warehouse cannot use the local file " + location);
        }
        return local;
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
        return name.isS3()
                ? remote.computeIfAbsent(
                        "s3://" + name.authority(), key -> S3FileIo.connect(name.authority(), properties))
                : remote.computeIfAbsent(
                        name.scheme() + "://" + name.authority(), key -> HadoopFileIo.connect(name, properties));
    }
}
