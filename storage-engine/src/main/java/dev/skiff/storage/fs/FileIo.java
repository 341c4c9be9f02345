package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BlobSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A file system. Every failure is a {@link dev.skiff.storage.error.SkiffException} that names the file, with the code
 * FILE_NOT_FOUND where that is the cause. Operations that make a file also make the folders above it.
 */
public interface FileIo extends BlobSource, AutoCloseable {
    /** Opens a file whose size the caller knows from a manifest or a listing, which saves a remote store a request. */
    InputFile open(Location file, long size);

    /** The file is named by its {@link Location#path}. */
    @Override
    default InputStream openRange(String file, long fileSize, long offset, long length) {
        return new RangeStream(open(new Location(file), fileSize), offset, length);
    }

    /** The whole of a small file. */
    byte[] read(Location file);

    /** Starts a file that must not exist yet. It is complete once closed, and durable only after {@link #sync}. */
    OutputStream create(Location file);

    /** Makes the files, and their names, survive a power cut. */
    void sync(Collection<Location> files);

    /**
     * Publishes a file whole and durably, unless one of that name exists. Among racing processes exactly one wins.
     * After an exception the file may or may not be there.
     *
     * @return false if the name was taken
     */
    boolean createIfAbsent(Location file, byte[] content);

    /** Writes a file whole, over any old one. A power cut may leave the old content, the new, or an empty file. */
    void replace(Location file, byte[] content);

    /**
     * Writes a file of any size over any old one. It appears, whole and durable, only if {@code content} returns, which must
     * not close the stream.
     */
    default void writeWhole(Location file, Consumer<OutputStream> content) {
        Location draft = file.parent().resolve(".skiff-" + UUID.randomUUID() + ".tmp");
        try {
            try (OutputStream out = create(draft)) {
                content.accept(out);
            } catch (IOException e) {
                throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e, e);
            }
            sync(List.of(draft));
            moveOver(draft, file);
        } finally {
            delete(draft);
        }
    }

    /** Moves a file over any old one. Where that is not one step, the name is free for a moment. */
    default void moveOver(Location from, Location to) {
        if (!exists(to)) {
            rename(from, to);
            return;
        }
        Location old = from.parent().resolve(from.name() + ".old");
        rename(to, old);
        try {
            rename(from, to);
        } catch (SkiffException e) {
            rename(old, to);
            throw e;
        }
        delete(old);
    }

    Optional<FileStatus> status(Location location);

    default boolean exists(Location location) {
        return status(location).isPresent();
    }

    /** Reads a file in order to watch it for a change or a successor, where the file system makes that quick and sure. */
    default Optional<LastFile> watch(Location file, Location next) {
        return Optional.empty();
    }

    /** The entries of a folder, in no order; none if the folder does not exist. */
    List<FileStatus> list(Location folder);

    /** Only the names of {@link #list}, which a local disk gives without a call for each entry. */
    default List<String> names(Location folder) {
        return list(folder).stream().map(entry -> entry.location().name()).toList();
    }

    /** The files at any depth below a folder, in no order. */
    default List<FileStatus> filesBelow(Location folder) {
        return list(folder).stream()
                .flatMap(entry -> entry.isDirectory() ? filesBelow(entry.location()).stream() : Stream.of(entry))
                .toList();
    }

    void makeFolders(Location folder);

    /** Removes a file, if it exists. */
    void delete(Location file);

    /** Removes those of the files that exist, in no order. */
    default void deleteAll(Collection<Location> files) {
        files.forEach(this::delete);
    }

    /** Removes a folder that was found empty. Whatever has been put into it since stays, and the call may fail. */
    default void deleteEmptyFolder(Location folder) {
        delete(folder);
    }

    /** Removes a folder and all that is in it, if it exists. */
    void deleteTree(Location folder);

    /** Removes a folder so that others find all of it or none, by moving it {@code away} first, where a move is one step. */
    default void discard(Location folder, Location away) {
        rename(folder, away);
        deleteTree(away);
    }

    /**
     * Stands for the store that has the location and for the credentials with which it is read. File systems share what
     * is cached only if their holders are equal.
     */
    default Object holderOf(Location location) {
        return this;
    }

    /** Copies each file to its target, which is on the same file system and does not exist yet. */
    default void copyAll(Map<Location, Location> targets) {
        targets.forEach((from, to) -> replace(to, read(from)));
        sync(targets.values());
    }

    /** Whether a folder there is renamed in one step. An object store copies it, file by file. */
    default boolean movesAtOnce(Location location) {
        return true;
    }

    /** Moves a file or folder to a name that does not exist yet. */
    void rename(Location from, Location to);

    @Override
    default void close() {}
}
