package dev.skiff.sql.transfer;

import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import java.io.File;
import java.util.Locale;

/**
 * A file that a statement names, on the local disk or in a store.
 *
 * @param size as it was when the file was found; a local pipe has none, and neither has a file that is yet to be written
 */
public record UserFile(FileIo io, Location location, long size) {
    public static Location locate(String place) {
        return Storage.remoteFile(place).orElseGet(() -> Storage.of(place).location());
    }

    /** As the file's name tells. */
    StreamCodec codec() {
        return StreamCodec.ofFile(location.name().toLowerCase(Locale.ROOT));
    }

    boolean isCompressed() {
        return codec() == StreamCodec.GZIP;
    }

    @Override
    public String toString() {
        return location.isRemote() ? location.path() : location.path().replace('/', File.separatorChar);
    }
}
