package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The local disk, through {@code java.nio}. */
public final class LocalFileIo implements FileIo {
    private final boolean singleWriter;
    private final Linker linker;

    /** Makes a hard link, where the file system has them. */
    interface Linker {
        void link(Path name, Path file) throws IOException;
    }

    public LocalFileIo() {
        this(false, Files::createLink);
    }

    LocalFileIo(boolean singleWriter, Linker linker) {
        this.singleWriter = singleWriter;
        this.linker = linker;
    }

    /** All of a process reads the disk with the same rights. */
    @Override
    public Object holderOf(Location location) {
        return LocalFileIo.class;
    }

    @Override
    public InputFile open(Location file, long size) {
        return attempt("read", file, path -> new LocalInputFile(file, size, path));
    }

    @Override
    public byte[] read(Location file) {
        return attempt("read", file, Files::readAllBytes);
    }

    @Override
    public OutputStream create(Location file) {
        try {
            return createWithFolders(file);
        } catch (SkiffException e) {
            // An expiry may have removed the folder for being empty, just before the file came.
            if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return createWithFolders(file);
        }
    }

    private OutputStream createWithFolders(Location file) {
        makeFolders(file.parent());
        return attempt(
                "write",
                file,
                path -> new BufferedOutputStream(
                        new NamedOutput(file, Files.newOutputStream(path, StandardOpenOption.CREATE_NEW))));
    }

