package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import java.util.Optional;

/** Small files that another process may remove at any time. */
public final class MetadataFiles {
    private MetadataFiles() {}

    /** The file's content, if it is there. */
    public static Optional<byte[]> read(FileIo io, Location file) {
        try {
            return Optional.of(io.read(file));
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.FILE_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
