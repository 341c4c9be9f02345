package dev.skiff.storage.fs;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code scheme://authority/path}.
 *
 * @param scheme in lower case
 * @param authority empty if there is none
 * @param path empty, or starting with a slash
 */
public record RemoteName(String scheme, String authority, String path) {
    /** One letter before the colon is a Windows drive, not a scheme. */
    private static final Pattern URI =
            Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(?://([^/]*))?(/.*|)", Pattern.DOTALL);

    /** Null for a path without a scheme. */
    static @Nullable RemoteName parse(String text) {
        Matcher uri = URI.matcher(text);
        return uri.matches()
                ? new RemoteName(
                        uri.group(1).toLowerCase(Locale.ROOT), uri.group(2) == null ? "" : uri.group(2), uri.group(3))
                : null;
    }

    public static RemoteName of(Location location) {
        RemoteName name = parse(location.path());
        if (name == null) {
            throw new IllegalArgumentException(location + " is not remote");
        }
        return name;
    }

    /** Whether a colon is followed by something else than a port. A secret may have a slash in it, which hides its @. */
    boolean mayHoldSecret() {
        return !authority.matches("([^:@]*@)?(\\[[^@]*]|[^:@]*)(:\\d+)?");
    }
}
