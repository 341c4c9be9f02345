package dev.skiff.storage.schema;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A folder of files that are named by a prefix and an id, such as {@code snapshot-7}. */
public record NumberedFiles(Location folder, String prefix) {
    private static final int MAX_DIGITS = 18;

    /** The id that the text spells in its one plain form, or -1. */
    public static long parseId(String text) {
        boolean plain = !text.isEmpty() && text.length() <= MAX_DIGITS && (text.length() == 1 || text.charAt(0) != '0');
        for (int i = 0; plain && i < text.length(); i++) {
            plain = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return plain ? Long.parseLong(text) : -1;
    }

    public Location file(long id) {
        return folder.resolve(prefix + id);
    }

    /** The ids that are there, ascending. Stray files such as {@code snapshot-2.tmp} are passed over. */
    public List<Long> ids(FileIo io) {
        return List.copyOf(list(io).keySet());
    }

    NavigableMap<Long, FileStatus> list(FileIo io) {
        NavigableMap<Long, FileStatus> files = new TreeMap<>();
        for (FileStatus entry : io.list(folder)) {
            String name = entry.location().name();
            long id = name.startsWith(prefix) ? parseId(name.substring(prefix.length())) : -1;
            if (id >= 0 && !entry.isDirectory()) {
                files.put(id, entry);
            }
        }
        return files;
    }
}
