package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.s3.Provider;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A place as a user names it, resolved to a file system and a location in it. */
public record Storage(FileIo io, Location location) {
    /** Requests wait for the network, not for a core, so this many threads are worth having even on a laptop. */
    private static final int REMOTE_THREADS = 16;

    /** Caches belong to a file system, so all users of the local disk share this one. */
    private static final FileIo LOCAL = new LocalFileIo();

    private static final FileIo LOCAL_FOR_SINGLE_WRITER = new LocalFileIo(true, Files::createLink);

    /** Resolves a warehouse on any file system. Nothing is read or created. The caller closes the {@link #io}. */
    public static Storage open(String place, Map<String, String> properties) {
        Location location = locate(place);
        return new Storage(anywhere(new StorageProperties(properties), file -> !location.isRemote()), location);
    }

    /** Where a warehouse is, as a user names it. */
    public static Location locate(String place) {
        RemoteName name = RemoteName.parse(place);
        if (name != null) {
            check(name);
        }
        if (name == null || name.scheme().equals("file")) {
            return of(place).location();
        }
        String path = percentDecode(name.path()).replaceAll("/+", "/").replaceFirst("/$", "");
        return new Location(name.scheme() + "://" + name.authority() + path);
    }

    /**
     * The remote file that a statement names, or empty for a local one. As in Hadoop's paths, nothing in it is percent-encoded,
     * so that the folders of partitions can be named as they are.
     */
    public static Optional<Location> remoteFile(String place) {
        RemoteName name = RemoteName.parse(place);
        if (name == null || name.scheme().equals("file")) {
            return Optional.empty();
        }
        check(name);
        // Hadoop has a file system for these, which knows no sizes.
        if (name.scheme().matches("https?")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The scheme " + name.scheme() + ": is not supported; download the file, or name it in its store");
        }
        return Optional.of(new Location(
                name.scheme() + "://" + name.authority() + name.path().replaceFirst("/+$", "")));
    }

    private static void check(RemoteName name) {
        if (name.mayHoldSecret()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The URI has a password or a wrong port before its path. Keys go into properties, such as 's3.access-key' and 's3.secret-key'");
        }
        if (name.scheme().matches("s3a?")) {
            Provider.S3.checkBucket(name);
        }
    }

    /** The file systems of all stores, and of the local files that the test lets through. The caller closes it. */
    public static FileIo anywhere(StorageProperties settings, Predicate<Location> mayBeLocal) {
        return new RoutingFileIo(settings.isSingleWriter() ? LOCAL_FOR_SINGLE_WRITER : LOCAL, mayBeLocal, settings);
    }

    /** The number of threads that suits local or remote files, unless the user chooses. */
    public static int usualThreads(boolean remote) {
        return Math.max(Runtime.getRuntime().availableProcessors(), remote ? REMOTE_THREADS : 1);
    }

    /** Resolves a local path (relative, absolute or below {@code ~/}) or a {@code file:} URI. Nothing is read or created. */
    public static Storage of(String place) {
        RemoteName uri = RemoteName.parse(place);
        if (uri == null) {
            boolean atHome = place.equals("~") || place.startsWith("~/") || place.startsWith("~\\");
            return local(
                    atHome
                            ? System.getProperty("user.home") + place.substring(1)
                            : place.replaceFirst("(?i)^file:", ""));
        }
        String scheme = uri.scheme();
        String host = uri.authority();
        if (!scheme.equals("file")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The scheme " + scheme + ": is not supported; give a local path or a file: URI");
        }
        if (!host.isEmpty() && !host.equalsIgnoreCase("localhost")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    place + " names the host " + host + "; a local path follows three slashes, as in file:///data");
        }
        return local(percentDecode(uri.path()).replaceFirst("^/(?=[A-Za-z]:/)", ""));
    }

    /** Decodes the {@code %XX} escapes of a URI's part. Unlike in a web form, a plus sign stands for itself. */
    public static String percentDecode(String text) {
        return URLDecoder.decode(
                text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
    }

    private static Storage local(String path) {
        try {
            return new Storage(LOCAL, Location.of(Path.of(path)));
        } catch (InvalidPathException e) {
            throw new SkiffException(ErrorCode.INVALID_NAME, "'" + path + "' is not a path: " + e.getReason(), e);
        }
    }
}
