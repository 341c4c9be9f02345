package dev.skiff.storage.fs.hadoop;

import static dev.skiff.storage.fs.hadoop.HadoopCalls.attempt;
import static dev.skiff.storage.fs.hadoop.HadoopCalls.perform;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;
import dev.skiff.storage.fs.StorageProperties;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** One Hadoop file system. */
public final class HadoopFileIo implements FileIo {
    /** Where a rename is one step that fails if its target exists. On the other schemes it may be a check and then a copy. */
    private static final Set<String> HDFS_SCHEMES = Set.of("hdfs", "webhdfs", "swebhdfs");

    private static final int BUFFER_BYTES = 64 * 1024;

    private final FileSystem files;
    private final Location root;
    private final boolean singleWriter;
    private final Object holder;

    private HadoopFileIo(FileSystem files, Location root, boolean singleWriter, Object holder) {
        this.files = files;
        this.root = root;
        this.singleWriter = singleWriter;
        this.holder = holder;
    }

    public static FileIo connect(RemoteName name, StorageProperties properties) {
        Location root = new Location(name.scheme() + "://" + name.authority());
        return attempt("open", root, () -> {
            HadoopSetup.Opened opened = HadoopSetup.open(name, properties);
            // The other file systems find their keys in places of their own, so their connections share nothing.
            Object holder = HDFS_SCHEMES.contains(name.scheme()) ? opened.identity() : new Object();
            FileIo io = new HadoopFileIo(opened.files(), root, properties.isSingleWriter(), holder);
            return opened.keytabUser() == null ? io : new RenewingFileIo(io, opened.keytabUser());
        });
    }

    @Override
    public Object holderOf(Location location) {
        return holder;
    }

    @Override
    public InputFile open(Location file, long size) {
        return attempt("read", file, () -> new HadoopInputFile(file, size, files.open(path(file))));
    }

    @Override
    public byte[] read(Location file) {
        return attempt("read", file, () -> {
            try (InputStream input = files.open(path(file))) {
                return input.readAllBytes();
            }
        });
    }

    @Override
    public OutputStream create(Location file) {
        return attempt(
                "write",
                file,
                () -> new HadoopOutput(
                        file,
                        movesAtOnce(file) ? createSyncingBlocks(path(file)) : files.create(writable(file), false)));
    }

    /** An hsync covers only the last block, and an erasure-coded file has none. This syncs each block as it is closed. */
    private FSDataOutputStream createSyncingBlocks(Path path) throws IOException {
        // Of the calls that take flags, only this one passes them through a mount table or WebHDFS.
        confirm(files.mkdirs(path.getParent()));
        return files.createNonRecursive(
                path,
                FsPermission.getFileDefault().applyUMask(FsPermission.getUMask(files.getConf())),
                EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
                BUFFER_BYTES,
                files.getDefaultReplication(path),
                files.getDefaultBlockSize(path),
                null);
    }

