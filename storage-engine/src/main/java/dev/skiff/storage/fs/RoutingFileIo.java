package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.hadoop.HadoopFileIo;
import dev.skiff.storage.fs.s3.S3FileIo;
import java.io.OutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The file systems of one connection, since a table may keep its data files on another than the warehouse. Each remote one
 * is set up at first use, and shared with no other connection.
 */
final class RoutingFileIo implements FileIo {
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
    public FileIo holderOf(Location location) {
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
    public InputFile open(Location file, long size) {
        return holderOf(file).open(file, size);
    }

    @Override
    public byte[] read(Location file) {
        return holderOf(file).read(file);
    }

    @Override
    public OutputStream create(Location file) {
        return holderOf(file).create(file);
    }

    @Override
    public void sync(Collection<Location> files) {
        files.stream().collect(Collectors.groupingBy(this::holderOf)).forEach(FileIo::sync);
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        return holderOf(file).createIfAbsent(file, content);
    }

    @Override
    public void replace(Location file, byte[] content) {
        holderOf(file).replace(file, content);
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        return holderOf(location).status(location);
    }

    @Override
    public List<FileStatus> list(Location folder) {
        return holderOf(folder).list(folder);
    }

    @Override
    public List<String> names(Location folder) {
        return holderOf(folder).names(folder);
    }

    @Override
    public void makeFolders(Location folder) {
        holderOf(folder).makeFolders(folder);
    }

    @Override
    public void delete(Location file) {
        holderOf(file).delete(file);
    }

    @Override
    public void deleteTree(Location folder) {
        holderOf(folder).deleteTree(folder);
    }

    @Override
    public void discard(Location folder, Location away) {
        holderOf(folder).discard(folder, away);
    }

    @Override
    public void rename(Location from, Location to) {
        holderOf(from).rename(from, to);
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
                ? remote.computeIfAbsent("s3", key -> S3FileIo.connect(properties))
                : remote.computeIfAbsent(
                        name.scheme() + "://" + name.authority(), key -> HadoopFileIo.connect(name, properties));
    }
}
