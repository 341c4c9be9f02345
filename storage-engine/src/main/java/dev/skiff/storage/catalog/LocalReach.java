package dev.skiff.storage.catalog;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import java.nio.file.Path;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Which local files a server's catalog may send Skiff to. One on another machine has no business with this one's disk. */
public final class LocalReach {
    /** No name is looked up, since whoever owns one can change its answer. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?(0*:)+0*1]?");

    private static final Pattern LOCAL_FOLDER = Pattern.compile("(?is)(file:|/|~/|\\.\\.?/|[a-z]:[/\\\\]).*");

    private LocalReach() {}

    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    /** All files if the servers are on loopback; otherwise those in the warehouse, if the user gave a local folder as that. */
    public static Predicate<Location> of(Collection<String> hosts, String warehouse) {
        if (hosts.stream().allMatch(LocalReach::isLoopback)) {
            return file -> true;
        }
        if (!LOCAL_FOLDER.matcher(warehouse).matches()) {
            return file -> false;
        }
        Path folder = Path.of(Storage.of(warehouse).location().path());
        return file -> Path.of(file.path()).normalize().startsWith(folder);
    }
}