    @Override
    public void sync(Collection<Location> files) {
        for (Location file : files) {
            perform("sync", file, path -> {
                try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                    channel.force(true);
                }
            });
        }
        files.stream().map(Location::parent).distinct().forEach(LocalFileIo::syncFolder);
    }

    /** A rename would replace the other writer's file; a hard link fails if the name is taken. */
    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        makeFolders(file.parent());
        boolean created = attempt("write", file, path -> {
            Path draft = draftOf(path);
            try {
                Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
                publish(draft, path);
                return true;
            } catch (FileAlreadyExistsException e) {
                return false;
            } finally {
                discard(draft);
            }
        });
        if (created) {
            syncFolder(file.parent());
        }
        return created;
    }

    private void publish(Path draft, Path path) throws IOException {
        try {
            linker.link(path, draft);
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            throw e;
        } catch (FileSystemException | UnsupportedOperationException e) {
            if (!singleWriter) {
                throw StorageProperties.needsSingleWriter(
                        Location.of(path), "its file system made no hard link (" + e.getMessage() + ")");
            }
            // It looks for the name and then renames, between which only another writer could come.
            Files.move(draft, path);
        }
    }

    @Override
    public void replace(Location file, byte[] content) {
        makeFolders(file.parent());
        perform("write", file, path -> {
            Path draft = draftOf(path);
            try {
                Files.write(draft, content, StandardOpenOption.CREATE_NEW);
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                discard(draft);
            }
        });
    }

    @Override
    public void moveOver(Location from, Location to) {
        perform("write", to, path -> Files.move(Path.of(from.path()), path, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        return attempt("read", location, path -> {
            try {
                BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
                return Optional.of(new FileStatus(
                        location,
                        found.isDirectory(),
                        found.size(),
                        found.lastModifiedTime().toMillis()));
            } catch (NoSuchFileException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public Optional<LastFile> watch(Location file, Location next) {
        return attempt("read", file, path -> LastFile.of(path, Path.of(next.path())));
    }

    @Override
    public List<FileStatus> list(Location folder) {
        List<FileStatus> found = new ArrayList<>();
        entries(folder).forEach(entry -> status(Location.of(entry)).ifPresent(found::add));
        return found;
    }

    @Override
    public List<String> names(Location folder) {
        return entries(folder).stream()
                .map(entry -> entry.getFileName().toString())
                .toList();
    }

    private static List<Path> entries(Location folder) {
        return attempt("list", folder, path -> {
            List<Path> entries = new ArrayList<>();
            try (DirectoryStream<Path> names = Files.newDirectoryStream(path)) {
                names.forEach(entries::add);
            } catch (NoSuchFileException | NotDirectoryException e) {
                return List.of();
            }
            return entries;
        });
    }

    @Override
    public void makeFolders(Location folder) {
        if (attempt("read", folder, Files::isDirectory)) {
            return;
        }
        if (!folder.parent().equals(folder) && folder.path().contains("/")) {
            makeFolders(folder.parent());
        }
        perform("create", folder, Files::createDirectories);
        syncFolder(folder.parent());
    }

    @Override
    public void delete(Location file) {
        perform("delete", file, Files::deleteIfExists);
    }

    @Override
    public void deleteTree(Location folder) {
        perform("delete", folder, LocalFileIo::deleteBelow);
    }

    @Override
    public void rename(Location from, Location to) {
        makeFolders(to.parent());
        perform("rename", from, path -> {
            Path target = Path.of(to.path());
            // Where case does not count, a name that changes only its case finds the file itself.
            if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !Files.isSameFile(path, target)) {
                throw new FileAlreadyExistsException(to.path());
            }
            try {
                Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (AtomicMoveNotSupportedException e) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED, "Cannot rename " + from + ": " + to + " is on another device", e);
            }
        });
        syncFolder(from.parent());
        syncFolder(to.parent());
    }

    static SkiffException failure(String action, Location location, IOException cause) {
        String start = "Cannot " + action + " " + location + ": ";
        if (Interrupts.caused(cause)) {
            return Interrupts.cancelled(location, cause);
        }
        if (cause instanceof NoSuchFileException) {
            return new SkiffException(ErrorCode.FILE_NOT_FOUND, start + "no such file", cause);
        }
        if (cause instanceof AccessDeniedException) {
            return new SkiffException(ErrorCode.IO_ERROR, start + "permission denied", cause);
        }
        if (cause instanceof FileAlreadyExistsException taken) {
            return new SkiffException(ErrorCode.IO_ERROR, start + taken.getFile() + " already exists", cause);
        }
        return new SkiffException(
                ErrorCode.IO_ERROR, start + (cause.getMessage() == null ? cause : cause.getMessage()), cause);
    }

    private static void deleteBelow(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) {
                    deleteBelow(entry);
                }
            } catch (NoSuchFileException e) {
                // Another process is deleting it too.
                return;
            }
        }
        Files.deleteIfExists(path);
    }

    private static void syncFolder(Location folder) {
        perform("sync", folder, path -> {
            // Windows cannot open a folder, and its file systems journal their names.
            if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                // It follows a change that has been made, so it uses the kind of channel that no interrupt closes.
                try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path)) {
                    channel.force(true);
                }
            }
        });
    }

    /** Paimon's own pattern for temporary files, which its readers pass over. */
    private static Path draftOf(Path path) {
        return path.resolveSibling("." + path.getFileName() + "." + UUID.randomUUID() + ".tmp");
    }

    /** A draft that cannot be removed is litter, which must not turn a published file into a failure. */
    private static void discard(Path draft) {
        draft.toFile().delete();
    }

    private static <T> T attempt(String action, Location location, Query<T> query) {
        try {
            return query.run(Path.of(location.path()));
        } catch (IOException e) {
            throw failure(action, location, e);
        } catch (InvalidPathException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_NAME,
                    "Cannot " + action + " " + location + ": " + e.getReason()
                            + ". Names outside ASCII need a UTF-8 locale, such as LC_ALL=C.UTF-8",
                    e);
        }
    }

    private static void perform(String action, Location location, Change change) {
        attempt(action, location, path -> {
            change.run(path);
            return path;
        });
    }

    private interface Query<T> {
        T run(Path path) throws IOException;
    }

    private interface Change {
        void run(Path path) throws IOException;
    }

    /** Reports a failed write, such as on a full disk, with the file's name. */
    private static final class NamedOutput extends FilterOutputStream {
        private final Location file;

        NamedOutput(Location file, OutputStream out) {
            super(out);
            this.file = file;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            perform("write", file, path -> out.write(bytes, offset, length));
        }

        @Override
        public void close() {
            perform("write", file, path -> out.close());
        }
    }
}
