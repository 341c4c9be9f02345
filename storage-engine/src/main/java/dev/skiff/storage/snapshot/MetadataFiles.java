package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import java.io.IOException;
import java.util.Optional;

/** Small files that another process may remove at any time. */
public final class MetadataFiles {
    private MetadataFiles() {}

    /** Writes the file over any old one. A power cut leaves the old one or the new. */
    static void replace(FileIo io, Location file, byte[] content) {
        io.writeWhole(file, out -> {
            try {
                out.write(content);
            } catch (IOException e) {
                throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e.getMessage(), e);
            }
        });
    }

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
