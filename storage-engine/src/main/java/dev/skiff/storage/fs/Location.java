package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.File;
import java.nio.file.Path;

/**
 * Where a file or folder is: an absolute local path, or {@code scheme://authority/path}. It has forward slashes, no
 * trailing one, and nothing in it is percent-encoded.
 */
public record Location(String path) {
    private static final String LOCAL_SCHEME = "file:";

    /** Reads a path as Paimon's files and catalogs spell it: a URI in which nothing is percent-encoded. */
    public static Location ofUri(String uri) {
        String path = uri.replaceFirst("/+$", "");
        if (!path.regionMatches(true, 0, LOCAL_SCHEME, 0, LOCAL_SCHEME.length())) {
            // Hadoop drops the slashes of an empty authority, as in hdfs:/warehouse.
            return new Location(path.replaceFirst("^(\\p{Alpha}[\\w+.-]+):/(?!/)", "$1:///"));
        }
        String local = path.substring(LOCAL_SCHEME.length()).replaceFirst("^/+", "");
        boolean hasDriveLetter = local.length() > 1 && local.charAt(1) == ':';
        return new Location(hasDriveLetter ? local : "/" + local);
    }

    public static Location of(Path local) {
        return new Location(local.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/'));
    }

    /** The entry of this folder with the given name. Names come from users and files, so none may lead elsewhere. */
    public Location resolve(String name) {
        if (name.isEmpty()
                || name.equals(".")
                || name.equals("..")
                || name.chars().anyMatch(c -> c == '/' || c == '\\' || c == 0)) {
            throw new SkiffException(
                    ErrorCode.INVALID_NAME, "'" + name + "' cannot be the name of a file or folder in " + path);
        }
        return new Location(path.endsWith("/") ? path + name : path + "/" + name);
    }

    /** What {@link #ofUri} reads. */
    public String toUri() {
        return isRemote() ? path : LOCAL_SCHEME + (path.startsWith("/") ? path : "/" + path);
    }

    /** Whether each request for it costs as much time as megabytes do. */
    public boolean isRemote() {
        return path.contains("://");
    }

    /** Whether it lies in the folder, at any depth. */
    public boolean isBelow(Location folder) {
        return path.startsWith(folder.path + "/");
    }

    public Location parent() {
        return new Location(path.substring(0, Math.max(1, path.lastIndexOf('/'))));
    }

    /** Where this entry of a folder, at any depth, is once that folder has moved. */
    public Location moved(Location from, Location to) {
        return new Location(to.path + path.substring(from.path.length()));
    }

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    @Override
    public String toString() {
        return path;
    }
}