    /** A file can only be synced while it is open, so each is when it is closed. */
    @Override
    public void sync(Collection<Location> created) {}

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        // A declared single writer's rename may be one that replaces.
        if (singleWriter && exists(file)) {
            return false;
        }
        Location draft = writeDraft(file, content);
        return attempt("write", file, () -> {
            if (files.rename(path(draft), path(file))) {
                return true;
            }
            // A rename does not say why it failed.
            boolean taken = files.exists(path(file));
            if (!files.delete(path(draft), false) || !taken) {
                throw new IOException("the file system did not confirm the rename of " + draft.name());
            }
            return false;
        });
    }

    @Override
    public void replace(Location file, byte[] content) {
        if (files instanceof DistributedFileSystem hdfs) {
            Location draft = writeDraft(file, content);
            perform("write", file, () -> hdfs.rename(path(draft), path(file), Options.Rename.OVERWRITE));
        } else {
            perform("write", file, () -> {
                try (OutputStream out = files.create(writable(file), true)) {
                    out.write(content);
                }
            });
        }
    }

    @Override
    public void moveOver(Location from, Location to) {
        if (files instanceof DistributedFileSystem hdfs) {
            perform("write", to, () -> hdfs.rename(path(from), path(to), Options.Rename.OVERWRITE));
        } else {
            FileIo.super.moveOver(from, to);
        }
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        return attempt("read", location, () -> {
            try {
                var found = files.getFileStatus(path(location));
                return Optional.of(
                        new FileStatus(location, found.isDirectory(), found.getLen(), found.getModificationTime()));
            } catch (FileNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public List<FileStatus> list(Location folder) {
        return attempt("list", folder, () -> {
            try {
                // Listing a file gives the file itself.
                return Arrays.stream(files.listStatus(path(folder)))
                        .filter(entry -> entry.getPath().depth() > path(folder).depth())
                        .map(entry -> new FileStatus(
                                new Location(
                                        folder.path() + "/" + entry.getPath().getName()),
                                entry.isDirectory(),
                                entry.getLen(),
                                entry.getModificationTime()))
                        .toList();
            } catch (FileNotFoundException e) {
                return List.of();
            }
        });
    }

    @Override
    public void makeFolders(Location folder) {
        perform("create", folder, () -> confirm(files.mkdirs(writable(folder))));
    }

    @Override
    public void delete(Location file) {
        perform("delete", file, () -> confirm(files.delete(writable(file), false) || !files.exists(path(file))));
    }

    @Override
    public void deleteTree(Location folder) {
        perform("delete", folder, () -> confirm(files.delete(writable(folder), true) || !files.exists(path(folder))));
    }

    @Override
    public void copyAll(Map<Location, Location> targets) {
        targets.forEach((from, to) -> perform("copy", from, () -> {
            try (InputStream input = files.open(path(from));
                    OutputStream out = create(to)) {
                input.transferTo(out);
            }
        }));
    }

    /** A mount table or another wrapper, under whatever scheme, is as good as the file system that the path leads to. */
    @Override
    public boolean movesAtOnce(Location location) {
        return files.getClass() == DistributedFileSystem.class
                || attempt("read", location, () -> leadsToHdfs(path(location)));
    }

    private boolean leadsToHdfs(Path path) throws IOException {
        try {
            String scheme = files.resolvePath(path).toUri().getScheme();
            // A mount table's own folder has no scheme. The search ends there if a mount's target is yet to be made.
            return scheme == null
                    ? Stream.ofNullable(files.getChildFileSystems())
                            .flatMap(Arrays::stream)
                            .map(child -> HDFS_SCHEMES.contains(child.getUri().getScheme()))
                            .reduce(Boolean::logicalAnd)
                            .orElse(false)
                    : HDFS_SCHEMES.contains(scheme);
        } catch (FileNotFoundException e) {
            return !path.isRoot() && leadsToHdfs(path.getParent());
        }
    }

    @Override
    public void rename(Location from, Location to) {
        makeFolders(to.parent());
        perform("rename", from, () -> {
            if (files instanceof DistributedFileSystem hdfs) {
                hdfs.rename(path(from), path(to), Options.Rename.NONE);
            } else {
                renameToFreeName(path(from), path(to));
            }
        });
    }

    @Override
    public void close() {
        perform("close", root, files::close);
    }

    /** Given the name of a folder, even one that was made a moment ago, the plain rename moves its source inside. */
    private void renameToFreeName(Path from, Path to) throws IOException {
        if (!files.exists(to)) {
            Path inside = new Path(to, new Path(null, null, from.getName()));
            boolean hasNamesake = files.exists(new Path(from, new Path(null, null, from.getName())));
            confirm(files.rename(from, to));
            if (hasNamesake || !files.exists(inside)) {
                return;
            }
            confirm(files.rename(inside, from));
        }
        throw new IOException(to + " already exists");
    }

    /** Named by Paimon's pattern for temporary files, which its readers pass over. */
    private Location writeDraft(Location file, byte[] content) {
        Location draft = file.parent().resolve("." + file.name() + "." + UUID.randomUUID() + ".tmp");
        perform("write", file, () -> {
            try (OutputStream out = create(draft)) {
                out.write(content);
            }
        });
        return draft;
    }

    private Path writable(Location location) {
        if (!singleWriter && !movesAtOnce(location)) {
            throw StorageProperties.needsSingleWriter(
                    location, "its file system is not known to create a file only if it is absent");
        }
        return path(location);
    }

    private static Path path(Location location) {
        String path = RemoteName.of(location).path();
        return new Path(null, null, path.isEmpty() ? "/" : path);
    }

    private static void confirm(boolean done) throws IOException {
        if (!done) {
            throw new IOException("the file system refused, without a reason");
        }
    }
}
