package dev.skiff.storage.fs;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last of a series of small files on a disk of this machine, and a quick way to tell that it still is. One thread uses it. */
public final class LastFile {
    /** Others, such as NFS and mounted object stores, may answer from a cache for some time after another machine has written. */
    private static final Set<String> CURRENT_FILE_SYSTEMS = Set.of(
            "apfs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "hfs", "ntfs", "overlay", "refs", "tmpfs", "xfs", "zfs");

    /** Some file systems tell a file's time to the second, so a younger file could yet be replaced by one that looks the same. */
    private static final long SETTLED_MILLIS = 2000;

    private final Path path;

    /** Unlike a path, it says that it does not exist without the cost of an exception. */
    private final File next;

    private final byte[] content;

    /** How the file looked when it had the content, if no other can look like that. */
    private @Nullable Look settled;

    private record Look(@Nullable Object inode, FileTime modified, long size) {}

    private LastFile(Path path, File next) throws IOException {
        this.path = path;
        this.next = next;
        content = Files.readAllBytes(path);
    }

    static Optional<LastFile> of(Path file, Path next) throws IOException {
        return CURRENT_FILE_SYSTEMS.contains(Files.getFileStore(file).type().toLowerCase(Locale.ROOT))
                ? Optional.of(new LastFile(file, next.toFile()))
                : Optional.empty();
    }

    public byte[] content() {
        return content;
    }

    /** Whether the file has its content and no successor. False also if it cannot be read. */
    public boolean isUnchanged() {
        // In this order: a file that is still there afterwards had no successor, and not one that had been removed.
        if (next.exists()) {
            return false;
        }
        try {
            long now = System.currentTimeMillis();
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            Look look = new Look(found.fileKey(), found.lastModifiedTime(), found.size());
            if (look.equals(settled)) {
                return true;
            }
            boolean same = Arrays.equals(Files.readAllBytes(path), content);
            settled = same && now - look.modified().toMillis() > SETTLED_MILLIS ? look : null;
            return same;
        } catch (IOException e) {
            return false;
        }
    }
}
