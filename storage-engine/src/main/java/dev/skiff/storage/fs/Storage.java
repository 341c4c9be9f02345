package dev.skiff.storage.fs;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place as a user names it, resolved to a file system and a location in it. */
public record Storage(FileIo io, Location location) {
    /** One letter before the colon is a Windows drive, not a scheme. */
    private static final Pattern URI =
            Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(?://([^/]*))?(/.*|)", Pattern.DOTALL);

    /** Caches belong to a file system, so all users of the local disk share this one. */
    private static final FileIo LOCAL = new LocalFileIo();

    /** Resolves a path (relative, absolute or below {@code ~/}) or a URI. Nothing is read or created. */
    public static Storage of(String place) {
        Matcher uri = URI.matcher(place);
        if (!uri.matches()) {
            boolean atHome = place.equals("~") || place.startsWith("~/") || place.startsWith("~\\");
            return local(
                    atHome
                            ? System.getProperty("user.home") + place.substring(1)
                            : place.replaceFirst("(?i)^file:", ""));
        }
        String scheme = uri.group(1).toLowerCase(Locale.ROOT);
        String host = uri.group(2);
        if (!scheme.equals("file")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The scheme " + scheme + ": is not supported; give a local path or a file: URI");
        }
        if (host != null && !host.isEmpty() && !host.equalsIgnoreCase("localhost")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    place + " names the host " + host + "; a local path follows three slashes, as in file:///data");
        }
        return local(percentDecode(uri.group(3)).replaceFirst("^/(?=[A-Za-z]:/)", ""));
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
